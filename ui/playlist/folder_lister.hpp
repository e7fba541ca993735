#pragma once

#include <functional>
#include <stop_token>

#include <QObject>
#include <QThreadPool>

#include "core/media/io/playlist_files.hpp"

namespace blitlens::ui {

/// Lists a playlist's files on another thread, since a folder may be huge or on a slow network.
class FolderLister : public QObject {
 public:
  FolderLister();
  ~FolderLister() override;

  /// Runs `list` in the background, and then `done` on this object's thread. Cancels the listing
  /// before it.
  void start(std::function<PlaylistFiles(const std::stop_token&)> list,
             std::function<void(PlaylistFiles)> done);
  /// Does not wait. The listing's `done` will not be called.
  void cancel();
  bool is_busy() const { return is_busy_; }

 private:
  std::stop_source stop_;
  bool is_busy_ = false;
  QThreadPool threads_;  // its destructor waits for the cancelled listings
};

}  // namespace blitlens::ui
