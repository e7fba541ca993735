#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "blitlens/cuda.hpp"
#include "integrations/gstreamer/video_format.hpp"

namespace blitlens::gstreamer {

/// A buffer's planes, as its GstVideoMeta and GstVideoCropMeta place them, for as long as this
/// object lives. If other buffers share the memory, mapping it for writing gives this buffer a
/// copy.
class MappedFrame {
 public:
  struct Plane {
    std::uint8_t* start;
    cv::Size size;
    int type;
    std::ptrdiff_t stride;  ///< negative if the rows are stored from the bottom up
  };

  /// Throws if the buffer cannot be mapped, or does not hold a frame of this format.
  MappedFrame(GstBuffer* buffer, const VideoFormat& format, int map_flags);

  /// In the order Y, U, V.
  const std::vector<Plane>& planes() const { return planes_; }
  GstMemory* first_memory() const { return frame_.map[0].memory; }

 private:
  Plane plane_of_component(unsigned component, cv::Rect picture) const;

  GstVideoFrame frame_{};  // NOLINT(bugprone-invalid-enum-default-initialization): as C expects
  std::unique_ptr<GstVideoFrame, decltype(&gst_video_frame_unmap)> mapping_{nullptr,
                                                                            gst_video_frame_unmap};
  std::vector<Plane> planes_;
};

/// A frame in host memory, as Mats that the library takes. They are the buffer's own memory, except
/// for a plane that is stored from the bottom up or whose pixels are misaligned, which is copied.
class HostFrame {
 public:
  /// `access` is GST_MAP_READ or GST_MAP_READWRITE.
  HostFrame(GstBuffer* buffer, const VideoFormat& format, GstMapFlags access);

  const std::vector<cv::Mat>& planes() const { return mats_; }
  /// Copies the planes that are not the buffer's own memory back into it.
  void write_back() const;

 private:
  MappedFrame frame_;
  std::vector<cv::Mat> mats_;
};

/// The planes of a frame that was mapped with `map_cuda`.
std::vector<cuda::View> cuda_views_of(const MappedFrame& frame);

}  // namespace blitlens::gstreamer
