#include "blitlens/video.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/export/frame_writer.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

auto bad_requests_as_invalid_argument(const auto& work) {
  try {
    return work();
  } catch (const BadRequest& mistake) {
    api::reject("{}", mistake.what());
  }
}

/// Converts a surface to a picture, and blocks until the stream has finished writing it.
CudaPicture complete_picture(const Surface<cuda::View>& surface, ChannelOrder four_channels,
                             cudaStream_t stream) {
  api::require_primary_context();
  const CudaPicture picture = api::picture_of(surface, four_channels);
  api::cuda_waiter(stream)();
  return picture;
}

EncodingOptions encoding_options_of(const WriterOptions& options) {
  return {.codec = options.codec,
          .bitrate = options.bitrate,
          .qp = options.qp,
          .gop = options.gop,
          .overwrite = options.overwrite,
          .pixel_format = options.pixel_format,
          .tone_map = options.tone_map};
}

SourceProperties source_at_rate(std::optional<Ratio> rate) {
  return rate ? SourceProperties{.tick = {rate->denominator, rate->numerator}, .rate = rate}
              : SourceProperties{};
}

}  // namespace

class VideoWriter::State {
 public:
  State(const std::filesystem::path& file, const WriterOptions& options)
      : rate_(options.fps ? std::optional(api::checked_rate(*options.fps)) : std::nullopt),
        writer_(file, encoding_options_of(options), nullptr, source_at_rate(rate_)) {}

  FrameWriter& writer() { return writer_; }

  void write(const AnyPicture& picture, const FrameInfo& info) {
    Frame frame{.picture = api::checked_alignment(picture),
                .presentation = api::presentation_of(info),
                .coding = {.codes = info.codes}};
    if (rate_) {
      const AVRational period{rate_->denominator, rate_->numerator};
      frame.presentation.time = from_ticks(writer_.frames(), period);
      frame.presentation.duration = from_ticks(1, period);
    }
    bad_requests_as_invalid_argument([&] { writer_.write(frame); });
  }

  void write_untimed(const AnyPicture& picture) {
    if (!rate_) {
      api::reject("a plain image has no time, so the writer needs WriterOptions::fps");
    }
    write(picture, {});
  }

 private:
  std::optional<Ratio> rate_;
  FrameWriter writer_;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, const WriterOptions& options)
    : state_(bad_requests_as_invalid_argument(
          [&] { return std::make_unique<State>(file, options); })) {}

VideoWriter::VideoWriter(VideoWriter&& other) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&& other) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const VideoFrame<cv::Mat>& frame) {
  state_->write(api::picture_of(api::surface_of(frame), ChannelOrder::rgb), frame.info);
}

void VideoWriter::write(const VideoFrame<YuvPlanes<cv::Mat>>& frame) {
  state_->write(api::picture_of(frame.picture, ChannelOrder::rgb), frame.info);
}

void VideoWriter::write(const VideoFrame<cuda::View>& frame, cudaStream_t stream) {
  state_->write(complete_picture(api::surface_of(frame), ChannelOrder::rgb, stream), frame.info);
}

void VideoWriter::write(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream) {
  state_->write(complete_picture(frame.picture, ChannelOrder::rgb, stream), frame.info);
}

void VideoWriter::write_image(const Surface<cv::Mat>& image) {
  state_->write_untimed(api::picture_of(image, ChannelOrder::bgr));
}

void VideoWriter::write_image(const Surface<cuda::View>& image, cudaStream_t stream) {
  state_->write_untimed(complete_picture(image, ChannelOrder::bgr, stream));
}

void VideoWriter::finish() {
  state_->writer().finish();
}

std::string VideoWriter::encoder() const {
  const EncoderReport& report = state_->writer().encoder();
  return report.name.empty() ? "" : describe(report);
}

std::vector<std::string> VideoWriter::take_notices() {
  return state_->writer().take_notices();
}

}  // namespace blitlens
