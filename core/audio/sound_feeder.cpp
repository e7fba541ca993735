#include "core/audio/sound_feeder.hpp"

#include <algorithm>

#include "core/audio/live_sound_reader.hpp"
#include "core/audio/sound_reader.hpp"
#include "core/audio/tempo_filter.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr auto device_gone = "the audio device has been disconnected";

class SoundFeeder : Immovable {
 public:
  SoundFeeder(SoundQueue& queue, const AudioDevice::Opener& open_device)
      : queue_(&queue), open_device_(&open_device) {}

  void run() {
    constexpr Duration device_check_interval = 250ms;
    auto deadline = Clock::now();
    while (const std::optional<SoundQueue::Work> work = queue_->wait_for_work(serial_, deadline)) {
      const bool is_new_run = work->serial != serial_;
      serial_ = work->serial;
      tend_device(work->can_play, is_new_run);
      if (work->run && work->needs_samples && device_ && queue_->is_current(serial_)) {
        feed_or_fail(*work->run, work->now);
      }
      deadline = device_ || work->can_play ? Clock::now() + device_check_interval : never;
    }
  }

 private:
  /// Opens the device when it is needed. One that has gone is looked for again and again, and one
  /// that was never there whenever playback starts. An idle device is closed, since it would keep
  /// its thread and the sound card awake.
  void tend_device(bool is_needed, bool is_new_run) {
    constexpr Duration longest_idle = 10s;
    constexpr Duration retry_interval = 1s;
    const auto now = Clock::now();
    const bool may_open = is_needed && now >= retry_at_;
    const bool is_gone = device_ && !device_->is_connected();
    needed_at_ = is_needed ? now : needed_at_;
    if (is_gone || (device_ && now - needed_at_ > longest_idle)) {
      close_device(is_gone && !may_open && is_needed ? device_gone : "");
    }
    if (device_ || !may_open || !(is_new_run || had_device_)) {
      return;
    }
    retry_at_ = now + retry_interval;
    queue_->expect_device();
    try {
      device_ = (*open_device_)(std::bind_front(&SoundQueue::fill, queue_));
      queue_->attach_device(device_->rate(), device_->latency());
      had_device_ = true;
    } catch (const std::exception& error) {
      queue_->detach_device(had_device_ ? device_gone : error.what());
    }
  }

  void close_device(const std::string& problem) {
    queue_->detach_device(problem);
    reader_.reset();
    device_.reset();
  }

  void feed_or_fail(const SoundRun& run, Clock::time_point now) {
    try {
      if (fed_serial_ != serial_ || !reader_) {
        begin(run, now);
      }
      feed(run.cue, now);
    } catch (const std::exception& error) {
      reader_.reset();
      queue_->fail_track(serial_, error.what());
    }
  }

  /// Seeks to the part of the run that is due now, or to its start if that is still to come.
  void begin(const SoundRun& run, Clock::time_point now) {
    const int rate = device_->rate();
    if (!reader_ || file_ != run.file || stream_ != run.stream) {
      file_ = run.file;
      stream_ = run.stream;
      reader_ = open_reader(run, rate);
    }
    const Clock::time_point first = std::max(now, run.cue.at);
    position_ = to_ticks(first - run.cue.at, {1, rate});
    seek(run.cue.time_at(first), run.cue);
    tempo_.reset();
    if (run.cue.speed != 1) {
      tempo_ = std::make_unique<TempoFilter>(rate, run.cue.speed);
    }
    fed_serial_ = serial_;
  }

  std::unique_ptr<TrackReader> open_reader(const SoundRun& run, int rate) {
    if (run.live) {
      return std::make_unique<LiveSoundReader>(run.live, rank_of_track(*run.file, run.stream),
                                               rate);
    }
    return std::make_unique<SoundReader>(*run.file, run.stream, rate,
                                         [this] { return !queue_->is_current(serial_); });
  }

  void seek(Duration time, const SoundCue& cue) {
    const std::optional<TimeLoop>& loop = cue.loop;
    sought_ =
        loop && time >= loop->end ? loop->start + ((time - loop->end) % loop->length()) : time;
    read_ = 0;
    reader_->seek(sought_, cue.index);
  }

  void feed(const SoundCue& cue, Clock::time_point now) {
    constexpr std::int64_t block = 2048;
    const AVRational tick{1, device_->rate()};
    const auto left_in_loop = [&] {
      return cue.loop ? to_ticks(cue.loop->end - sought_, tick) - read_ : block;
    };
    if (cue.loop && left_in_loop() <= 0) {
      // A loop is rarely a whole number of samples long. Carrying the rest over prevents a drift.
      const Duration beyond = sought_ + from_ticks(read_, tick) - cue.loop->end;
      seek(cue.loop->start + beyond, cue);
    }
    const std::int64_t count =
        reader_->available(std::clamp<std::int64_t>(left_in_loop(), 1, block), cue.time_at(now));
    if (count == 0) {
      return;
    }
    std::vector<float> samples(count * playback_channels);
    reader_->read(samples);
    read_ += count;
    if (tempo_) {
      samples = tempo_->process(samples);
    }
    queue_->push(serial_, position_, samples);
    position_ += std::ssize(samples) / playback_channels;
  }

  SoundQueue* queue_;
  const AudioDevice::Opener* open_device_;
  std::unique_ptr<AudioDevice> device_;
  bool had_device_ = false;
  Clock::time_point needed_at_;
  Clock::time_point retry_at_;

  std::uint64_t serial_ = 0;
  std::uint64_t fed_serial_ = 0;
  std::shared_ptr<const MediaInfo> file_;
  int stream_ = 0;
  std::unique_ptr<TrackReader> reader_;
  std::unique_ptr<TempoFilter> tempo_;
  Duration sought_{};          // the reader's last seek
  std::int64_t read_ = 0;      // the samples read since then
  std::int64_t position_ = 0;  // of the next sample for the queue, from the run's cue
};

}  // namespace

void feed_sound(SoundQueue& queue, const AudioDevice::Opener& open_device) {
  SoundFeeder(queue, open_device).run();
}

}  // namespace blitlens
