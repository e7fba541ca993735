#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "blitlens/cuda.hpp"
#include "blitlens/decoder_choice.hpp"
#include "blitlens/surface.hpp"

namespace blitlens {

/// When and how a frame is meant to be seen.
struct FrameInfo {
  std::int64_t number = 0;
  std::chrono::nanoseconds time{};  ///< since the first frame
  std::chrono::nanoseconds duration{};
  int rotation = 0;             ///< clockwise, to make it upright: 0, 90, 180 or 270
  bool is_mirrored = false;     ///< left to right, after the rotation
  cv::Size pixel_aspect{1, 1};  ///< the shape of a stored pixel
  ColourCodes codes;
  /// The decoder has filled in part of the frame, or it is lost and has the previous frame's
  /// picture.
  bool is_damaged = false;

  bool operator==(const FrameInfo&) const = default;
};

/// `Kind` says what a frame is and where it lies:
///
///                       on the host          on the CUDA device
///   RGBA, BGR or grey   cv::Mat              cuda::View
///   NV12, P010          YuvPlanes<cv::Mat>   cuda::Planes
///
/// A frame's four channels are always RGBA, and its three channels BGR.
template <class Kind>
struct VideoFrame {
  Kind picture;
  FrameInfo info;
};

// Frames on the device are in its primary CUDA context, the runtime's. Any other is refused.

/// How to read a video. All but `type` are the command line's options of the same names.
struct ReaderOptions {
  /// CV_8UC4 for RGBA, CV_8UC3 for BGR or CV_8UC1 for grey. A reader of planes ignores it.
  int type = CV_8UC4;

  std::optional<int> stream;  ///< by its index in the container; by default the best
  bool sequence = false;      ///< the path is one numbered image, and stands for all of them
  cv::Size raw_size;          ///< if set, the file has no header, and frames of this size
  std::string raw_format = "yuv420p";  ///< their pixel format, by FFmpeg's name
  double rate = 25;                    ///< frames a second, of raw frames and image sequences

  // These replace the file's colour tags.
  std::optional<Matrix> matrix;
  std::optional<Range> range;
  std::optional<Transfer> transfer;

  /// Frames for the host are always decoded in software.
  DecoderChoice decoder = DecoderChoice::automatic;
};

/// Reads whatever the viewer opens. RGBA is the viewer's picture before it is turned upright.
/// Planes hold the decoder's own samples if those are 4:2:0, and are otherwise converted to NV12.
/// A frame is yours, to change and to keep for as long as you like.
///
/// An RGBA picture remembers that it is RGBA, and so do its regions and the views made from it. The
/// widget, Renderer and VideoWriter therefore need no ChannelOrder for it. A copy does not
/// remember.
template <class Kind>
class VideoReader {
 public:
  /// For the device, it decodes with NVDEC where it can.
  explicit VideoReader(const std::filesystem::path& file, const ReaderOptions& options = {});
  VideoReader(VideoReader&& other) noexcept;
  VideoReader& operator=(VideoReader&& other) noexcept;
  ~VideoReader();

  /// The nominal number of frames a second. Each frame's FrameInfo has its exact time.
  double frame_rate() const;
  /// Of the first frame's picture, before its rotation. It decodes that frame if need be.
  cv::Size size() const;

  // The first call to any of the next four reads through the file to index it. They are exact.
  std::int64_t frame_count() const;
  /// From the start of the first frame to the end of the last.
  std::chrono::nanoseconds duration() const;
  /// Makes that frame the next.
  void seek(std::int64_t number);
  /// Makes the frame that is on screen at that time the next.
  void seek(std::chrono::duration<double> time);

  /// Empty at the end. A frame on the device is ready for work that you queue on `stream`. Once its
  /// last view is gone, a later frame may overwrite it, in order on that frame's stream.
  std::optional<VideoFrame<Kind>> read(cudaStream_t stream = nullptr);

  /// Empty while NVDEC decodes. Whether NVDEC accepts the video may show only at the first `read`.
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
  /// If set, each write is one frame at this steady rate, and the frames' own times are ignored.
  std::optional<double> fps;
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
  void write(const VideoFrame<cv::Mat>& frame);
  void write(const VideoFrame<YuvPlanes<cv::Mat>>& frame);
  void write(const VideoFrame<cuda::View>& frame, cudaStream_t stream);
  void write(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream);

  // The same for plain images, which have no time and so need WriterOptions::fps. They are grey,
  // BGR or BGRA by default. As templates, these leave `write({picture, info})` to the calls above.
  template <std::derived_from<cv::Mat> Image>
  void write(const Image& image, std::optional<ChannelOrder> order = {}) {
    write_image({image, order});
  }
  template <std::convertible_to<cuda::View> Image>
  void write(const Image& image, cudaStream_t stream, std::optional<ChannelOrder> order = {}) {
    write_image({image, order}, stream);
  }

  void finish();

  /// Which encoder runs and why, for people to read. Known from the first frame on.
  std::string encoder() const;
  /// What the writer has done unexpectedly since the last call, such as padding an odd size.
  std::vector<std::string> take_notices();

 private:
  void write_image(const Surface<cv::Mat>& image);
  void write_image(const Surface<cuda::View>& image, cudaStream_t stream);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
