#pragma once

#include <memory>
#include <optional>

#include "blitlens/video_widget.hpp"
#include "core/api/image_uploader.hpp"
#include "core/gl/unpacker.hpp"
#include "core/pipeline/swapchain.hpp"
#include "core/timing/statistics.hpp"
#include "widgets/overlay_report.hpp"
#include "widgets/upload_context.hpp"

namespace blitlens::ui {

/// Takes a caller's images to finished textures, in the upload context, and keeps the figures.
class ImageSink : Immovable {
 public:
  /// What is known of an image besides its pixels.
  struct Label {
    std::string_view kind;  ///< such as "cv::Mat"; in static storage
    cv::Size size;
    int type = 0;
    ChannelOrder order = ChannelOrder::bgr;
    std::string_view why_downloaded;  ///< if it has left its device before it came here

    bool operator==(const Label&) const = default;
  };

  using Upload = std::function<const gl::DeviceBuffer&(api::ImageUploader&, Recorder&)>;

  ImageSink();
  ~ImageSink();

  /// Throws if no such image can be shown. For any thread.
  static void check(const Label& label);

  /// If it throws, the image before stays.
  void put(const Label& label, const Presentation& presentation, const Upload& upload);
  /// As Swapchain's, in any context of the share group.
  void show(const Swapchain::Draw& draw);

  std::string why_through_host() const;
  bool has_figures_pending() const;
  /// Empty if there has been no image.
  OverlayReport report(const Showing& showing);

 private:
  struct GlObjects;

  std::shared_ptr<UploadContext> context_ = UploadContext::shared();
  Statistics statistics_;
  std::unique_ptr<GlObjects> gl_;
  Label label_;
  Configuration configuration_ = 0;
};

}  // namespace blitlens::ui
