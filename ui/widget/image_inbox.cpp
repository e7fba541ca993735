#include "ui/widget/image_inbox.hpp"

#include <utility>

#include <QThread>

#include "core/api/annotations.hpp"

namespace blitlens::ui {

void ImageInbox::put(std::string_view type_name, const api::CallerImage& image,
                     const Annotations& annotations) {
  ImageSource::Image copied{type_name, copy_of(image, annotations)};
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

api::CallerImage ImageInbox::copy_of(const api::CallerImage& image,
                                     const Annotations& annotations) {
  FrameAnnotations checked = api::annotations_of(annotations);
  api::CallerImage copy = copier_.copy(image);
  if (checked.mask) {
    api::CallerImage mask{.frame = *checked.mask};
    if (mask.frame.memory() == Memory::cuda) {
      mask.cuda_context = copy.cuda_context = api::current_cuda_context();
      mask.cuda_stream = image.cuda_stream.value_or(nullptr);
    }
    mask = mask_copier_.copy(std::move(mask));
    if (!image.cuda_stream) {  // or else waiting for the image's stream covers the mask too
      mask.wait();
    }
    checked.mask = std::move(mask.frame);
  }
  if (!checked.is_empty()) {
    copy.frame.annotations = std::make_shared<FrameAnnotations>(std::move(checked));
  }
  return copy;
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
