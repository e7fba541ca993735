#pragma once

#include <future>
#include <thread>

#include "core/audio/sound_queue.hpp"

namespace blitlens {

struct SoundStatus {
  std::optional<int> stream;  ///< the index of the chosen audio stream; empty if there is none
  bool is_playing = false;    ///< the device is taking its samples, though they may be muted
  std::string problem;        ///< why it cannot be played; usually empty
  /// One-line messages for the user. Each is listed for as long as its problem lasts.
  std::vector<std::string> notices;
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
  void set_file(std::shared_ptr<const MediaInfo> file, bool keeps_track);
  /// Adds the tracks that begin later in the file, as far as its index lists them. It may be null.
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
  void rejoin(SoundCue cue);
  void poll_problems();

  AudioDevice::Opener open_device_;
  std::shared_ptr<const MediaInfo> file_;
  std::optional<int> stream_;
  std::optional<SoundCue> cue_;  // of the run that is playing
  bool is_restart_expected_ = false;
  std::optional<Clock::time_point> slipped_at_;  // when the picture last left the sound behind

  SoundQueue::Problems problems_;
  std::optional<Clock::time_point> stall_seen_at_;

  // The feeder's thread shares the queue, because it is abandoned if the device hangs.
  std::shared_ptr<SoundQueue> queue_ = std::make_shared<SoundQueue>();
  std::thread feeder_;
  std::future<void> feeder_end_;
};

}  // namespace blitlens
