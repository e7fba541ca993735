#include "integrations/gstreamer/mapped_frame.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

namespace blitlens::gstreamer {
namespace {

/// The part of the stored frame that is the picture. Throws if the buffer's metas contradict the
/// caps, which GStreamer would report only as a failed assertion.
cv::Rect picture_in(GstBuffer* buffer, const GstVideoInfo& info) {
  cv::Rect picture(0, 0, info.width, info.height);
  cv::Rect stored = picture;
  if (const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer)) {
    stored = cv::Rect_<guint>(0, 0, meta->width, meta->height);
    if (meta->format != info.finfo->format || (stored & picture) != picture) {
      throw std::runtime_error(
          fmt::format("a buffer's GstVideoMeta says {} of {}x{}, and the caps say {} of {}x{}",
                      gst_video_format_to_string(meta->format), meta->width, meta->height,
                      info.finfo->name, info.width, info.height));
    }
  } else if (const gsize bytes = gst_buffer_get_size(buffer); bytes < info.size) {
    throw std::runtime_error(fmt::format("a buffer has {} bytes, and {} of {}x{} needs {}", bytes,
                                         info.finfo->name, info.width, info.height, info.size));
  }
  if (const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer)) {
    picture = cv::Rect_<guint>(crop->x, crop->y, crop->width, crop->height);
    if (picture.empty() || (stored & picture) != picture) {
      throw std::runtime_error(
          fmt::format("a buffer's GstVideoCropMeta is {}x{}+{}+{}, and its frame is {}x{}",
                      crop->width, crop->height, crop->x, crop->y, stored.width, stored.height));
    }
  }
  return picture;
}

std::ptrdiff_t row_bytes_of(const MappedFrame::Plane& plane) {
  return std::ptrdiff_t{plane.size.width} * CV_ELEM_SIZE(plane.type);
}

bool lies_within(const MappedFrame::Plane& plane, const GstMapInfo& memory) {
  const std::ptrdiff_t first_row = plane.start - memory.data;
  const std::ptrdiff_t last_row = first_row + ((plane.size.height - 1) * plane.stride);
  return std::abs(plane.stride) >= row_bytes_of(plane) && std::min(first_row, last_row) >= 0 &&
         std::max(first_row, last_row) + row_bytes_of(plane) <=
             static_cast<std::ptrdiff_t>(memory.size);
}

/// Whether the library can work in the plane. It accesses whole samples, and whole pixels of four
/// bytes.
bool is_usable_in_place(const MappedFrame::Plane& plane) {
  const unsigned unit = plane.type == CV_8UC4 ? 4 : CV_ELEM_SIZE1(plane.type);
  return plane.stride > 0 && plane.stride % unit == 0 &&
         reinterpret_cast<std::uintptr_t>(plane.start) % unit == 0;
}

}  // namespace

MappedFrame::MappedFrame(GstBuffer* buffer, const VideoFormat& format, int map_flags) {
  const cv::Rect picture = picture_in(buffer, format.info());
  const auto flags = static_cast<GstMapFlags>(map_flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF);
  if (gst_video_frame_map(&frame_, &format.info(), buffer, flags) == FALSE) {
    throw std::runtime_error("GStreamer cannot map a buffer's frame; GST_DEBUG=2 shows why");
  }
  mapping_.reset(&frame_);
  // In every accepted format, a component starts a plane or shares the previous component's.
  for (unsigned component = 0; component < frame_.info.finfo->n_planes; ++component) {
    planes_.push_back(plane_of_component(component, picture));
  }
}

MappedFrame::Plane MappedFrame::plane_of_component(unsigned component, cv::Rect picture) const {
  const GstVideoFormatInfo& layout = *frame_.info.finfo;
  const unsigned index = layout.plane[component];
  const int subsampling = 1 << layout.w_sub[component];  // 1 or 2, in both directions
  const int pixel_bytes = layout.pixel_stride[component];
  const std::ptrdiff_t stride = frame_.info.stride[index];
  const Plane plane{static_cast<std::uint8_t*>(frame_.data[index]) +
                        (picture.y / subsampling * stride) +
                        (std::ptrdiff_t{picture.x} / subsampling * pixel_bytes),
                    {cv::divUp(picture.width, subsampling), cv::divUp(picture.height, subsampling)},
                    layout.depth[0] > 8 ? CV_16UC(pixel_bytes / 2) : CV_8UC(pixel_bytes),
                    stride};
  // GStreamer does not check a GstVideoMeta against the memory. Without one, it maps only once.
  const GstMapInfo& memory = frame_.map[frame_.meta != nullptr ? index : 0];
  if (!lies_within(plane, memory)) {
    throw std::runtime_error(
        fmt::format("plane {} of a buffer has {} rows of {} bytes with a stride of {}, which do "
                    "not fit in its memory of {} bytes",
                    index, plane.size.height, row_bytes_of(plane), stride, memory.size));
  }
  return plane;
}

HostFrame::HostFrame(GstBuffer* buffer, const VideoFormat& format, GstMapFlags access)
    : frame_(buffer, format, access) {
  for (const MappedFrame::Plane& plane : frame_.planes()) {
    if (is_usable_in_place(plane)) {
      mats_.emplace_back(plane.size, plane.type, plane.start, plane.stride);
      continue;
    }
    cv::Mat& copy = mats_.emplace_back(plane.size, plane.type);
    for (int row = 0; row < copy.rows; ++row) {
      std::memcpy(copy.ptr(row), plane.start + (row * plane.stride), row_bytes_of(plane));
    }
  }
  if (format.is_limited_range_grey()) {
    // The library's grey images are full range, so this becomes NV12 with neutral chroma.
    const cv::Size size = mats_[0].size();
    mats_.emplace_back((size.height + 1) / 2, (size.width + 1) / 2, CV_8UC2, cv::Scalar::all(128));
  }
}

void HostFrame::write_back() const {
  for (std::size_t index = 0; const MappedFrame::Plane& plane : frame_.planes()) {
    const cv::Mat& mat = mats_[index++];
    for (int row = 0; mat.data != plane.start && row < mat.rows; ++row) {
      std::memcpy(plane.start + (row * plane.stride), mat.ptr(row), row_bytes_of(plane));
    }
  }
}

std::vector<cuda::View> cuda_views_of(const MappedFrame& frame) {
  std::vector<cuda::View> views;
  for (const auto& [start, size, type, stride] : frame.planes()) {
    views.emplace_back(start, size, type, stride);
  }
  return views;
}

}  // namespace blitlens::gstreamer
