// blitlensfilter: runs a chain of filters on each buffer, in place.

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gst/base/gstbasetransform.h>

#include "integrations/gstreamer/cuda_context.hpp"
#include "integrations/gstreamer/element.hpp"
#include "integrations/gstreamer/filter_runner.hpp"

namespace blitlens::gstreamer {
namespace {

/// The parsed `preset` and `filters` properties.
struct Chain {
  Chain(const std::string& preset, const std::string& specs)
      : filters(preset.empty() ? Filters(split(specs))
                               : Filters::from_preset(preset, split(specs))),
        is_empty(filters.steps().empty()),
        needs_opencl(has_opencl_kernel(filters)) {}

  static std::vector<std::string> split(const std::string& text) {
    std::vector<std::string> specs;
    std::istringstream stream(text);
    for (std::string spec; std::getline(stream >> std::ws, spec, ';');) {
      if (!spec.empty()) {
        specs.push_back(spec);
      }
    }
    return specs;
  }

  Filters filters;
  bool is_empty;
  bool needs_opencl;
};

struct FilterSettings {
  std::string filters;
  std::string preset;
  BackendChoice backend = BackendChoice::automatic;
  int opencl_device = 0;
  std::shared_ptr<const Chain> chain;  ///< null while the element is stopped
};

GType backend_choice_type() {
  static constexpr std::array<GEnumValue, 4> values{
      {{static_cast<int>(BackendChoice::automatic),
        "OpenCL if the chain has a .cl kernel, otherwise CUDA for CUDA memory, otherwise the CPU",
        "auto"},
       {static_cast<int>(BackendChoice::cpu), "The CPU", "cpu"},
       {static_cast<int>(BackendChoice::opencl), "OpenCL, with an upload and a download", "opencl"},
       {}}};
  static const GType type = g_enum_register_static("BlitlensBackend", values.data());
  return type;
}

class FilterElement {
 public:
  using Base = GstBaseTransform;
  using BaseClass = GstBaseTransformClass;

  static GType base_type() { return gst_base_transform_get_type(); }
  static void init_class(BaseClass* transform);

  explicit FilterElement(Base* base) : base_(base) {}

  void set_property(guint id, const GValue* value) {
    succeeds(base_, [&] {
      const std::scoped_lock lock(mutex_);
      FilterSettings changed = settings_;
      if (id == backend_property) {
        changed.backend = static_cast<BackendChoice>(g_value_get_enum(value));
      } else if (id == opencl_device_property) {
        changed.opencl_device = g_value_get_int(value);
      } else {
        (id == preset_property ? changed.preset : changed.filters) = string_in(value);
        if (changed.chain) {
          changed.chain = std::make_shared<Chain>(changed.preset, changed.filters);
        }
      }
      settings_ = std::move(changed);
    });
  }

  void get_property(guint id, GValue* value) const {
    const FilterSettings now = settings();
    if (id == backend_property) {
      g_value_set_enum(value, static_cast<int>(now.backend));
    } else if (id == opencl_device_property) {
      g_value_set_int(value, now.opencl_device);
    } else if (id == active_backend_property) {
      g_value_set_static_string(value, active_backend_);
    } else {
      g_value_set_string(value, (id == preset_property ? now.preset : now.filters).c_str());
    }
  }

 private:
  enum Property : std::uint8_t {
    filters_property = 1,
    preset_property,
    backend_property,
    opencl_device_property,
    active_backend_property
  };

  static void install_properties(GObjectClass* object);

  FilterSettings settings() const {
    const std::scoped_lock lock(mutex_);
    return settings_;
  }

  void start() {
    const std::scoped_lock lock(mutex_);
    settings_.chain = std::make_shared<Chain>(settings_.preset, settings_.filters);
  }

  void stop() {
    close_runner();
    const std::scoped_lock lock(mutex_);
    settings_.chain.reset();
  }

  void set_format(const GstCaps* caps) {
    format_ = std::make_unique<VideoFormat>(caps);
    reset_history();
  }

  void reset_history() {
    if (runner_) {
      runner_->with_filters(&Filters::reset_history);
    }
  }

  void filter(GstBuffer* buffer) {
    const FilterSettings now = settings();
    if (now.chain->is_empty) {  // without a mapping, not even shared memory is copied
      reset_history();
      active_backend_ = no_backend;
      return;
    }
    const FilterDevice device = device_for(buffer, now);
    if (!runner_ || device != device_) {
      close_runner();
      runner_ = FilterRunner::open(device);
      device_ = device;
    }
    if (now.chain != runners_chain_) {
      runner_->with_filters([&](Filters& filters) { filters.set_steps(now.chain->filters); });
      runners_chain_ = now.chain;
    }
    runner_->run(buffer, *format_);
    active_backend_ = device.backend_name();
    post_new_warnings();
  }

  FilterDevice device_for(GstBuffer* buffer, const FilterSettings& now) const {
    const bool is_automatic = now.backend == BackendChoice::automatic;
    if (now.backend == BackendChoice::opencl || (is_automatic && now.chain->needs_opencl)) {
      return {.opencl_device = now.opencl_device};
    }
    return {.cuda_context = is_automatic ? cuda_context_of(buffer, *format_) : nullptr};
  }

  void post_new_warnings() {
    std::vector<std::string> warnings;
    runner_->with_filters([&](const Filters& filters) { warnings = filters.warnings(); });
    for (const std::string& warning : warnings) {
      if (!posted_warnings_.contains(warning)) {
        posted_warnings_.insert(warning);
        post(base_, GST_MESSAGE_WARNING, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
             warning.c_str());
      }
    }
  }

  void close_runner() {
    runner_.reset();
    runners_chain_.reset();
    posted_warnings_.clear();
    active_backend_ = no_backend;
  }

  static constexpr const char* no_backend = "none";

  Base* base_;
  mutable std::mutex mutex_;  // guards settings_
  FilterSettings settings_;
  std::atomic<const char*> active_backend_ = no_backend;

  // The rest is used only by the streaming thread, and when that has stopped.
  std::unique_ptr<VideoFormat> format_;
  std::unique_ptr<FilterRunner> runner_;
  FilterDevice device_;
  std::shared_ptr<const Chain> runners_chain_;
  std::set<std::string> posted_warnings_;
};

void FilterElement::install_properties(GObjectClass* object) {
  const GParamFlags while_playing = writable_property(GST_PARAM_MUTABLE_PLAYING);
  g_object_class_install_property(
      object, filters_property,
      g_param_spec_string("filters", "Filters",
                          "Filter specs separated by semicolons, such as "
                          "gaussian:size=31,sigma=5;invert. blitlens --help lists the filters",
                          "", while_playing));
  g_object_class_install_property(
      object, preset_property,
      g_param_spec_string("preset", "Preset",
                          "A preset file that the viewer saved. Its steps run before 'filters'", "",
                          while_playing));
  g_object_class_install_property(
      object, backend_property,
      g_param_spec_enum("backend", "Backend", "Where the filters run", backend_choice_type(),
                        static_cast<int>(BackendChoice::automatic), while_playing));
  g_object_class_install_property(
      object, opencl_device_property,
      g_param_spec_int("opencl-device", "OpenCL device",
                       "The OpenCL device's number, as blitlens doctor lists it", 0, G_MAXINT, 0,
                       while_playing));
  g_object_class_install_property(
      object, active_backend_property,
      g_param_spec_string("active-backend", "Active backend",
                          "Where the latest frame was filtered: cuda, opencl, cpu or none",
                          no_backend, G_PARAM_READABLE));
}

void FilterElement::init_class(BaseClass* transform) {
  GstElementClass* element = &transform->parent_class;
  gst_element_class_set_static_metadata(element, "Blitlens filter", "Filter/Effect/Video",
                                        "Filters video in place, in CUDA or system memory",
                                        "The Blitlens authors");
  add_pad_template(element, "sink", GST_PAD_SINK);
  add_pad_template(element, "src", GST_PAD_SRC);
  install_properties(G_OBJECT_CLASS(transform));

  transform->start = [](Base* self) {
    return succeeds(self, [&] { element_of<FilterElement>(self).start(); });
  };
  transform->stop = [](Base* self) {
    return succeeds(self, [&] { element_of<FilterElement>(self).stop(); });
  };
  transform->set_caps = [](Base* self, GstCaps* caps, GstCaps* /*same_caps*/) {
    return succeeds(self, [&] { element_of<FilterElement>(self).set_format(caps); });
  };
  transform->sink_event = [](Base* self, GstEvent* event) {
    if (event->type == GST_EVENT_FLUSH_STOP || event->type == GST_EVENT_STREAM_START) {
      element_of<FilterElement>(self).reset_history();
    }
    return base_class_of<FilterElement>()->sink_event(self, event);
  };
  // With only this function, the base class makes each buffer writable, and passes allocation and
  // context queries on. So the element upstream lays out its frames as the one downstream allows.
  transform->transform_ip = [](Base* self, GstBuffer* buffer) {
    const auto filter = [&] { element_of<FilterElement>(self).filter(buffer); };
    return succeeds(self, filter) == TRUE ? GST_FLOW_OK : GST_FLOW_ERROR;
  };
}

}  // namespace

GType filter_element_type() {
  return element_type<FilterElement>("GstBlitlensFilter");
}

}  // namespace blitlens::gstreamer
