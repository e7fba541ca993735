#include "blitlens/video.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/export/frame_writer.hpp"

namespace blitlens {
namespace {

auto blaming_the_caller(const auto& work) {
  try {
    return work();
  } catch (const BadRequest& mistake) {
    api::reject("{}", mistake.what());
  }
}

}  // namespace

struct VideoWriter::State {
  State(const std::filesystem::path& file, const WriterOptions& options)
      : writer(file, {options.codec, options.bitrate, options.qp, options.gop, options.overwrite}) {
  }

  void write(const auto& frame) {
    blaming_the_caller([&] {
      writer.write({.picture = api::picture_of(frame.picture),
                    .presentation = api::presentation_of(frame.info),
                    .coding = {.codes = frame.info.codes}});
    });
  }

  FrameWriter writer;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, const WriterOptions& options)
    : state_(blaming_the_caller([&] { return std::make_unique<State>(file, options); })) {}

VideoWriter::VideoWriter(VideoWriter&& other) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&& other) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const VideoFrame<cv::Mat>& rgba) {
  state_->write(rgba);
}

void VideoWriter::write(const VideoFrame<YuvPlanes<cv::Mat>>& yuv) {
  state_->write(yuv);
}

void VideoWriter::write(const VideoFrame<cuda::View>& rgba, cudaStream_t stream) {
  api::require_primary_context();
  api::check_on_current_device(rgba.picture);
  api::cuda_waiter(stream)();
  state_->write(rgba);
}

void VideoWriter::write(const VideoFrame<cuda::Planes>& yuv, cudaStream_t stream) {
  api::require_primary_context();
  api::check_on_current_device(yuv.picture.y());
  api::cuda_waiter(stream)();
  state_->write(yuv);
}

void VideoWriter::finish() {
  state_->writer.finish();
}

std::string VideoWriter::encoder() const {
  const EncoderReport& report = state_->writer.encoder();
  return report.name.empty() ? "" : describe(report);
}

std::vector<std::string> VideoWriter::take_notices() {
  return state_->writer.take_notices();
}

}  // namespace blitlens
