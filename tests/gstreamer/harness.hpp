#pragma once

#include <functional>
#include <initializer_list>
#include <string>

#include <gst/check/gstharness.h>

#include "core/base/ownership.hpp"
#include "tests/gstreamer/video_frames.hpp"

namespace blitlens::test {

/// Skips the test unless there is CUDA and GStreamer has these elements. If BLITLENS_REQUIRE lists
/// nvdec, the test fails instead.
void skip_without_cuda_elements(std::initializer_list<const char*> names);

/// The start of a pipeline that moves frames into CUDA memory, in a context of GStreamer's own.
inline constexpr auto upload_to_cuda = "cudaupload ! video/x-raw(memory:CUDAMemory) ! ";

/// Elements in gst-launch's syntax, with a bus. The one that is tested has the name `tested`.
class Elements : Immovable {
 public:
  /// Throws if the description has a mistake. With `has_pads`, its unlinked pads become the
  /// pipeline's own.
  explicit Elements(const std::string& description, bool has_pads = false);
  ~Elements();

  GstElement* pipeline() const { return pipeline_.get(); }
  /// Sets a property of the tested element, from text as gst-launch does.
  void set(const char* property, const std::string& value) const;
  std::string text_of(const char* property) const;

  /// Calls `probe` with each buffer at a pad of the tested element, on the streaming thread.
  void watch(const char* pad, std::function<void(GstBuffer*)> probe) const;
  /// Takes the text of every error, or of every warning, that has been posted.
  std::string take_messages(GstMessageType type = GST_MESSAGE_ERROR) const;
  /// Plays until the end of the stream and returns "", or until an error and returns its text.
  std::string play_to_end() const;

 private:
  GstRef<GstElement> pipeline_;
  GstRef<GstElement> tested_;
  GstRef<GstBus> bus_;
};

/// Elements in a GstHarness, which pushes buffers through them on the calling thread.
class Harness : public Elements {
 public:
  explicit Harness(const std::string& description);
  ~Harness();

  GstHarness* get() const { return harness_; }
  void set_caps(const std::string& caps) const;
  GstFlowReturn push(GstRef<GstBuffer> buffer) const;
  /// Pushes a buffer, and returns the result. Throws with the posted errors if there is none.
  GstRef<GstBuffer> process(GstRef<GstBuffer> buffer) const;
  RawFrame process(const RawFrame& frame) const;
  void flush() const;

 private:
  GstHarness* harness_;
};

}  // namespace blitlens::test
