#include "tests/gstreamer/harness.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using GlibText = std::unique_ptr<char, decltype(&g_free)>;

void throw_if_set(GError* error) {
  if (error != nullptr) {
    const std::unique_ptr<GError, decltype(&g_error_free)> owned(error, g_error_free);
    throw std::runtime_error(error->message);
  }
}

/// The text of an error or a warning, with its details.
std::string text_in(GstMessage* message) {
  GError* error = nullptr;
  char* details = nullptr;
  const bool is_error = message->type == GST_MESSAGE_ERROR;
  (is_error ? gst_message_parse_error : gst_message_parse_warning)(message, &error, &details);
  std::string text = fmt::format("{} {}\n", error->message, details != nullptr ? details : "");
  g_error_free(error);
  g_free(details);
  return text;
}

/// Initialises GStreamer, and loads the plugin of this build.
void load_gstreamer_plugin() {
  [[maybe_unused]] static const GstPlugin* const plugin = [] {
    gst_segtrap_set_enabled(FALSE);
    gst_init(nullptr, nullptr);
    const auto fail = [](const char* /*domain*/, GLogLevelFlags /*level*/, const char* message,
                         void* /*data*/) { ADD_FAILURE() << message; };
    for (const char* domain : {"GStreamer", "GStreamer-Base", "GStreamer-Video", "GLib-GObject"}) {
      g_log_set_handler(domain, G_LOG_LEVEL_CRITICAL, fail, nullptr);
    }
    GError* error = nullptr;
    const GstPlugin* loaded = gst_plugin_load_file(
        built_program_path("../lib/gstreamer-1.0/libgstblitlens.so").c_str(), &error);
    throw_if_set(error);
    return loaded;
  }();
}

}  // namespace

void skip_without_cuda_elements(std::initializer_list<const char*> names) {
  skip_if_refused("nvdec", refusal_from([&] {
                    cuda::View::allocate({1, 1}, CV_8U);
                    load_gstreamer_plugin();
                    for (const char* name : names) {
                      if (!GstRef<GstElementFactory>(gst_element_factory_find(name))) {
                        throw Error(
                            "GStreamer has no {}; run scripts/install-dependencies test-gpu", name);
                      }
                    }
                  }));
}

Elements::Elements(const std::string& description, bool has_pads) {
  load_gstreamer_plugin();
  GError* error = nullptr;
  GstElement* bin = gst_parse_bin_from_description_full(
      description.c_str(), has_pads ? TRUE : FALSE, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  throw_if_set(error);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(gst_pipeline_new(nullptr))));
  gst_bin_add(GST_BIN(pipeline_.get()), bin);
  for (const char* name : {"sink", "src"}) {
    if (const GstRef<GstPad> pad(gst_element_get_static_pad(bin, name)); pad) {
      gst_element_add_pad(pipeline_.get(), gst_ghost_pad_new(name, pad.get()));
    }
  }
  tested_.reset(gst_bin_get_by_name(GST_BIN(bin), "tested"));
  bus_.reset(gst_element_get_bus(pipeline_.get()));
}

Elements::~Elements() {
  gst_element_set_state(pipeline(), GST_STATE_NULL);
}

void Elements::set(const char* property, const std::string& value) const {
  gst_util_set_object_arg(G_OBJECT(tested_.get()), property, value.c_str());
}

std::string Elements::text_of(const char* property) const {
  char* text = nullptr;
  g_object_get(tested_.get(), property, &text, nullptr);
  return GlibText(text, g_free).get();
}

void Elements::watch(const char* pad, std::function<void(GstBuffer*)> probe) const {
  using Probe = std::function<void(GstBuffer*)>;
  const auto call = [](GstPad* /*pad*/, GstPadProbeInfo* info, void* data) {
    EXPECT_NO_THROW((*static_cast<Probe*>(data))(gst_pad_probe_info_get_buffer(info)));
    return GST_PAD_PROBE_OK;
  };
  const GstRef<GstPad> watched(gst_element_get_static_pad(tested_.get(), pad));
  gst_pad_add_probe(watched.get(), GST_PAD_PROBE_TYPE_BUFFER, call, new Probe(std::move(probe)),
                    [](void* data) { delete static_cast<Probe*>(data); });
}

std::string Elements::take_messages(GstMessageType type) const {
  std::string all;
  while (const GstRef<GstMessage> message{gst_bus_pop_filtered(bus_.get(), type)}) {
    all += text_in(message.get());
  }
  return all;
}

std::string Elements::play_to_end() const {
  gst_element_set_state(pipeline(), GST_STATE_PLAYING);
  const auto ends = static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  const GstRef<GstMessage> end(gst_bus_timed_pop_filtered(bus_.get(), 60 * GST_SECOND, ends));
  if (!end) {
    return "the pipeline has not ended in a minute";
  }
  return end->type == GST_MESSAGE_ERROR ? text_in(end.get()) : "";
}

Harness::Harness(const std::string& description)
    : Elements(description, true),
      harness_(gst_harness_new_with_element(pipeline(), "sink",
                                            pipeline()->numsrcpads > 0 ? "src" : nullptr)) {}

Harness::~Harness() {
  gst_harness_teardown(harness_);
}

void Harness::set_caps(const std::string& caps) const {
  gst_harness_set_src_caps_str(harness_, caps.c_str());
}

GstFlowReturn Harness::push(GstRef<GstBuffer> buffer) const {
  return gst_harness_push(harness_, buffer.release());
}

GstRef<GstBuffer> Harness::process(GstRef<GstBuffer> buffer) const {
  const GstFlowReturn flow = push(std::move(buffer));
  GstRef<GstBuffer> result(gst_harness_try_pull(harness_));
  if (flow != GST_FLOW_OK || !result) {
    throw std::runtime_error(
        fmt::format("no result ({}): {}", gst_flow_get_name(flow), take_messages()));
  }
  return result;
}

RawFrame Harness::process(const RawFrame& frame) const {
  return frame.read(process(frame.buffer()).get());
}

void Harness::flush() const {
  GstSegment segment{};
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event : {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE),
                          gst_event_new_segment(&segment)}) {
    gst_harness_push_event(harness_, event);
  }
}

}  // namespace blitlens::test
