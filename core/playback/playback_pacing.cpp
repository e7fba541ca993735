// The part of Playback that shows frames when they are due, and keeps the sound in step.

#include <cstdlib>
#include <utility>

#include "core/playback/playback.hpp"
#include "core/source/live/live_source.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How often to look whether the window has drawn a frame, while playback warms up.
constexpr Duration draw_poll_interval = 1ms;
/// Above real time, frames that are due within this time may be rendered as one batch. It is less
/// than a screen's refresh interval.
constexpr Duration batch_window = 4ms;
/// How long the sound plays on when the next frame has not been decoded in time.
constexpr Duration longest_sound_alone = 150ms;

}  // namespace

void Playback::restart_pacer() {
  if (const std::optional<Frame>& current = current_.get()) {
    pacer_.start(current->presentation, sound_.now());
    sound_.expect_restart();
  }
}

void Playback::resume_after_delay() {
  // Sound has played on meanwhile, and a few dropped frames disturb less than a repeat of it.
  if (!sound_.is_playing()) {
    restart_pacer();
  }
}

Clock::time_point Playback::wall_time_of(Clock::time_point due) const {
  return due == never ? never : Clock::now() + (due - sound_.now());
}

Clock::time_point Playback::update_sound() {
  sound_.add_later_tracks(status_.source.partial_index);
  if (!file_.source || !status_.is_playing || file_.seek || pacer_.pace().is_backward ||
      !(file_.warm_up.has_started() || is_real_time())) {
    sound_.follow(std::nullopt);
    return never;
  }
  SoundCue cue{.time = pacer_.last().time,
               .at = pacer_.last_due(),
               .speed = pacer_.pace().speed,
               .index = status_.source.partial_index};
  if (is_real_time()) {
    cue.speed = 1;
    cue.is_real_time = true;
    sound_.follow(cue);
    return never;
  }
  bool is_one_frame = false;
  if (const SharedIndex& index = status_.source.index; index && index->count() > 0) {
    const FrameRange frames = PlaybackOrder{.loop = status_.loop}.range(index->count());
    is_one_frame = frames.first >= frames.last;
    cue.loop = {index->time_of(frames.first), index->time_of(frames.last + 1)};
  }
  const Clock::time_point stall =
      file_.source->peek() ? never : pacer_.last_end() + longest_sound_alone;
  const bool is_running = !is_one_frame && sound_.now() < stall;
  sound_.follow(is_running ? std::optional(cue) : std::nullopt);
  return is_running ? wall_time_of(stall) : never;
}

std::optional<Clock::time_point> Playback::other_field_due() const {
  const std::optional<Frame>& current = current_.get();
  const bool is_waiting = policy_.settings().deinterlace == Deinterlace::field && current &&
                          current->is_second_field == pacer_.pace().is_backward;
  return is_waiting ? std::optional(pacer_.halfway()) : std::nullopt;
}

Clock::time_point Playback::next_picture_due() const {
  const std::optional<Presentation> next = file_.source->peek();
  return wall_time_of(other_field_due().value_or(next ? pacer_.due(*next) : never));
}

std::optional<Clock::time_point> Playback::wait_for_start() {
  if (file_.warm_up.has_started()) {
    return std::nullopt;
  }
  const bool is_still = file_.source->count() == 1;
  if (!is_still && !file_.source->peek()) {
    return file_.live.source != nullptr ? file_.live.source->end_of_wait() : never;
  }
  file_.warm_up.start_if_ready(is_still || !pipeline_->swapchain().has_new(), Clock::now());
  if (!file_.warm_up.has_started()) {
    return Clock::now() + draw_poll_interval;
  }
  restart_pacer();
  return std::nullopt;
}

bool Playback::is_warming_up() const {
  // As in `resume_after_delay`, sound that is playing is not interrupted.
  return file_.warm_up.is_on(Clock::now(), is_probing_) && !sound_.is_playing() &&
         pacer_.pace().speed <= 1 && !pacer_.pace().is_backward;
}

bool Playback::show_or_drop(Frame frame, Clock::time_point now, bool may_drop) {
  const bool can_catch_up = may_drop && file_.source->can_catch_up(pacer_.pace().speed);
  if (pacer_.pass(frame.presentation, now, can_catch_up) == Pacer::Decision::drop) {
    ++status_.dropped;
    return false;
  }
  frame.is_second_field =
      pacer_.pace().is_backward && policy_.settings().deinterlace == Deinterlace::field;
  show(std::move(frame));
  file_.reached_by_playing = true;
  return true;
}

bool Playback::render_current_frame(bool overlaps) {
  const auto has_next = [&] {
    if (!overlaps || !status_.is_playing || pacer_.pace().speed <= 1 || !file_.reached_by_playing ||
        policy_.settings().deinterlace == Deinterlace::field) {
      return false;
    }
    const std::optional<Presentation> next = file_.source->peek();
    return next && std::abs(next->number - position()) == 1 &&
           pacer_.due(*next) <= sound_.now() + batch_window;
  };
  const auto play_next = [&] {
    if (std::optional<Frame> frame = file_.source->take()) {
      show_or_drop(std::move(*frame), sound_.now(), true);
    }
  };
  // Wait for this frame only until the next is due. Starting the next frame then lets the two
  // overlap.
  return current_.render_by([&] { return overlaps ? next_picture_due() : never; }, has_next,
                            play_next);
}

Clock::time_point Playback::advance_play() {
  if (follow_if_growing()) {
    return never;
  }
  if (const std::optional<Clock::time_point> retry = wait_for_start()) {
    return *retry;
  }
  if (const std::optional<Clock::time_point> due = other_field_due()) {
    const auto now = sound_.now();
    if (now < *due) {
      return wall_time_of(*due);
    }
    const std::optional<Presentation> next = file_.source->peek();
    if (!next || now < pacer_.due(*next) || pacer_.pace().speed == Pace::unpaced) {
      current_.select_field(!pacer_.pace().is_backward);
      return Clock::now();
    }
  }
  while (const std::optional<Presentation> next = file_.source->peek()) {
    if (file_.live.source != nullptr && file_.live.source->follows_a_skip(next->number)) {
      Presentation last = pacer_.last();
      last.time = next->time - last.duration;  // so that the skipped time is not waited for
      pacer_.start(last, pacer_.last_due());
    }
    const auto now = sound_.now();
    const Clock::time_point due = pacer_.due(*next);
    if (now < due) {
      return wall_time_of(due);
    }
    const bool waits = is_warming_up();
    if (waits && is_window_visible_ && pipeline_->swapchain().has_new() &&
        now - due < WarmUp::longest_wait) {
      return Clock::now() + draw_poll_interval;  // the window has yet to draw the last frame
    }
    std::optional<Frame> frame = file_.source->take();
    if (!frame) {
      break;
    }
    if (show_or_drop(std::move(*frame), now, !waits)) {
      if (waits) {
        file_.warm_up.note_frame(pacer_.last_due() - due);
      }
      return Clock::now();
    }
  }
  return file_.live.source != nullptr ? file_.live.source->end_of_wait() : never;
}

}  // namespace blitlens
