#include "ui/playlist/folder_lister.hpp"

#include <memory>

namespace blitlens::ui {

FolderLister::FolderLister() {
  threads_.setMaxThreadCount(8);  // a folder that does not answer must not hold up the next
  threads_.setExpiryTimeout(0);
}

FolderLister::~FolderLister() {
  cancel();
}

void FolderLister::start(std::function<PlaylistFiles(const std::stop_token&)> list,
                         std::function<void(PlaylistFiles)> done) {
  cancel();
  is_busy_ = true;
  threads_.start([this, list = std::move(list), done = std::move(done), stop = stop_.get_token()] {
    const auto files = std::make_shared<PlaylistFiles>(list(stop));
    const auto deliver = [this, files, done, stop] {
      if (!stop.stop_requested()) {
        is_busy_ = false;
        done(std::move(*files));
      }
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
}

void FolderLister::cancel() {
  stop_.request_stop();
  stop_ = {};
  is_busy_ = false;
}

}  // namespace blitlens::ui
