#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "core/audio/audio_clock.hpp"
#include "core/audio/audio_device.hpp"
#include "core/media/index/frame_index.hpp"
#include "core/media/io/media_info.hpp"

namespace blitlens {

class LiveSound;

/// The times between which playback repeats, counted from the first frame.
struct TimeLoop {
  Duration start{};
  Duration end{};

  Duration length() const { return end - start; }
  bool operator==(const TimeLoop&) const = default;
};

/// Ties the file's time to the audio clock: the picture shows `time` when the clock says `at`.
struct SoundCue {
  Duration time{};
  Clock::time_point at;
  double speed = 1;
  std::optional<TimeLoop> loop;  ///< empty until the file's end is known
  SharedIndex index;             ///< may be incomplete or null
  /// The picture is shown as it arrives, so `at` jitters, and the picture cannot wait for the
  /// sound.
  bool is_real_time = false;

  /// The time that the picture would show at `clock` if it did not loop.
  Duration time_at(Clock::time_point clock) const {
    return time + std::chrono::round<Duration>((clock - at) * speed);
  }
};

/// A stretch of sound that plays without a break, from its cue on.
struct SoundRun {
  std::shared_ptr<const MediaInfo> file;
  int stream = 0;
  SoundCue cue;
  std::shared_ptr<const LiveSound> live;  ///< null for a file
};

/// The TrackId::rank of one of a source's audio streams.
int rank_of_track(const MediaInfo& info, int stream);

/// What the three threads of sound share. The player's thread says what to play, the feeder's
/// thread decodes it a little ahead, and the device's thread takes the samples that are due by the
/// audio clock. A sample that comes too late is dropped, so the clock never waits for the decoder.
class SoundQueue : Immovable {
 public:
  // Called by the player. None of these waits.

  Clock::time_point now() const;
  /// Replaces the run. With `holds_clock`, the clock stops at the cue until the run's first sample
  /// is heard, but only briefly.
  void start(SoundRun run, bool holds_clock);
  /// Changes the run's loop or index, without a break. The feeder must not have reached the end of
  /// either loop.
  void update(const SoundCue& cue);
  void stop();
  void set_gain(float gain);
  /// Whether the device is taking the run's samples.
  bool is_playing() const;
  /// The time since the audio device last asked for samples, while it is open or being opened.
  Duration device_silence() const;
  /// How long before its time on the audio clock a sample has to be queued.
  Duration lead() const;
  /// Why the device or the track does not play. Each is empty if there is no such problem.
  struct Problems {
    std::string device;
    std::string track;
  };
  Problems problems() const;
  void forget_track_problem();
  /// Ends `wait_for_work` for good.
  void close();

  // Called by the feeder.

  struct Work {
    std::optional<SoundRun> run;
    std::uint64_t serial = 0;  ///< changes whenever the samples have to start afresh
    bool needs_samples = false;
    bool can_play = false;  ///< false if there is no run, or its track has failed
    Clock::time_point now;
  };
  /// Blocks until the serial differs from `known`, or samples are needed, or the deadline. Empty
  /// once the queue is closed.
  std::optional<Work> wait_for_work(std::uint64_t known, Clock::time_point deadline);
  bool is_current(std::uint64_t serial) const;
  /// Queues samples that begin `position` samples after the run's cue, and follow on from the
  /// previous ones with that serial.
  void push(std::uint64_t serial, std::int64_t position, std::span<const float> samples);
  void expect_device();
  void attach_device(int rate, Duration latency);
  /// `problem` is empty if the device was closed because it was not needed.
  void detach_device(std::string problem);
  void fail_track(std::uint64_t serial, std::string problem);

  /// Called by the device; see AudioDevice::Fill.
  void fill(std::span<float> samples);

 private:
  // These are called with mutex_ held.
  void start_afresh();
  void release_clock();
  bool needs_samples() const;
  void copy_due_samples(std::span<float> samples, std::int64_t position);

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  AudioClock clock_;
  std::optional<SoundRun> run_;
  std::uint64_t serial_ = 0;
  bool is_clock_held_ = false;
  bool is_closed_ = false;
  Problems problems_;

  int rate_ = 0;  // 0 without a device
  Duration latency_{};
  Duration buffer_length_{};
  std::optional<Clock::time_point> device_seen_at_;  // by the wall clock

  std::deque<float> samples_;
  std::int64_t position_ = 0;  // of the first of them, from the run's cue
  bool has_played_ = false;    // some of the run's samples have gone to the device
  float gain_ = 1;
  float applied_gain_ = 0;  // glides to `gain_`, since a step would click
};

}  // namespace blitlens
