#pragma once

#include <memory>
#include <optional>

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include "core/compare/comparison_job.hpp"
#include "ui/compare/scores.hpp"
#include "ui/controls/actions.hpp"
#include "ui/session/player_link.hpp"

namespace blitlens::ui {

class Playlist;

/// Compares the open video, A, with a second, B. It measures whichever pair the player has open,
/// keeps the player and the measurements at the same offset, and handles the actions for the second
/// video, the offset and the worst frames.
class Comparer : public QObject {
  Q_OBJECT

 public:
  Comparer(const Actions& actions, PlayerLink& link, Playlist& playlist, QWidget* window);

  /// Makes this file or URL the second video. For a headerless file it first asks for the format.
  void compare_with(const std::filesystem::path& b);
  /// Opens `a`, and compares it with `b` once it is on screen.
  void open_pair(const std::filesystem::path& a, const std::filesystem::path& b);
  /// Whenever `b` is the second video, starts at this offset and does not look for one.
  void presume_offset(const Input& b, FrameNumber offset);
  /// Empty to find the offset from the pictures.
  void choose_offset(std::optional<FrameNumber> offset);
  void set_colour(const ColourOverride& colour);
  /// Pauses the measuring for as long as `other_work` exists.
  void pause_for(QObject& other_work);
  /// Pauses playback on a frame of A.
  void go_to(FrameNumber number);

  bool is_comparing() const { return pair_.has_value(); }
  /// Whether the user's last request was to swap the videos.
  bool is_swapping() const { return is_swapping_; }
  FrameNumber offset() const { return offset_; }
  bool is_offset_chosen() const { return chosen_offset_.has_value(); }
  Metric metric() const;
  /// Null unless there is a second video. Valid until the next `measured`.
  const ComparisonResult* result() const { return result_; }
  const Scores& scores() const { return scores_; }

 signals:
  /// A and B have changed places.
  void swapped();
  /// The result, the offset or the metric may have changed.
  void measured();
  void message(const QString& text);

 private:
  struct Pair {
    Input a;
    Input b;
  };

  void connect_actions();
  void enable_actions();
  void follow(const PlaybackStatus& status);
  void begin_pair(const Pair& pair, FrameNumber player_offset);
  void swap_videos();
  void restart_job();
  void set_pace();
  void poll();
  void use_offset(FrameNumber offset);
  void step_through_worst(int direction);

  const Actions* actions_;
  PlayerLink* link_;
  Playlist* playlist_;
  QWidget* window_;

  std::optional<Pair> pair_;
  std::optional<std::filesystem::path> awaited_b_;  // of `open_pair`, until its A is on screen
  std::optional<SecondVideo> presumed_;
  std::optional<FrameNumber> chosen_offset_;
  FrameNumber offset_ = 0;  // the player's
  ColourOverride colour_;
  bool is_swapping_ = false;
  bool is_playing_ = false;
  int pauses_ = 0;

  QThreadPool retired_jobs_;  // destroys jobs, which wait for their threads
  std::shared_ptr<ComparisonJob> job_;
  const ComparisonResult* result_ = nullptr;  // owned by `job_`
  Scores scores_;
  std::optional<ScoredFrame> visited_;  // where the keys for the worst frames last went
  QTimer poll_timer_;
};

}  // namespace blitlens::ui
