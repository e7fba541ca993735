#pragma once

#include <exception>
#include <stdexcept>
#include <string>

#include <gst/gst.h>

// What both elements need in order to be C++ classes behind GObject's C interface.

namespace blitlens::gstreamer {

GType filter_element_type();
GType sink_element_type();

/// A GObject instance of the base class `Element::Base`, which owns an `Element`.
template <class Element>
struct Instance {
  typename Element::Base base;
  Element* element;
};

template <class Element>
Element& element_of(void* instance) {
  return *static_cast<Instance<Element>*>(instance)->element;
}

/// The virtual functions that `Element` overrides, for chaining up.
template <class Element>
typename Element::BaseClass* base_class_of() {
  return static_cast<typename Element::BaseClass*>(g_type_class_peek(Element::base_type()));
}

/// Registers the GObject type on the first call. `Element` is constructed from a pointer to its
/// instance, and has `init_class`, `set_property` and `get_property`.
template <class Element>
GType element_type(const char* name) {
  const auto init_class = [](void* own_class, void* /*data*/) {
    auto* object = static_cast<GObjectClass*>(own_class);
    object->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec* /*spec*/) {
      element_of<Element>(self).set_property(id, value);
    };
    object->get_property = [](GObject* self, guint id, GValue* value, GParamSpec* /*spec*/) {
      element_of<Element>(self).get_property(id, value);
    };
    object->finalize = [](GObject* self) {
      delete &element_of<Element>(self);
      G_OBJECT_CLASS(base_class_of<Element>())->finalize(self);
    };
    Element::init_class(static_cast<typename Element::BaseClass*>(own_class));
  };
  const auto init_instance = [](GTypeInstance* self, void* /*own_class*/) {
    auto* instance = reinterpret_cast<Instance<Element>*>(self);
    instance->element = new Element(&instance->base);
  };
  static const GType type = g_type_register_static_simple(
      Element::base_type(), name, sizeof(typename Element::BaseClass), init_class,
      sizeof(Instance<Element>), init_instance, GTypeFlags{});
  return type;
}

/// The flags of a writable property. `mutability` is a GST_PARAM_MUTABLE_* flag.
inline GParamFlags writable_property(int mutability) {
  return static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | mutability);
}

/// An unset string property is empty.
inline std::string string_in(const GValue* value) {
  const char* text = g_value_get_string(value);
  return text != nullptr ? text : "";
}

/// Posts an error or a warning on the bus. The application may handle it on this thread and call
/// the element, so hold no lock.
inline void post(void* element, GstMessageType type, GQuark domain, int code, const char* text) {
  gst_element_message_full(static_cast<GstElement*>(element), type, domain, code,
                           g_utf8_make_valid(text, -1), nullptr, __FILE_NAME__, "post", __LINE__);
}

/// Runs `work`. If it throws, this posts the cause as an error and returns FALSE, since an
/// exception must not pass through GStreamer's C code.
gboolean succeeds(void* element, const auto& work) {
  try {
    work();
    return TRUE;
  } catch (const std::invalid_argument& mistake) {
    post(element, GST_MESSAGE_ERROR, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, mistake.what());
  } catch (const std::exception& failure) {
    post(element, GST_MESSAGE_ERROR, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, failure.what());
  }
  return FALSE;
}

}  // namespace blitlens::gstreamer
