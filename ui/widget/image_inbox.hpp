#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include <QObject>

#include "blitlens/annotations.hpp"
#include "ui/widget/image_source.hpp"

namespace blitlens::ui {

/// Accepts a caller's images on any thread, copies them, and delivers them on the GUI thread. Only
/// the newest undelivered image is kept, so a fast producer drops frames instead of filling memory.
class ImageInbox : public QObject {
 public:
  /// Both callbacks run on the GUI thread. If `on_image` throws for an image from another thread,
  /// `on_failure` receives the message.
  ImageInbox(std::function<void(ImageSource::Image)> on_image,
             std::function<void(const QString&)> on_failure)
      : on_image_(std::move(on_image)), on_failure_(std::move(on_failure)) {}

  /// Copies the image and its annotations. On the GUI thread, calls `on_image` immediately. On any
  /// other thread, blocks until the copy is complete and queues its delivery.
  void put(std::string_view type_name, const api::CallerImage& image,
           const Annotations& annotations = {});

 private:
  api::CallerImage copy_of(const api::CallerImage& image, const Annotations& annotations);
  std::optional<ImageSource::Image> take_waiting();
  void deliver_waiting();

  std::function<void(ImageSource::Image)> on_image_;
  std::function<void(const QString&)> on_failure_;
  api::ImageCopier copier_;
  api::ImageCopier mask_copier_;
  std::mutex mutex_;  // guards `waiting_`
  std::optional<ImageSource::Image> waiting_;
};

}  // namespace blitlens::ui
