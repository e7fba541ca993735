#include "ui/widget/image_inbox.hpp"

#include <utility>

#include <QThread>

namespace blitlens::ui {

void ImageInbox::put(std::string_view type_name, const api::CallerImage& image) {
  ImageSource::Image copied{type_name, copier_.copy(image)};
  if (QThread::currentThread() == thread()) {
    take_waiting();  // discard any older image that is still waiting
    on_image_(std::move(copied));
    return;
  }
  copied.copy.wait();  // the caller's stream or queue may be gone when the image is shown
  const std::scoped_lock lock(mutex_);
  if (!waiting_) {
    QMetaObject::invokeMethod(this, [this] { deliver_waiting(); }, Qt::QueuedConnection);
  }
  waiting_ = std::move(copied);
}

std::optional<ImageSource::Image> ImageInbox::take_waiting() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(waiting_, std::nullopt);
}

void ImageInbox::deliver_waiting() {
  try {
    if (std::optional<ImageSource::Image> image = take_waiting()) {
      on_image_(std::move(*image));
    }
  } catch (const std::exception& error) {
    on_failure_(error.what());
  }
}

}  // namespace blitlens::ui
