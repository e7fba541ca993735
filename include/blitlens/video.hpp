#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "blitlens/cuda.hpp"
#include "blitlens/decoder_choice.hpp"
#include "blitlens/surface.hpp"
#include "blitlens/tensor.hpp"

namespace blitlens {

/// A frame's number, timing and display geometry.
struct FrameInfo {
  std::int64_t number = 0;
  std::chrono::nanoseconds time{};  ///< since the first frame
  std::chrono::nanoseconds duration{};
  int rotation = 0;             ///< clockwise, to make it upright: 0, 90, 180 or 270
  bool is_mirrored = false;     ///< left to right, after the rotation
  cv::Size pixel_aspect{1, 1};  ///< the shape of a stored pixel
  ColourCodes codes;
  /// True if the decoder concealed errors in the frame, or if the frame was lost and repeats the
  /// previous frame's picture.
  bool is_damaged = false;
  /// What the values of an image mean, if they are the source's own and not the picture as it is
  /// shown. Empty for planes, which hold their own tags.
  std::optional<ColourTags> colour;

  bool operator==(const FrameInfo&) const = default;
};

/// `Kind` says what a frame is and where it lies:
///
///                       on the host          on the CUDA device
///   RGBA, BGR or grey   cv::Mat              cuda::View
///   YUV 4:2:0           YuvPlanes<cv::Mat>   cuda::Planes
///
/// A frame's four channels are always RGBA, and its three channels BGR.
template <class Kind>
struct VideoFrame {
  Kind picture;
  FrameInfo info;
};

// Device frames are in the device's primary CUDA context, which the CUDA runtime uses. Reading or
// writing them throws if another context is current.

/// Options for VideoReader. All except `type` and `stop` match the command-line options of the same
/// names.
struct ReaderOptions {
  /// A value for `type` that selects the smallest image type that holds each frame's own values:
  /// CV_8U, CV_16U or CV_32F, with one channel for grey, four if there is alpha, and otherwise
  /// three.
  static constexpr int unchanged = -1;

  /// The images' type: CV_8U, CV_16U, CV_16F or CV_32F, with four channels for RGBA, three for BGR
  /// or one for grey. An 8-bit type gives the picture as it is shown, in sRGB. A deeper type gives
  /// the source's own values, with its full scale at 65535 or 1.0, and HDR is not tone-mapped.
  ///
  /// A reader of YuvPlanes uses `type` only when it has to convert a source to 4:2:0. An 8-bit type
  /// then gives 8-bit planes, and any other type keeps the source's depth.
  int type = CV_8UC4;

  std::optional<int> stream;           ///< the index in the container; by default the best stream
  bool sequence = false;               ///< open the whole image sequence that the file belongs to
  cv::Size raw_size;                   ///< if set, read headerless raw frames of this size
  std::string raw_format = "yuv420p";  ///< FFmpeg's name for the raw frames' pixel format
  double rate = 25;                    ///< frame rate of raw frames and image sequences

  // These replace the file's colour tags.
  std::optional<Matrix> matrix;
  std::optional<Range> range;
  std::optional<Transfer> transfer;

  /// Frames for the host are always decoded in software.
  DecoderChoice decoder = DecoderChoice::automatic;

  /// Lets another thread end a call that blocks, including the constructor. That call and every
  /// later one that reads the input throw std::runtime_error.
  std::stop_token stop;
};

/// A decoded frame that is about to be written to your memory.
struct FrameToPlace {
  std::size_t position = 0;  ///< in the list of numbers; 0 for `read_into`
  cv::Size size;             ///< after rotation
  int type = CV_8UC4;        ///< the type that ReaderOptions::type gives for this frame
  std::int64_t number = 0;
};

/// Returns the memory for a frame: a tensor of the frame's size, in the reader's kind of memory,
/// with any strides. Its own type and channels apply, as described for ReaderOptions::type, so it
/// has uint8, uint16, float16 or float32 elements, and is grey, RGB or RGBA. Exceptions pass
/// through.
using PlaceFrame = std::function<Tensor(const FrameToPlace&)>;

/// Reads any video that the viewer can open. Images of the default type match the viewer's picture
/// before rotation and mirroring. Planes are NV12 or P010. They hold the decoder's samples
/// unchanged if those are 4:2:0, and are otherwise converted. You own each frame, and may modify it
/// and keep it for as long as you like.
///
/// An image is marked with its channel order and colour tags, and so are its regions and the views
/// made from it. The rest of the library therefore needs neither to be stated. A copy of the pixels
/// does not carry the mark.
template <class Kind>
class VideoReader {
 public:
  /// Opens the file. A reader of device frames decodes with NVDEC where possible.
  ///
  /// `file` may also be - for standard input, a FIFO, a camera or a URL. Unless it is a file on a
  /// server that answers range requests, `read` blocks for the next frame, and the calls that count
  /// or seek throw std::invalid_argument.
  explicit VideoReader(const std::filesystem::path& file, const ReaderOptions& options = {});
  VideoReader(VideoReader&& other) noexcept;
  VideoReader& operator=(VideoReader&& other) noexcept;
  ~VideoReader();

  /// The nominal number of frames a second. Each frame's FrameInfo has its exact time.
  double frame_rate() const;
  /// The size of the first frame before rotation. Decodes that frame if necessary.
  cv::Size size() const;
  /// The same after rotation.
  cv::Size upright_size() const;
  /// The significant bits of the first frame's samples as they were decoded, such as 10, or 32 for
  /// floats. Decodes that frame if necessary.
  int bit_depth() const;

  /// Whether the input can be read only in order.
  bool is_live() const;

  // The next six functions are exact. The first call to any of them reads through the whole file
  // to index it.
  std::int64_t frame_count() const;
  /// The time from the start of the first frame to the end of the last.
  std::chrono::nanoseconds duration() const;
  /// When each frame starts, counted from the first.
  std::vector<std::chrono::nanoseconds> frame_times() const;
  /// The number of the frame that is on screen at `time`.
  std::int64_t frame_at(std::chrono::duration<double> time) const;
  /// Makes the next `read` return frame `number`, counted from 0.
  void seek(std::int64_t number);
  /// Makes the next `read` return the frame that is on screen at `time`.
  void seek(std::chrono::duration<double> time);

  /// Returns the next frame, or nothing at the end of the video. A device frame is ready for work
  /// that you queue on `stream`. After its last view is destroyed, a later frame may reuse its
  /// memory, in order on the stream given for that later frame.
  std::optional<VideoFrame<Kind>> read(cudaStream_t stream = nullptr);

  /// Returns the frames with these numbers, in the order given. A repeated number gives separate
  /// copies. This is much faster than a `seek` and a `read` for each, and does not change which
  /// frame `read` returns next. The first call indexes the file, as `frame_count` does.
  std::vector<VideoFrame<Kind>> read_frames(const std::vector<std::int64_t>& numbers,
                                            cudaStream_t stream = nullptr);

  // These are like `read` and `read_frames`, but write each frame to your memory, such as one array
  // for a whole batch. They rotate and mirror it upright, and three channels are RGB, not BGR. They
  // call `place` on this thread, in the order in which the frames are decoded.
  std::optional<FrameInfo> read_into(const PlaceFrame& place, cudaStream_t stream = nullptr);
  std::vector<FrameInfo> read_frames_into(const std::vector<std::int64_t>& numbers,
                                          const PlaceFrame& place, cudaStream_t stream = nullptr);

  /// The most decoders that have worked at once. On a GPU with several decoding engines, the reader
  /// opens more for `read_frames`, and when a long run of `read` calls has to wait for one.
  int decoders_used() const;
  /// Why the reader went back to one decoder. Empty unless that has happened.
  std::string parallel_failure() const;
  /// Why software decoding is in use, or empty while NVDEC decodes. NVDEC may reject a video as
  /// late as the first `read`.
  std::string why_not_nvdec() const;

  /// Describes the damage found in the file so far, such as "it is cut short or damaged, and stops
  /// at frame 26". Empty if there is none. Call it after `read` has reached the end.
  std::string damage() const;
  /// Describes a likely mistake in the input, such as a gap in an image sequence's numbers. Usually
  /// empty.
  std::string warning() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Options for VideoWriter. They match the options of `blitlens export`, and have the same
/// defaults.
struct WriterOptions {
  std::string codec;
  std::optional<std::int64_t> bitrate;  ///< in bits a second
  std::optional<int> qp;
  std::optional<int> gop;
  bool overwrite = false;
  /// If set, each write is one frame at this steady rate, and the frames' own times are ignored.
  std::optional<double> fps;
  /// FFmpeg's name, such as "yuv420p". If empty, the frames' own format is kept where possible.
  std::string pixel_format;
  bool tone_map = false;  ///< convert HDR and wide gamuts to SDR, as they are shown
};

/// Encodes frames as `blitlens export` does. Their depth, alpha and HDR are kept wherever the codec
/// can hold them, and each reduction gives a notice. The file appears only when `finish` is called;
/// a writer that is destroyed earlier leaves no file.
class VideoWriter {
 public:
  explicit VideoWriter(const std::filesystem::path& file, const WriterOptions& options = {});
  VideoWriter(VideoWriter&& other) noexcept;
  VideoWriter& operator=(VideoWriter&& other) noexcept;
  ~VideoWriter();

  // Frame times must increase. The first frame sets the size, orientation and colour tags. These
  // calls wait for the stream, and you may reuse the frame when they return.
  void write(const VideoFrame<cv::Mat>& frame);
  void write(const VideoFrame<YuvPlanes<cv::Mat>>& frame);
  void write(const VideoFrame<cuda::View>& frame, cudaStream_t stream);
  void write(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream);

  // These write plain images, which have no timestamp and so need WriterOptions::fps. Images have
  // any type that Surface describes, and are grey, or BGR or BGRA by default. The overloads are
  // templates so that `write({picture, info})` resolves to the overloads above.
  template <std::derived_from<cv::Mat> Image>
  void write(const Image& image, std::optional<ChannelOrder> order = {}) {
    write_image({image, order});
  }
  template <std::convertible_to<cuda::View> Image>
  void write(const Image& image, cudaStream_t stream, std::optional<ChannelOrder> order = {}) {
    write_image({image, order}, stream);
  }

  void finish();

  /// A readable description of the encoder in use, and why it was chosen. Empty before the first
  /// frame.
  std::string encoder() const;
  /// Returns the notices since the last call about adjustments that the writer made, such as
  /// padding an odd size.
  std::vector<std::string> take_notices();

 private:
  void write_image(const Surface<cv::Mat>& image);
  void write_image(const Surface<cuda::View>& image, cudaStream_t stream);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
