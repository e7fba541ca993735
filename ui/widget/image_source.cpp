#include "ui/widget/image_source.hpp"

#include <utility>

#include "ui/widget/text.hpp"

namespace blitlens::ui {

ImageSource::ImageSource()
    : renderer_(std::make_unique<api::ImageRenderer>(
          [this](const FrameTimings& timings) { statistics_.add(timings); },
          [this] { return context_->share_group(); })) {}

ImageSource::~ImageSource() {
  const UploadContext::Scope current(*context_);
  renderer_.reset();
  last_.reset();
}

void ImageSource::set_image(Image image) {
  const UploadContext::Scope current(*context_);
  renderer_->render(image.copy);
  has_timings_pending_ = true;
  // The pipeline's work is now ordered after the copy, so forget the caller's stream or queue,
  // which may be destroyed.
  image.copy.cuda_stream.reset();
  image.copy.opencl_queue = nullptr;
  last_ = std::move(image);
}

void ImageSource::reconfigure(const auto& change) {
  const UploadContext::Scope current(*context_);
  const Settings before = renderer_->settings();
  change();
  if (last_ && renderer_->settings() != before) {
    set_image(*last_);
  }
}

void ImageSource::set_strategy(std::string_view id) {
  reconfigure([&] { renderer_->set_strategy(id); });
}

void ImageSource::set_filters(const FilterChain& filters) {
  reconfigure([&] { renderer_->set_filters(filters); });
}

std::string ImageSource::strategy() {
  const UploadContext::Scope current(*context_);
  return std::string(renderer_->strategy());
}

std::string ImageSource::why_through_host() {
  const UploadContext::Scope current(*context_);
  return renderer_->why_through_host();
}

std::optional<PixelReading> ImageSource::read_pixel(Point upright) {
  const UploadContext::Scope current(*context_);
  return renderer_->read_pixel(upright);
}

void ImageSource::show(const Swapchain::Draw& draw) {
  renderer_->swapchain().show(draw);
}

OverlayReport ImageSource::report(const DrawStatistics& draws) {
  const FrameMetadata frame = newest().value_or(FrameMetadata{});
  if (!last_ || frame.strategy == nullptr) {
    return {};
  }
  if (has_timings_pending_) {
    const UploadContext::Scope current(*context_);
    has_timings_pending_ = false;  // stays false if `collect` throws
    has_timings_pending_ = renderer_->collect();
  }
  const std::optional<double> rate = draws.frames_per_second;
  OverlayReport report{.strategy = to_qt(frame.strategy->id),
                       .rate = rate ? QString::number(*rate, 'f', 1) + " fps" : "",
                       .source = source_text(frame) + ", from " + to_qt(last_->type_name),
                       .origin = "Image"};
  add_statistics(report, frame.generation, statistics_.summary(), draws.draws,
                 frame.strategy->transfer_kind);
  const std::string why = why_through_host();
  report.conclusion = why.empty()
                          ? "The image never leaves the GPU."
                          : to_qt(fmt::format("The image crosses the bus because {}.", why));
  return report;
}

}  // namespace blitlens::ui
