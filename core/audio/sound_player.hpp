#pragma once

#include <future>
#include <stop_token>
#include <thread>

#include "core/audio/sound_queue.hpp"

namespace blitlens {

struct SoundStatus {
  std::optional<int> stream;  ///< the index of the chosen audio stream; empty if there is none
  bool is_playing = false;    ///< the device is taking its samples, though they may be muted
  std::string problem;        ///< why it cannot be played; usually empty
  /// One-line messages for the user. Each is listed for as long as its problem lasts.
  std::vector<std::string> notices;
  /// The source's description, with the tracks that began later. Null until a source is open.
  std::shared_ptr<const MediaInfo> file;
};

/// Plays the sound that goes with the picture, and provides the clock that the picture follows. No
/// call waits for the decoder or the device. For one thread.
class SoundPlayer : Immovable {
 public:
  /// The speeds at which there is sound.
  static constexpr double slowest = 0.5;
  static constexpr double fastest = 2;

  SoundPlayer() = default;
  /// Waits at most a second for a device that hangs.
  ~SoundPlayer();

  /// Turns sound on. The device is opened only once there is something to play.
  void use_device(AudioDevice::Opener open_device) { open_device_ = std::move(open_device); }
  /// From 0 to 1, on a scale of loudness.
  void set_volume(double volume);
  /// Chooses the file's default track, or with `keeps_track` the same stream as before, if any.
  /// A live source's sound comes from `live`.
  void set_file(std::shared_ptr<const MediaInfo> file, bool keeps_track,
                std::shared_ptr<const LiveSound> live = nullptr);
  /// Adds the tracks that begin later: those that a file's index lists, which may be null, or those
  /// that a live source has sent.
  void add_later_tracks(const SharedIndex& index);
  /// Ignored unless `stream` is the index of an audio stream that goes with the video.
  void choose_track(int stream);

  /// The audio clock. It runs at the wall clock's rate while no device is playing.
  Clock::time_point now() const { return queue_->now(); }
  /// Says that the picture has been restarted, so that it can wait for the sound to begin.
  void expect_restart() { is_restart_expected_ = true; }
  /// Tells the sound where the picture is. If the sound is elsewhere, it moves there. An empty cue
  /// means that the picture is not running forwards, and stops the sound.
  void follow(const std::optional<SoundCue>& cue);

  bool is_playing() const { return cue_ && queue_->is_playing(); }
  SoundStatus status() const;

 private:
  void start(SoundCue cue, bool holds_clock);
  void stop();
  void keep_in_step(SoundCue& playing, const SoundCue& picture);
  void follow_real_time(const SoundCue& picture, bool is_restart);
  void rejoin(SoundCue cue);
  void poll_problems();

  AudioDevice::Opener open_device_;
  std::shared_ptr<const MediaInfo> file_;
  std::shared_ptr<const LiveSound> live_;
  std::optional<int> stream_;
  std::optional<SoundCue> cue_;  // of the run that is playing
  bool is_restart_expected_ = false;
  std::optional<Clock::time_point> slipped_at_;  // when the picture last left the sound behind
  // For a real-time source: the latest frame's time, and the smoothed clock time of its time 0.
  Duration picture_time_{};
  Clock::time_point picture_start_;

  SoundQueue::Problems problems_;
  std::optional<Clock::time_point> stall_seen_at_;

  // The feeder's thread shares the queue, because it is abandoned if the device hangs.
  std::shared_ptr<SoundQueue> queue_ = std::make_shared<SoundQueue>();
  std::stop_source stop_feeder_;
  std::thread feeder_;
  std::future<void> feeder_end_;
};

}  // namespace blitlens
