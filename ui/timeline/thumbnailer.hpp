#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include <QObject>

#include "core/media/index/frame_reader.hpp"
#include "ui/timeline/thumbnail.hpp"

namespace blitlens::ui {

/// Makes thumbnails on a thread of its own, with a software decoder of the lowest priority. The
/// decoder is closed after a few idle seconds. The destructor waits for at most one frame.
class Thumbnailer : public QObject {
  Q_OBJECT

 public:
  struct Request {
    std::shared_ptr<const MediaInfo> video;
    SharedIndex index;  ///< must list the frame, and may not be provisional
    FrameNumber number = 0;
    ThumbnailStyle style;

    bool operator==(const Request&) const = default;
  };

  explicit Thumbnailer(QObject* parent);

  /// Replaces the request before it. An empty request only stops the work.
  void request(std::optional<Request> request);

 signals:
  /// Emitted on the thumbnailer's thread. If the frame is far from its keyframe, the keyframe comes
  /// first. The image is null if the frame cannot be read.
  void finished(const QImage& image, const blitlens::MediaInfo* video);

 private:
  void run(const std::stop_token& stop);
  void serve(const Request& request, const std::stop_token& stop);
  void deliver(const Request& request, FrameNumber number, const std::stop_token& stop,
               const std::function<bool()>& give_up);

  std::mutex mutex_;  // guards the next three fields
  std::condition_variable_any wake_;
  std::optional<Request> wanted_;
  std::atomic<bool> has_changed_ = false;  // the low-priority decoding reads it without the lock

  // Used only by the thread.
  std::shared_ptr<const MediaInfo> video_;
  std::unique_ptr<FrameReader> reader_;
  std::optional<FrameNumber> delivered_;

  std::jthread thread_;
};

}  // namespace blitlens::ui
