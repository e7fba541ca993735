#include "core/audio/sound_player.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/audio/live_sound.hpp"
#include "core/audio/sound_feeder.hpp"
#include "core/base/interrupt_scope.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

std::optional<int> default_track(const MediaInfo& file) {
  const auto merit = [](const AudioStreamInfo& stream) {
    return std::tuple(stream.goes_with_video, stream.sample_rate > 0, stream.is_default);
  };
  const auto best = std::ranges::max_element(file.audio_streams, {}, merit);
  const bool is_found = best != file.audio_streams.end() && best->goes_with_video;
  return is_found ? std::optional(best->index) : std::nullopt;
}

}  // namespace

SoundPlayer::~SoundPlayer() {
  queue_->close();
  stop_feeder_.request_stop();
  if (!feeder_.joinable()) {
    return;
  }
  if (feeder_end_.wait_for(1s) == std::future_status::ready) {
    feeder_.join();
  } else {
    feeder_.detach();
  }
}

void SoundPlayer::set_volume(double volume) {
  // The cube makes equal steps sound about equally large.
  queue_->set_gain(static_cast<float>(std::pow(std::clamp(volume, 0.0, 1.0), 3)));
}

void SoundPlayer::set_file(std::shared_ptr<const MediaInfo> file, bool keeps_track,
                           std::shared_ptr<const LiveSound> live) {
  const std::optional<int> before = stream_;
  stop();
  queue_->forget_track_problem();
  problems_.track.clear();
  // A new copy tells the feeder that the source is new, even if its description is not.
  file_ = live ? std::make_shared<MediaInfo>(*file) : std::move(file);
  live_ = std::move(live);
  stream_ = default_track(*file_);
  if (keeps_track && before) {
    choose_track(*before);
  }
}

void SoundPlayer::add_later_tracks(const SharedIndex& index) {
  if (!file_ || (live_ ? live_->track_count() : audio_streams_of(*file_, index).size()) <=
                    file_->audio_streams.size()) {
    return;
  }
  auto completed = std::make_shared<MediaInfo>(*file_);
  if (live_) {
    live_->add_later_tracks(completed->audio_streams);
  } else {
    completed->audio_streams = index->audio_streams;
  }
  file_ = std::move(completed);
  stream_ = stream_ ? stream_ : default_track(*file_);
}

void SoundPlayer::choose_track(int stream) {
  const auto is_it = [stream](const AudioStreamInfo& each) {
    return each.index == stream && each.goes_with_video;
  };
  if (stream != stream_ && file_ && std::ranges::any_of(file_->audio_streams, is_it)) {
    stop();
    queue_->forget_track_problem();
    problems_.track.clear();
    stream_ = stream;
  }
}

void SoundPlayer::follow(const std::optional<SoundCue>& cue) {
  const bool is_restart = std::exchange(is_restart_expected_, false);
  if (!cue || !stream_ || !open_device_ || cue->speed < slowest || cue->speed > fastest) {
    stop();
    return;
  }
  if (is_restart) {
    slipped_at_.reset();
  }
  if (cue->is_real_time && live_) {
    follow_real_time(*cue, is_restart);
  } else if (is_restart || !cue_) {
    start(*cue, is_restart);
  } else {
    keep_in_step(*cue_, *cue);
  }
  poll_problems();
}

SoundStatus SoundPlayer::status() const {
  const std::string& problem = problems_.track.empty() ? problems_.device : problems_.track;
  SoundStatus status{stream_, is_playing(), stream_ ? problem : "", {}, file_};
  if (!problems_.device.empty()) {
    status.notices.push_back(fmt::format("Playing without sound: {}.", problems_.device));
  }
  if (!problems_.track.empty()) {
    status.notices.push_back(fmt::format("{}: audio stream {} is not played: {}",
                                         file_->input.path.string(), stream_.value_or(0),
                                         problems_.track));
  }
  return status;
}

void SoundPlayer::start(SoundCue cue, bool holds_clock) {
  if (!feeder_.joinable()) {
    std::packaged_task<void()> task(
        [queue = queue_, open_device = open_device_, token = stop_feeder_.get_token()] {
          const InterruptScope scope(token);
          feed_sound(*queue, open_device);
        });
    feeder_end_ = task.get_future();
    feeder_ = std::thread(std::move(task));
  }
  queue_->start({file_, stream_.value_or(0), cue, live_}, holds_clock);
  cue_ = std::move(cue);
}

void SoundPlayer::stop() {
  if (cue_) {
    cue_.reset();
    queue_->stop();
  }
}

/// Checks that the run that is playing still passes through the picture's cue.
void SoundPlayer::keep_in_step(SoundCue& playing, const SoundCue& picture) {
  constexpr Duration tolerance = 8ms;
  if (playing.loop) {  // take the loops that the picture has completed off the run's time
    const Duration length = playing.loop->length();
    const Duration ahead = playing.time_at(picture.at) - picture.time;
    playing.time -= std::max<std::int64_t>((ahead + tolerance) / length, 0) * length;
  }
  // The feeder may already have passed the end of a loop that is this near.
  const auto is_end_near = [&](const std::optional<TimeLoop>& loop) {
    return loop && loop->end < picture.time_at(now() + 1s);
  };
  if (picture.loop != playing.loop && (is_end_near(picture.loop) || is_end_near(playing.loop))) {
    start(picture, false);
  } else if (abs(playing.time_at(picture.at) - picture.time) > tolerance ||
             picture.speed != playing.speed) {
    rejoin(picture);
  } else if (picture.loop != playing.loop || picture.index != playing.index) {
    playing.loop = picture.loop;
    playing.index = picture.index;
    queue_->update(playing);
  }
}

/// Plays the sound with the picture, or as little after it as the packets' arrival and the device
/// allow. Each move is a click, so the sound stays where it is while that is good enough.
void SoundPlayer::follow_real_time(const SoundCue& picture, bool is_restart) {
  constexpr Duration most_jitter = 500ms;
  constexpr int smoothing = 16;
  constexpr Duration margin = 25ms;
  // The ear forgives late sound more readily than early sound.
  constexpr Duration most_early = 40ms;
  constexpr Duration most_late = 80ms;

  const Duration error = picture.at - picture.time - picture_start_;
  if (is_restart || !cue_ || abs(error) > most_jitter) {
    picture_start_ += error;
  } else if (picture.time != picture_time_) {
    picture_start_ += error / smoothing;
  }
  picture_time_ = picture.time;

  const std::optional<Clock::time_point> arrival =
      live_->arrival_of_start(rank_of_track(*file_, stream_.value_or(0)));
  if (!arrival) {
    return;
  }
  const Clock::time_point earliest = *arrival + (now() - Clock::now()) + queue_->lead();
  const Clock::time_point wanted = std::max(picture_start_, earliest + margin);
  if (cue_ && cue_->is_real_time) {
    const Clock::time_point playing = cue_->at - cue_->time;
    if (playing >= std::max(earliest, wanted - most_early) && playing <= wanted + most_late) {
      return;
    }
  }
  const Clock::time_point at = now();
  start({.time = at - wanted, .at = at, .is_real_time = true}, false);
}

/// Moves the sound to a picture that has slipped. If that happens again and again, as when decoding
/// is too slow, the sound would stutter, so it waits until the picture has kept time for a second.
void SoundPlayer::rejoin(SoundCue cue) {
  constexpr Duration steady_time = 1s;
  const bool is_repeated = slipped_at_ && cue.at - *slipped_at_ < steady_time;
  slipped_at_ = cue.at;
  if (is_repeated) {
    cue.time = cue.time_at(cue.at + steady_time);
    cue.at += steady_time;
  }
  start(std::move(cue), false);
}

void SoundPlayer::poll_problems() {
  SoundQueue::Problems problems = queue_->problems();
  // A stall counts only if it lasts while this thread runs, unlike a suspend of the whole process.
  if (const auto wall = Clock::now(); queue_->device_silence() < 2s) {
    stall_seen_at_.reset();
  } else if (!stall_seen_at_) {
    stall_seen_at_ = wall;
  } else if (wall - *stall_seen_at_ > 1s && problems.device.empty()) {
    problems.device = "the audio device does not respond";
  }
  problems_ = std::move(problems);
}

}  // namespace blitlens
