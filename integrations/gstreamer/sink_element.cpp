// blitlenssink: shows a pipeline in the viewer, through imshow.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <gst/video/gstvideosink.h>

#include "integrations/gstreamer/element.hpp"
#include "integrations/gstreamer/sink_window.hpp"

namespace blitlens::gstreamer {
namespace {

/// The rotation and mirroring for a tag such as "rotate-90" or "flip-rotate-270". The tag flips
/// before it rotates, and FrameInfo mirrors afterwards, which reverses the angle.
FrameInfo orientation_of(std::string_view tag) {
  for (const int angle : {0, 90, 180, 270}) {
    if (tag == fmt::format("rotate-{}", angle)) {
      return {.rotation = angle};
    }
    if (tag == fmt::format("flip-rotate-{}", angle)) {
      return {.rotation = (360 - angle) % 360, .is_mirrored = true};
    }
  }
  return {};
}

class SinkElement {
 public:
  using Base = GstVideoSink;
  using BaseClass = GstVideoSinkClass;

  static GType base_type() { return gst_video_sink_get_type(); }
  static void init_class(BaseClass* video_sink);

  explicit SinkElement(Base* base) : base_(&base->element) {}

  void set_property(guint id, const GValue* value) {
    if (id == keep_open_property) {
      keeps_open_ = g_value_get_boolean(value) != FALSE;
    } else {
      const std::scoped_lock lock(mutex_);
      title_ = string_in(value);
    }
  }

  void get_property(guint id, GValue* value) const {
    if (id == keep_open_property) {
      g_value_set_boolean(value, keeps_open_ ? TRUE : FALSE);
    } else {
      const std::scoped_lock lock(mutex_);
      g_value_set_string(value, title_.c_str());
    }
  }

 private:
  enum Property : std::uint8_t { title_property = 1, keep_open_property };

  static void install_properties(GObjectClass* object);

  void start() {
    const std::unique_ptr<char, decltype(&g_free)> name(gst_element_get_name(base_), g_free);
    window_.reset();
    const std::scoped_lock lock(mutex_);
    window_ = std::make_unique<SinkWindow>(title_.empty() ? name.get() : title_);
  }

  void note(GstEvent* event) {
    if (event->type == GST_EVENT_STREAM_START) {
      orientation_ = {};
    } else if (event->type == GST_EVENT_TAG) {
      GstTagList* tags = nullptr;
      gst_event_parse_tag(event, &tags);
      const char* tag = nullptr;
      if (gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &tag) == TRUE) {
        orientation_ = orientation_of(tag);
      }
    }
  }

  GstFlowReturn show(GstBuffer* buffer) {
    if (!format_) {
      return GST_FLOW_NOT_NEGOTIATED;
    }
    GstFlowReturn flow = GST_FLOW_ERROR;
    succeeds(base_, [&] {
      if (window_->was_closed()) {
        post(base_, GST_MESSAGE_ERROR, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
             "the viewer's window was closed");
        return;
      }
      FrameInfo info = orientation_;
      if (const cv::Size aspect(format_->info().par_n, format_->info().par_d); !aspect.empty()) {
        info.pixel_aspect = aspect;
      }
      window_->show(buffer, *format_, info);
      flow = GST_FLOW_OK;
    });
    return flow;
  }

  /// Holds back the end of the stream while `keep-open` is set and the window is open. A pause
  /// suspends the wait, and a flush or a stop ends it.
  GstFlowReturn wait_for_user() {
    GstFlowReturn flow = GST_FLOW_OK;
    const auto wait = [&] {
      constexpr std::chrono::milliseconds check_interval(20);
      while (flow == GST_FLOW_OK && keeps_open_ && !window_->wait_until_closed(check_interval)) {
        if (is_interrupted_) {
          flow = gst_base_sink_wait_preroll(base_);
        }
      }
    };
    return succeeds(base_, wait) == TRUE ? flow : GST_FLOW_ERROR;
  }

  GstBaseSink* base_;
  mutable std::mutex mutex_;  // guards title_
  std::string title_;
  std::atomic<bool> keeps_open_ = false;
  std::atomic<bool> is_interrupted_ = false;

  // The rest is used only by the streaming thread, and when that has stopped.
  std::unique_ptr<SinkWindow> window_;
  std::unique_ptr<VideoFormat> format_;
  FrameInfo orientation_;
};

void SinkElement::install_properties(GObjectClass* object) {
  g_object_class_install_property(
      object, title_property,
      g_param_spec_string("title", "Title", "The window's title. If empty, the element's name", "",
                          writable_property(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object, keep_open_property,
      g_param_spec_boolean("keep-open", "Keep open",
                           "At the end of the stream, wait until the user closes the window", FALSE,
                           writable_property(GST_PARAM_MUTABLE_PLAYING)));
}

void SinkElement::init_class(BaseClass* video_sink) {
  GstBaseSinkClass* sink = &video_sink->parent_class;
  GstElementClass* element = &sink->parent_class;
  gst_element_class_set_static_metadata(element, "Blitlens viewer", "Sink/Video",
                                        "Shows video from CUDA or system memory in the viewer",
                                        "The Blitlens authors");
  add_pad_template(element, "sink", GST_PAD_SINK);
  install_properties(G_OBJECT_CLASS(video_sink));

  // The window exists only in PAUSED and PLAYING. The base class's `stop` would come only at NULL.
  element->change_state = [](GstElement* self, GstStateChange change) {
    auto& own = element_of<SinkElement>(self);
    if (change == GST_STATE_CHANGE_READY_TO_PAUSED &&
        succeeds(self, [&] { own.start(); }) == FALSE) {
      return GST_STATE_CHANGE_FAILURE;
    }
    const GstStateChangeReturn result =
        base_class_of<SinkElement>()->parent_class.parent_class.change_state(self, change);
    if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
      own.window_.reset();
      own.format_.reset();
    }
    return result;
  };
  sink->unlock = [](GstBaseSink* self) -> gboolean {
    element_of<SinkElement>(self).is_interrupted_ = true;
    return TRUE;
  };
  sink->unlock_stop = [](GstBaseSink* self) -> gboolean {
    element_of<SinkElement>(self).is_interrupted_ = false;
    return TRUE;
  };
  sink->propose_allocation = [](GstBaseSink* /*self*/, GstQuery* query) -> gboolean {
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    return TRUE;
  };
  sink->event = [](GstBaseSink* self, GstEvent* event) {
    element_of<SinkElement>(self).note(event);
    return base_class_of<SinkElement>()->parent_class.event(self, event);
  };
  sink->wait_event = [](GstBaseSink* self, GstEvent* event) {
    const GstFlowReturn flow = base_class_of<SinkElement>()->parent_class.wait_event(self, event);
    const bool has_ended = flow == GST_FLOW_OK && event->type == GST_EVENT_EOS;
    return has_ended ? element_of<SinkElement>(self).wait_for_user() : flow;
  };
  video_sink->set_info = [](Base* self, GstCaps* caps, const GstVideoInfo* /*info*/) {
    return succeeds(
        self, [&] { element_of<SinkElement>(self).format_ = std::make_unique<VideoFormat>(caps); });
  };
  video_sink->show_frame = [](Base* self, GstBuffer* buffer) {
    return element_of<SinkElement>(self).show(buffer);
  };
}

}  // namespace

GType sink_element_type() {
  return element_type<SinkElement>("GstBlitlensSink");
}

}  // namespace blitlens::gstreamer
