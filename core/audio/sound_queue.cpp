#include "core/audio/sound_queue.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How far ahead the feeder decodes, which covers its seek at the end of a loop.
constexpr Duration queued_sound = 500ms;
/// The longest that the picture waits for the first sample.
constexpr Duration longest_hold = 300ms;
/// About how long a frame takes from being due to being on the screen.
constexpr Duration picture_latency = 15ms;

}  // namespace

int rank_of_track(const MediaInfo& info, int stream) {
  const auto found = std::ranges::find(info.audio_streams, stream, &AudioStreamInfo::index);
  return static_cast<int>(found - info.audio_streams.begin());
}

Clock::time_point SoundQueue::now() const {
  const std::scoped_lock lock(mutex_);
  return clock_.at(Clock::now());
}

void SoundQueue::start(SoundRun run, bool holds_clock) {
  const std::scoped_lock lock(mutex_);
  const auto wall = Clock::now();
  const bool may_play = problems_.device.empty() && problems_.track.empty() &&
                        wall - device_seen_at_.value_or(wall) < longest_hold;
  if (holds_clock && may_play) {
    clock_.hold(run.cue.at, wall + longest_hold);
    is_clock_held_ = true;
  }
  run_ = std::move(run);
  start_afresh();
}

void SoundQueue::update(const SoundCue& cue) {
  const std::scoped_lock lock(mutex_);
  if (run_) {
    run_->cue = cue;
  }
}

void SoundQueue::stop() {
  const std::scoped_lock lock(mutex_);
  release_clock();
  run_.reset();
  start_afresh();
}

void SoundQueue::set_gain(float gain) {
  const std::scoped_lock lock(mutex_);
  gain_ = gain;
}

bool SoundQueue::is_playing() const {
  const std::scoped_lock lock(mutex_);
  return has_played_ && device_seen_at_ && Clock::now() - *device_seen_at_ < queued_sound;
}

Duration SoundQueue::device_silence() const {
  const std::scoped_lock lock(mutex_);
  return device_seen_at_ ? Clock::now() - *device_seen_at_ : Duration{};
}

Duration SoundQueue::lead() const {
  const std::scoped_lock lock(mutex_);
  return latency_ + buffer_length_ - picture_latency;
}

SoundQueue::Problems SoundQueue::problems() const {
  const std::scoped_lock lock(mutex_);
  return problems_;
}

void SoundQueue::forget_track_problem() {
  const std::scoped_lock lock(mutex_);
  problems_.track.clear();
}

void SoundQueue::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  run_.reset();
  start_afresh();
}

std::optional<SoundQueue::Work> SoundQueue::wait_for_work(std::uint64_t known,
                                                          Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  wake_.wait_until(lock, deadline,
                   [&] { return is_closed_ || serial_ != known || needs_samples(); });
  if (is_closed_) {
    return std::nullopt;
  }
  return Work{run_, serial_, needs_samples(), run_ && problems_.track.empty(),
              clock_.at(Clock::now())};
}

bool SoundQueue::is_current(std::uint64_t serial) const {
  const std::scoped_lock lock(mutex_);
  return serial == serial_;
}

void SoundQueue::push(std::uint64_t serial, std::int64_t position, std::span<const float> samples) {
  const std::scoped_lock lock(mutex_);
  if (serial == serial_) {
    position_ = samples_.empty() ? position : position_;
    samples_.insert(samples_.end(), samples.begin(), samples.end());
  }
}

void SoundQueue::expect_device() {
  const std::scoped_lock lock(mutex_);
  device_seen_at_ = Clock::now();
}

void SoundQueue::attach_device(int rate, Duration latency) {
  const std::scoped_lock lock(mutex_);
  rate_ = rate;
  latency_ = latency;
  problems_.device.clear();
  start_afresh();
}

void SoundQueue::detach_device(std::string problem) {
  const std::scoped_lock lock(mutex_);
  rate_ = 0;
  device_seen_at_.reset();
  has_played_ = false;
  problems_.device = std::move(problem);
  release_clock();
}

void SoundQueue::fail_track(std::uint64_t serial, std::string problem) {
  const std::scoped_lock lock(mutex_);
  if (serial == serial_) {
    problems_.track = std::move(problem);
    release_clock();
    start_afresh();
  }
}

void SoundQueue::fill(std::span<float> samples) {
  std::ranges::fill(samples, 0.0F);
  const auto wall = Clock::now();
  const std::scoped_lock lock(mutex_);
  if (rate_ == 0) {
    return;
  }
  device_seen_at_ = wall;
  const AVRational tick{1, rate_};
  buffer_length_ = from_ticks(std::ssize(samples) / playback_channels, tick);
  auto [start, jump] = clock_.advance(wall + latency_ - picture_latency, buffer_length_);
  if (!run_) {
    return;
  }
  const Clock::time_point cue = run_->cue.at;
  if (abs(jump) > 2 * queued_sound) {
    start_afresh();  // seeking is quicker than decoding all that the device has missed
  }
  if (is_clock_held_ && samples_.size() >= 2 * samples.size()) {
    const Duration early = std::max(cue - start, Duration{});
    clock_.shift(early);
    start += early;
    is_clock_held_ = false;
  }
  if (!is_clock_held_) {
    copy_due_samples(samples, to_ticks(start - cue, tick));
  }
  if (needs_samples()) {
    wake_.notify_all();
  }
}

void SoundQueue::start_afresh() {
  ++serial_;
  samples_.clear();
  has_played_ = false;
  applied_gain_ = 0;
  wake_.notify_all();
}

void SoundQueue::release_clock() {
  if (is_clock_held_) {
    const auto wall = Clock::now();
    clock_.hold(clock_.at(wall), wall);
    is_clock_held_ = false;
  }
}

bool SoundQueue::needs_samples() const {
  return run_ && rate_ > 0 && problems_.track.empty() &&
         run_->cue.at - clock_.at(Clock::now()) < queued_sound &&
         std::ssize(samples_) < to_ticks(queued_sound, {1, rate_}) * playback_channels;
}

/// Writes the samples that belong in a buffer that begins at `position`, and drops older ones.
void SoundQueue::copy_due_samples(std::span<float> samples, std::int64_t position) {
  const auto drop = [this](std::int64_t count) {
    samples_.erase(samples_.begin(), samples_.begin() + (count * playback_channels));
    position_ += count;
  };
  const auto queued = [this] { return std::ssize(samples_) / playback_channels; };
  // A difference of a sample or two comes from rounding, and must not click.
  const std::int64_t late = std::abs(position - position_) > 2 ? position - position_ : 0;
  drop(std::clamp<std::int64_t>(late, 0, queued()));

  const std::int64_t room = std::ssize(samples) / playback_channels;
  const std::int64_t first = std::clamp<std::int64_t>(-late, 0, room);
  const std::int64_t count = std::min(room - first, queued());
  const float glide = 200.0F / static_cast<float>(rate_);  // the whole range in 5 ms
  auto next = samples_.cbegin();
  for (std::int64_t i = first; i < first + count; ++i) {
    applied_gain_ = std::clamp(gain_, applied_gain_ - glide, applied_gain_ + glide);
    for (float& sample : samples.subspan(i * playback_channels, playback_channels)) {
      // A damaged packet can decode to any float, and must not be deafening.
      sample = std::isfinite(*next) ? std::clamp(*next, -1.0F, 1.0F) * applied_gain_ : 0;
      ++next;
    }
  }
  drop(count);
  has_played_ = has_played_ || count > 0;
}

}  // namespace blitlens
