#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "blitlens/cuda.hpp"

namespace blitlens {

/// When and how a frame is meant to be seen.
struct FrameInfo {
  std::int64_t number = 0;
  std::chrono::nanoseconds time{};  ///< since the first frame
  std::chrono::nanoseconds duration{};
  int rotation = 0;             ///< clockwise, to make it upright: 0, 90, 180 or 270
  bool is_mirrored = false;     ///< left to right, after that
  cv::Size pixel_aspect{1, 1};  ///< the shape of a stored pixel
  ColourCodes codes;
  /// A part of it has been painted over, or it is lost and the picture before stands in for it.
  bool is_damaged = false;

  bool operator==(const FrameInfo&) const = default;
};

/// `Kind` says what a frame is and where it lies:
///
///               on the host          on the CUDA device
///   RGBA        cv::Mat              cuda::View
///   NV12, P010  YuvPlanes<cv::Mat>   cuda::Planes
template <class Kind>
struct VideoFrame {
  Kind picture;
  FrameInfo info;
};

// Frames on the device are in its primary CUDA context, the runtime's. Any other is refused.

/// Reads whatever the viewer opens. RGBA is the viewer's picture before it is turned upright.
/// Planes hold the decoder's own samples if those are 4:2:0, and are otherwise converted to NV12.
/// A frame is yours, to change and to keep for as long as you like.
template <class Kind>
class VideoReader {
 public:
  /// For the device, it decodes with NVDEC where it can.
  explicit VideoReader(const std::filesystem::path& file);
  VideoReader(VideoReader&& other) noexcept;
  VideoReader& operator=(VideoReader&& other) noexcept;
  ~VideoReader();

  /// Empty at the end. A frame on the device is ready for work that you queue on `stream`. Once its
  /// last view is gone, a later frame may overwrite it, in order on that frame's stream.
  std::optional<VideoFrame<Kind>> read(cudaStream_t stream = nullptr);
  /// Makes exactly that frame the next. The first call reads through the file to index it.
  void seek(std::int64_t number);

  /// Empty while NVDEC decodes. Whether it takes a stream may show only at the first `read`.
  std::string why_not_nvdec() const;

  /// What reading has so far shown to be wrong with the file, such as "it is cut short or damaged,
  /// and stops at frame 26". Empty if nothing. Ask once `read` has reached the end.
  std::string damage() const;
  /// What may be a mistake in what was opened, such as a gap in a sequence's numbers. Mostly empty.
  std::string warning() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// As the options of `blitlens export`. What is left empty takes the same default.
struct WriterOptions {
  std::string codec;
  std::optional<std::int64_t> bitrate;  ///< in bits a second
  std::optional<int> qp;
  std::optional<int> gop;
  bool overwrite = false;
};

/// Writes frames as `blitlens export` does. The file appears only at `finish`: without that,
/// nothing is left.
class VideoWriter {
 public:
  explicit VideoWriter(const std::filesystem::path& file, const WriterOptions& options = {});
  VideoWriter(VideoWriter&& other) noexcept;
  VideoWriter& operator=(VideoWriter&& other) noexcept;
  ~VideoWriter();

  // Times have to increase. The first frame sets the size, orientation and colours. These wait for
  // the stream, and the frame is yours again when they return.
  void write(const VideoFrame<cv::Mat>& rgba);
  void write(const VideoFrame<YuvPlanes<cv::Mat>>& yuv);
  void write(const VideoFrame<cuda::View>& rgba, cudaStream_t stream);
  void write(const VideoFrame<cuda::Planes>& yuv, cudaStream_t stream);

  void finish();

  /// Which one runs and why, for people to read. Known from the first frame on.
  std::string encoder() const;
  /// What was done otherwise than you might expect since the last call, such as padding an odd
  /// size.
  std::vector<std::string> take_notices();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
