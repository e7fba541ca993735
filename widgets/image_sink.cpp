#include "widgets/image_sink.hpp"

#include "core/api/misuse.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

std::string_view channel_names(const ImageSink::Label& label) {
  const int channels = CV_MAT_CN(label.type);
  const std::string_view all = label.order == ChannelOrder::bgr ? "BGRA" : "RGBA";
  return channels == 1 ? "grey" : all.substr(0, channels);
}

}  // namespace

struct ImageSink::GlObjects {
  GlObjects(UploadContext& context, Statistics& statistics)
      : uploader([&context] { return context.share_group(); }),
        recorder([&statistics](const Ledger& ledger) { statistics.add(ledger); }) {}

  Swapchain swapchain;
  api::ImageUploader uploader;
  gl::Unpacker unpacker;
  SpanPool<gl::LatencySpan> latency_spans;
  Recorder recorder;
};

ImageSink::ImageSink() {
  const UploadContext::Scope current(*context_);
  gl_ = std::make_unique<GlObjects>(*context_, statistics_);
}

ImageSink::~ImageSink() {
  const UploadContext::Scope current(*context_);
  gl_.reset();
}

void ImageSink::check(const Label& label) {
  api::checked_row_bytes(label.size, label.type);
  if (label.type != CV_8UC1 && label.type != CV_8UC3 && label.type != CV_8UC4) {
    api::reject("an image to show is CV_8UC1, CV_8UC3 or CV_8UC4, and this is {}",
                api::describe(label.size, label.type));
  }
}

void ImageSink::put(const Label& label, const Presentation& presentation, const Upload& upload) {
  check(label);
  const UploadContext::Scope current(*context_);
  const Size size{label.size.width, label.size.height};
  gl::Texture::check_fits(size);
  auto& [swapchain, uploader, unpacker, latency_spans, recorder] = *gl_;
  const Configuration configuration = configuration_ + (label != label_ ? 1 : 0);
  const std::size_t index = swapchain.acquire();
  try {
    Swapchain::Slot& slot = swapchain.slot(index);
    slot.read.wait_on_gpu();
    const gl::Texture& texture =
        slot.texture && slot.texture->size() == size ? *slot.texture : slot.texture.emplace(size);
    recorder.collect();
    recorder.begin_frame({.configuration = configuration, .change = label.kind},
                         latency_spans.take());
    unpacker.unpack(upload(uploader, recorder),
                    {CV_MAT_CN(label.type), label.order == ChannelOrder::bgr}, texture, recorder);
    recorder.end_frame();
    slot.caption = {.presentation = presentation, .configuration = configuration};
    slot.written = gl::Fence::insert();
  } catch (...) {
    recorder.abandon_open_frames();
    swapchain.discard(index);
    throw;
  }
  swapchain.publish(index);
  label_ = label;
  configuration_ = configuration;
}

void ImageSink::show(const Swapchain::Draw& draw) {
  gl_->swapchain.show(draw);
}

std::string ImageSink::why_through_host() const {
  return label_.why_downloaded.empty() ? gl_->uploader.why_through_host()
                                       : std::string(label_.why_downloaded);
}

bool ImageSink::has_figures_pending() const {
  return gl_->recorder.has_pending();
}

OverlayReport ImageSink::report(const Showing& showing) {
  if (has_figures_pending()) {
    const UploadContext::Scope current(*context_);
    gl_->recorder.collect();
  }
  const std::optional<double> rate = showing.frames_per_second;
  OverlayReport report{.strategy = to_qt(label_.kind),
                       .rate = rate ? QString::number(*rate, 'f', 1) + " fps" : "",
                       .source = to_qt(fmt::format("{}×{} {}", label_.size.width,
                                                   label_.size.height, channel_names(label_))),
                       .origin = "Image"};
  const std::string why = why_through_host();
  add_figures(report, configuration_, statistics_.summary(), showing.draws,
              why.empty() ? Exit::device_copy : Exit::through_host);
  report.verdict = why.empty() ? "It never leaves the GPU."
                               : to_qt(fmt::format("It crosses the bus because {}.", why));
  return report;
}

}  // namespace blitlens::ui
