#include "core/playback/playback.hpp"

#include <algorithm>
#include <utility>

#include "core/source/live/live_source.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How long a seek may run before a newer seek interrupts it. If every new seek interrupted at
/// once, dragging the slider would show nothing until the drag stopped.
constexpr Duration seek_timeout = 150ms;
/// How often to poll for timings that the GPU has not delivered yet.
constexpr Duration collect_interval = 4ms;
constexpr Duration probe_interval = 100ms;  // between pixel probe readings while playing
/// How often to look whether the window has drawn a frame, while playback warms up.
constexpr Duration draw_poll_interval = 1ms;
/// How long the sound plays on when the next frame has not been decoded in time.
constexpr Duration longest_sound_alone = 150ms;

}  // namespace

Playback::Playback(Pipeline& pipeline, Hooks hooks)
    : pipeline_(&pipeline),
      hooks_(std::move(hooks)),
      current_(pipeline),
      policy_(pipeline, current_, hooks_.notify) {}

void Playback::limit_cache(CacheSize bytes) {
  cache_bytes_ = bytes;
  if (file_.source) {
    file_.source->limit_cache(bytes);
  }
}

void Playback::set_playing(bool playing) {
  if (opening_) {
    opening_->request.paused = !playing;
  }
  if (file_.source && playing != status_.is_playing) {
    status_.is_playing = playing;
    file_.steps_back = pacer_.pace().is_backward;
    current_.select_field(false);  // a paused frame is the same picture however it was reached
    restart_pacer();
  }
}

void Playback::toggle_playing() {
  set_playing(opening_ ? opening_->request.paused : !status_.is_playing);
}

void Playback::set_speed(double speed) {
  pacer_.set_pace({speed == Pace::unpaced ? speed : std::clamp(speed, Pace::slowest, Pace::fastest),
                   pacer_.pace().is_backward});
  restart_pacer();
}

void Playback::set_backward(bool backward) {
  pacer_.set_pace({pacer_.pace().speed, backward && file_.live.source == nullptr});
  restart_pacer();
}

void Playback::set_loop(std::optional<FrameRange> loop) {
  status_.loop = file_.live.source == nullptr ? loop : std::nullopt;
}

void Playback::loop_from_here() {
  const bool keeps_end = status_.loop && status_.loop->last > position();
  set_loop(FrameRange{position(), keeps_end ? status_.loop->last : beyond_any_end});
}

void Playback::loop_to_here() {
  const bool keeps_start = status_.loop && status_.loop->first < position();
  set_loop(FrameRange{keeps_start ? status_.loop->first : 0, position()});
}

void Playback::seek(FrameNumber number) {
  const auto& index = status_.source.index;
  const FrameNumber last = index ? std::max<FrameNumber>(index->count() - 1, 0) : beyond_any_end;
  FrameNumber target = std::clamp<FrameNumber>(number, 0, last);
  if (opening_ && opening_->is_resumed && opening_->live.source != nullptr) {
    opening_.reset();  // the file was about to be followed from its end
  }
  if (opening_ && opening_->is_resumed) {
    opening_->seek_target = target;
  }
  if (is_following() && !opening_ && target < position() && !file_.source->has(target)) {
    stop_following(target);
    return;
  }
  if (is_real_time()) {
    set_playing(false);  // or the next frame would replace the one sought
  }
  if (file_.source) {
    target = file_.source->nearest_reachable(target);
  }
  file_.steps_back = false;
  if (file_.source && target != position()) {
    file_.seek = Seek{target, false, file_.seek ? file_.seek->started_at : std::nullopt};
  }
}

void Playback::step(int frames) {
  set_playing(false);
  seek(position() + frames);
  file_.steps_back = frames < 0;
}

Clock::time_point Playback::advance() {
  const bool has_new_settings = policy_.has_new_settings();
  if (opening_ || has_new_settings) {
    finish_kernels();  // closing a decoder or probing a strategy could block behind them
  }
  if (has_new_settings && policy_.apply_settings()) {
    resume_after_delay();
  }
  const bool is_new_file = adopt_opened_file();

  Clock::time_point next_work = never;
  if (file_.source) {
    set_order();
    if (is_new_file) {
      next_work = Clock::now();  // show the new file's first frame before taking another
    } else if (file_.seek) {
      next_work = advance_seek(*file_.seek);
    } else if (file_.live.source != nullptr &&
               (!current_.get() || (status_.is_playing && is_real_time()))) {
      next_work = advance_real_time();
    } else if (status_.is_playing) {
      next_work = advance_play();
    }
  }

  std::optional<bool> is_busy;
  while (!is_busy) {
    try {
      is_busy = render();
    } catch (const std::exception& error) {
      recover_from(error);
      next_work = Clock::now();
    }
  }
  if (file_.source) {
    poll_source_status();
  }
  if (*is_busy || policy_.is_compiling()) {
    next_work = std::min(next_work, Clock::now() + collect_interval);
  }
  return std::min(next_work, update_sound());
}

PlaybackStatus Playback::status() const {
  PlaybackStatus status = status_;
  status.frame = pipeline_->published();
  status.decoder = decoder_choice_;
  status.devices = pipeline_->backends().devices();
  status.pace = pacer_.pace();
  status.sound = sound_.status();
  status.reading = current_.reading();
  status.region = current_.region_reading();
  status.histogram = pipeline_->histogram();
  status.overlap = policy_.settings().overlap;
  status.is_opening = opening_.has_value();
  if (opening_ && opening_->live.source != nullptr && !opening_->is_resumed) {
    status.opening_live = opening_->source->source().live;
  }
  status.dropped += status.source.live ? status.source.live->dropped : 0;
  status.start_delay = file_.warm_up.waited();
  status.kernels = policy_.kernels();
  status.is_seeking = file_.seek.has_value();
  status.has_stuck_kernel = pipeline_->kernel_monitor().is_stuck();
  status.failures = policy_.failures();
  return status;
}

FrameNumber Playback::position() const {
  const std::optional<Frame>& current = current_.get();
  if (file_.seek) {
    return file_.seek->target;
  }
  if (opening_ && !file_.source) {
    return opening_->seek_target.value_or(opening_->request.frame);
  }
  if (!current && file_.live.source != nullptr) {
    return std::max<FrameNumber>(file_.live.source->position(), 0);
  }
  return current ? current->presentation.number : 0;
}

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

void Playback::set_order() {
  const auto [speed, is_backward] = pacer_.pace();
  PlaybackOrder order = status_.is_playing
                            ? PlaybackOrder{.is_backward = is_backward,
                                            .loop = status_.loop,
                                            .wants_max_throughput = is_backward || speed > 1}
                            : PlaybackOrder{.is_backward = file_.steps_back, .wraps = false};
  order.neighbours = policy_.settings().neighbours();
  if (file_.order != order) {
    file_.order = order;
    file_.source->set_order(order);
  }
  // When a temporal filter or the deinterlacer is first enabled, seek to fetch the neighbouring
  // frames. This is tried only once, because they may not be decodable.
  const bool needs_more = !file_.neighbours.covers(order.neighbours);
  file_.neighbours = order.neighbours;
  if (needs_more && lacks_neighbours() && !file_.seek) {
    file_.seek = Seek{position()};
  }
}

bool Playback::lacks_neighbours() const {
  const std::optional<Frame>& current = current_.get();
  return current && !current->has_neighbours(file_.neighbours);
}

Clock::time_point Playback::advance_seek(Seek& seek) {
  const auto now = Clock::now();
  if (!seek.is_sent && (!seek.started_at || now >= *seek.started_at + seek_timeout ||
                        file_.source->has(seek.target))) {
    file_.source->seek(seek.target);
    seek.is_sent = true;
    seek.started_at = now;
  }
  if (std::optional<Frame> frame = file_.source->take()) {
    seek.started_at.reset();
    file_.reached_by_playing = false;
    if (seek.is_sent || frame->presentation.number == seek.target) {
      file_.seek.reset();
    }
    show(std::move(*frame));
    restart_pacer();
    return now;
  }
  return seek.is_sent ? never : seek.started_at.value_or(now) + seek_timeout;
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
    const bool can_catch_up = !waits && file_.source->can_catch_up(pacer_.pace().speed);
    if (pacer_.pass(frame->presentation, now, can_catch_up) == Pacer::Decision::show) {
      if (waits) {
        file_.warm_up.note_frame(pacer_.last_due() - due);
      }
      frame->is_second_field =
          pacer_.pace().is_backward && policy_.settings().deinterlace == Deinterlace::field;
      show(std::move(*frame));
      file_.reached_by_playing = true;
      return Clock::now();
    }
    ++status_.dropped;
  }
  return file_.live.source != nullptr ? file_.live.source->end_of_wait() : never;
}

void Playback::show(Frame frame) {
  const std::optional<std::string> why = why_too_large(frame, status_.source.info->input);
  if (!why) {
    file_.had_nvdec = file_.had_nvdec || frame.memory() == Memory::cuda;
    current_.set(std::move(frame));
  } else if (file_.live.source == nullptr) {
    hooks_.notify(*why);
    status_.is_playing = false;
  } else if (!file_.has_shown_oversize) {  // a live source goes on, since a later frame may fit
    hooks_.notify(*why);
    file_.has_shown_oversize = true;
  }
}

bool Playback::render() {
  // Keep the old picture on screen until the seek delivers the frames needed to render the right
  // one.
  if (!file_.source || (file_.seek && (file_.seek->holds_picture || lacks_neighbours()))) {
    return pipeline_->collect();
  }
  // Wait for this frame only until the next is due. Starting the next frame then lets the two
  // overlap.
  const bool is_running = status_.is_playing && !file_.seek;
  const bool overlaps =
      is_running && file_.warm_up.has_started() && !is_warming_up() && !is_real_time();
  if (current_.render_by(overlaps ? next_picture_due() : never)) {
    resume_after_delay();
  }
  current_.update_reading(is_running ? probe_interval : Duration{});

  const std::int64_t newly_unshown =
      pipeline_->unshown() - std::exchange(unshown_, pipeline_->unshown());
  status_.dropped += status_.is_playing && is_window_visible_ ? newly_unshown : 0;
  return pipeline_->collect();
}

void Playback::recover_from(const std::exception& error) {
  // When two frames overlap, a failure can lose the previous frame too. Seek back to that frame.
  if (const std::optional<FrameNumber> lost = pipeline_->lost_frame();
      lost && *lost != position() && file_.reached_by_playing && status_.is_playing &&
      !file_.seek) {
    file_.seek = Seek{.target = *lost, .holds_picture = true};
  }
  if (const auto* timeout = dynamic_cast<const KernelTimeout*>(&error)) {
    recover_from_timeout(*timeout);
  } else if (const std::optional<std::string> why = policy_.recover_from(error)) {
    fall_back_to_software(*why);
  }
  resume_after_delay();
}

void Playback::finish_kernels() {
  try {
    pipeline_->wait_for_kernels();
  } catch (const KernelTimeout& timeout) {
    recover_from(timeout);
  }
}

}  // namespace blitlens
