#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <gst/gst.h>
#include <gtest/gtest.h>

#include "blitlens/filters.hpp"

// Frames in GStreamer's formats, described without the plugin's code.

namespace blitlens::test {

struct GstUnref {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstMessage* message) const { gst_message_unref(message); }
  void operator()(void* object) const { gst_object_unref(object); }
};
template <class Type>
using GstRef = std::unique_ptr<Type, GstUnref>;

/// A raw video format. Planes after the first have half the width and height.
struct RawFormat {
  std::string name;
  std::vector<int> plane_types;
  int depth = 8;
  ChannelOrder order = ChannelOrder::rgb;
};

/// Every format that the elements accept.
const std::vector<RawFormat>& raw_formats();

/// How a buffer holds its planes. All but `plain` need a GstVideoMeta.
enum class Storage : std::uint8_t { plain, padded, misaligned, bottom_up, memory_per_plane };

struct RawFrame {
  /// Noise that differs for each seed.
  RawFrame(const std::string& format_name, cv::Size size, unsigned seed);

  /// `fields` follow the size, as in ",colorimetry=bt601". The default is what ColourTags assumes.
  std::string caps(const std::string& fields = ",colorimetry=bt709,chroma-site=mpeg2") const;
  /// A new buffer, in which every byte outside the picture has a fixed value.
  GstRef<GstBuffer> buffer(Storage storage = Storage::plain) const;
  /// The picture in a buffer of this frame's format and size, from any kind of memory.
  RawFrame read(GstBuffer* buffer) const;

  /// What the library makes of this frame, on the CPU.
  RawFrame filtered(Filters& filters, const ColourTags& colour = {}) const;
  RawFrame filtered(const std::vector<std::string>& specs, const ColourTags& colour = {}) const;
  RawFrame filtered_on_cuda(const std::vector<std::string>& specs) const;

  RawFormat format;
  std::vector<cv::Mat> planes;  ///< in their stored order
};

testing::AssertionResult is_same_frame(const RawFrame& actual, const RawFrame& expected,
                                       double tolerance = 0);
/// Compares every byte, padding included.
testing::AssertionResult has_same_bytes(GstBuffer* actual, GstBuffer* expected,
                                        double tolerance = 0);

}  // namespace blitlens::test
