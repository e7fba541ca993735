#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include <QObject>

#include "ui/widget/image_source.hpp"

namespace blitlens::ui {

/// Takes a caller's images on any thread, copies them, and hands them over on the GUI thread. Only
/// the newest waits for that, so a fast thread drops frames and cannot fill the memory.
class ImageInbox : public QObject {
 public:
  /// Called on the GUI thread. `on_failure` gets what `on_image` throws for another thread's image.
  ImageInbox(std::function<void(ImageSource::Image)> on_image,
             std::function<void(const QString&)> on_failure)
      : on_image_(std::move(on_image)), on_failure_(std::move(on_failure)) {}

  /// On the GUI thread it calls `on_image` at once. On any other it waits until the copy is
  /// complete.
  void put(std::string_view type_name, const api::CallerImage& image);

 private:
  std::optional<ImageSource::Image> take_waiting();
  void hand_over_waiting();

  std::function<void(ImageSource::Image)> on_image_;
  std::function<void(const QString&)> on_failure_;
  api::ImageCopier copier_;
  std::mutex mutex_;  // guards `waiting_`
  std::optional<ImageSource::Image> waiting_;
};

}  // namespace blitlens::ui
