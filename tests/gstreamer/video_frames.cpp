#include "tests/gstreamer/video_frames.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>
#include <gst/video/video.h>

#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

GstVideoInfo video_info_of(const RawFrame& frame) {
  GstVideoInfo info{};
  gst_video_info_set_format(&info, gst_video_format_from_string(frame.format.name.c_str()),
                            frame.planes[0].cols, frame.planes[0].rows);
  return info;
}

template <class View>
Surface<View> surface_of(const RawFormat& format, std::vector<View> planes,
                         const ColourTags& colour) {
  if (planes.size() == 1) {
    return {planes[0], format.order, colour};
  }
  if (planes.size() == 2) {
    return YuvPlanes<View>(planes[0], planes[1], colour).with_depth(format.depth);
  }
  if (format.name == "YV12") {
    std::swap(planes[1], planes[2]);
  }
  return YuvPlanes<View>::planar(planes[0], planes[1], planes[2], colour).with_depth(format.depth);
}

RawFrame cloned(RawFrame frame) {
  for (cv::Mat& plane : frame.planes) {
    plane = plane.clone();
  }
  return frame;
}

cv::Mat bytes_in(GstBuffer* buffer) {
  cv::Mat bytes(1, static_cast<int>(gst_buffer_get_size(buffer)), CV_8U);
  gst_buffer_extract(buffer, 0, bytes.data, bytes.total());
  return bytes;
}

}  // namespace

const std::vector<RawFormat>& raw_formats() {
  static const std::vector<RawFormat> all{{"NV12", {CV_8UC1, CV_8UC2}},
                                          {"I420", {CV_8UC1, CV_8UC1, CV_8UC1}},
                                          {"YV12", {CV_8UC1, CV_8UC1, CV_8UC1}},
                                          {"P010_10LE", {CV_16UC1, CV_16UC2}, 10},
                                          {"P012_LE", {CV_16UC1, CV_16UC2}, 12},
                                          {"P016_LE", {CV_16UC1, CV_16UC2}, 16},
                                          {"I420_10LE", {CV_16UC1, CV_16UC1, CV_16UC1}, 10},
                                          {"I420_12LE", {CV_16UC1, CV_16UC1, CV_16UC1}, 12},
                                          {"RGBA", {CV_8UC4}},
                                          {"BGRA", {CV_8UC4}, 8, ChannelOrder::bgr},
                                          {"RGBx", {CV_8UC4}},
                                          {"BGRx", {CV_8UC4}, 8, ChannelOrder::bgr},
                                          {"RGB", {CV_8UC3}},
                                          {"BGR", {CV_8UC3}, 8, ChannelOrder::bgr},
                                          {"RGBA64_LE", {CV_16UC4}, 16},
                                          {"BGRA64_LE", {CV_16UC4}, 16, ChannelOrder::bgr},
                                          {"GRAY8", {CV_8UC1}},
                                          {"GRAY16_LE", {CV_16UC1}, 16}};
  return all;
}

RawFrame::RawFrame(const std::string& format_name, cv::Size size, unsigned seed)
    : format(*std::ranges::find(raw_formats(), format_name, &RawFormat::name)) {
  for (const int type : format.plane_types) {
    const cv::Size halved((size.width + 1) / 2, (size.height + 1) / 2);
    cv::Mat plane(planes.empty() ? size : halved, type);
    cv::RNG((3UL * seed) + planes.size() + 1).fill(plane, cv::RNG::UNIFORM, 0, 1 << format.depth);
    if (format.plane_types.size() == 2 && format.depth > 8) {
      plane *= 1 << (16 - format.depth);
    }
    planes.push_back(plane);
  }
}

std::string RawFrame::caps(const std::string& fields) const {
  return fmt::format("video/x-raw,format={},width={},height={},framerate=25/1{}", format.name,
                     planes[0].cols, planes[0].rows, fields);
}

GstRef<GstBuffer> RawFrame::buffer(Storage storage) const {
  const GstVideoInfo info = video_info_of(*this);
  std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
  std::array<int, GST_VIDEO_MAX_PLANES> strides{};
  std::vector<std::size_t> ends;
  std::vector<std::uint8_t> bytes;
  for (std::size_t index = 0; index < planes.size(); ++index) {
    const cv::Mat& plane = planes[index];
    const int gap = std::array{0, 24, 3, 0, 8}.at(static_cast<std::size_t>(storage));
    const int stride = info.stride[index] + gap;
    const bool is_flipped = storage == Storage::bottom_up;
    const std::size_t start = storage == Storage::plain ? info.offset[index] : bytes.size() + gap;
    const std::size_t rows_bytes = static_cast<std::size_t>(stride) * plane.rows;
    bytes.resize(storage == Storage::plain ? info.size : start + rows_bytes, 0xA5);
    for (int row = 0; row < plane.rows; ++row) {
      const std::size_t stored_row = is_flipped ? plane.rows - 1 - row : row;
      std::memcpy(&bytes.at(start + (stored_row * stride)), plane.ptr(row), plane.step);
    }
    offsets.at(index) = is_flipped ? start + rows_bytes - stride : start;
    strides.at(index) = is_flipped ? -stride : stride;
    ends.push_back(bytes.size());
  }
  if (storage != Storage::memory_per_plane) {
    ends = {bytes.size()};
  }
  GstRef<GstBuffer> buffer(gst_buffer_new());
  for (const std::size_t end : ends) {
    const std::size_t size = end - gst_buffer_get_size(buffer.get());
    gst_buffer_append_memory(buffer.get(), gst_allocator_alloc(nullptr, size, nullptr));
  }
  gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
  if (storage != Storage::plain) {
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, info.finfo->format,
                                   info.width, info.height, info.finfo->n_planes, offsets.data(),
                                   strides.data());
  }
  return buffer;
}

RawFrame RawFrame::read(GstBuffer* buffer) const {
  const GstVideoInfo info = video_info_of(*this);
  GstVideoFrame mapped{};  // NOLINT(bugprone-invalid-enum-default-initialization): as C expects
  if (buffer == nullptr || gst_video_frame_map(&mapped, &info, buffer, GST_MAP_READ) == FALSE) {
    throw std::runtime_error("there is no buffer, or it cannot be mapped");
  }
  RawFrame frame = *this;
  for (int index = 0; cv::Mat & plane : frame.planes) {
    plane =
        cv::Mat(plane.size(), plane.type(), mapped.data[index], mapped.info.stride[index]).clone();
    ++index;
  }
  gst_video_frame_unmap(&mapped);
  return frame;
}

RawFrame RawFrame::filtered(Filters& filters, const ColourTags& colour) const {
  RawFrame result = cloned(*this);
  const Surface surface = surface_of(format, result.planes, colour);
  filters.run(surface, surface);
  return result;
}

RawFrame RawFrame::filtered(const std::vector<std::string>& specs, const ColourTags& colour) const {
  Filters filters(specs);
  return filtered(filters, colour);
}

RawFrame RawFrame::filtered_on_cuda(const std::vector<std::string>& specs) const {
  std::vector<cuda::View> views;
  for (const cv::Mat& plane : planes) {
    views.push_back(cuda::View::allocate(plane.size(), plane.type()));
    cuda::copy(plane, views.back(), nullptr).wait();
  }
  const Surface surface = surface_of(format, views, {});
  Filters filters(specs);
  filters.run(surface, surface, nullptr);
  RawFrame result = cloned(*this);
  for (std::size_t index = 0; index < views.size(); ++index) {
    cuda::copy(views[index], result.planes[index], nullptr).wait();
  }
  return result;
}

testing::AssertionResult is_same_frame(const RawFrame& actual, const RawFrame& expected,
                                       double tolerance) {
  for (std::size_t index = 0; index < expected.planes.size(); ++index) {
    if (auto result = agrees(actual.planes.at(index), expected.planes[index], tolerance); !result) {
      return result << ", in plane " << index << " of " << expected.format.name;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult has_same_bytes(GstBuffer* actual, GstBuffer* expected, double tolerance) {
  if (actual == nullptr) {
    return testing::AssertionFailure() << "there is no buffer";
  }
  return agrees(bytes_in(actual), bytes_in(expected), tolerance);
}

}  // namespace blitlens::test
