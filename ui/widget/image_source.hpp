#pragma once

#include <memory>
#include <optional>

#include "core/api/image_renderer.hpp"
#include "core/timing/statistics.hpp"
#include "ui/widget/picture_source.hpp"
#include "ui/widget/upload_context.hpp"

namespace blitlens::ui {

/// Renders a caller's images in the upload context. It keeps the last image, to render it again
/// when the strategy or the filters change.
class ImageSource final : public PictureSource {
 public:
  struct Image {
    std::string_view type_name;  ///< such as "cv::Mat"; in static storage
    api::CallerImage copy;       ///< a copy that owns its memory
  };

  ImageSource();
  ~ImageSource() override;

  // If a setter throws, the previous picture stays on screen.
  void set_image(Image image);
  void set_strategy(std::string_view id);
  void set_filters(const FilterChain& filters);

  std::string strategy();
  std::string why_through_host();
  const std::optional<FrameMetadata>& newest() const { return renderer_->published(); }
  std::optional<PixelReading> read_pixel(Point upright);

  void show(const Swapchain::Draw& draw) override;
  OverlayReport report(const DrawStatistics& draws) override;
  bool has_timings_pending() const override { return has_timings_pending_; }

 private:
  void reconfigure(const auto& change);

  std::shared_ptr<UploadContext> context_ = UploadContext::shared();
  Statistics statistics_;
  std::unique_ptr<api::ImageRenderer> renderer_;
  std::optional<Image> last_;
  bool has_timings_pending_ = false;
};

}  // namespace blitlens::ui
