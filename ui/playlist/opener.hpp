#pragma once

#include <cstdint>
#include <optional>

#include <QObject>

#include "ui/session/player_link.hpp"

namespace blitlens::ui {

/// Has the player open one input at a time, and reports the outcome. For a headerless file it first
/// asks the user for the format. A new request replaces the one before it, which then has no
/// outcome.
class Opener : public QObject {
  Q_OBJECT

 public:
  /// What the new video takes over from the one that is playing, if there is one. All but
  /// `nothing` keep the second video of a comparison.
  enum class Keep : std::uint8_t {
    nothing,
    pause,
    frame,  ///< also the pause, the loop and the direction
    time,   ///< also the pause and the direction
  };

  /// `window` is the parent of the dialog.
  Opener(PlayerLink& link, QWidget* window);

  void open(OpenRequest request, Keep keep);
  /// Stops waiting for the current request.
  void forget() { pending_.reset(); }
  bool is_busy() const { return pending_.has_value(); }
  /// Whether the current request is for a pipe, camera, URL or producer, which may never answer.
  bool is_connecting() const { return pending_ && pending_->may_wait; }
  /// Ends the attempt to connect, and emits `cancelled`.
  void stop_connecting();

 signals:
  void opened(const blitlens::Input& input);
  void failed(const blitlens::Input& input, const QString& why);
  /// The player has opened a request that was replaced or forgotten too late to stop it.
  void opened_anyway(const blitlens::Input& input);
  /// `is_connecting` has become true.
  void connecting(const blitlens::Input& input);
  /// The user has closed the dialog for a raw format, or has stopped an attempt to connect.
  void cancelled();

 private:
  struct Pending {
    std::uint64_t id = 0;
    Keep keep = Keep::nothing;
    bool may_wait = false;
  };

  bool is_pending(std::uint64_t id) const { return pending_ && pending_->id == id; }
  void ask_for_raw_format(const OpenRequest& request, Keep keep);
  void post(const OpenRequest& request, Keep keep);
  void on_status(const PlaybackStatus& status);
  void stay_on_the_same_image(const Input& reloaded);

  PlayerLink* link_;
  QWidget* window_;
  std::uint64_t last_id_ = 0;
  std::optional<Pending> pending_;
  std::shared_ptr<const MediaInfo> source_;  // the open video
  FrameNumber number_ = 0;                   // of its frame on screen
};

}  // namespace blitlens::ui
