#include "core/playback/playback.hpp"

#include <algorithm>
#include <utility>

#include "core/image/frame_pictures.hpp"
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
  pacer_.set_pace({pacer_.pace().speed, backward && can_play_in_any_order()});
  restart_pacer();
}

void Playback::set_loop(std::optional<FrameRange> loop) {
  status_.loop = can_play_in_any_order() ? loop : std::nullopt;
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
  if (opening_ && opening_->follows_a_file()) {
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
    follow_batches();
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
    poll_second_video();
    if (file_.seek && !file_.seek->is_sent && !file_.seek->started_at) {
      next_work = Clock::now();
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
  status.analyses = pipeline_->analysis_results();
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
  const auto lacks = [this](const Frame& frame) { return !frame.has_neighbours(file_.neighbours); };
  return current && (lacks(*current) ||
                     (current->is_paired && current->reference && lacks(*current->reference)));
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

void Playback::show(Frame frame) {
  const std::optional<std::string> why = why_too_large(frame, status_.source.info->input);
  if (!why) {
    file_.had_nvdec = file_.had_nvdec || holds_cuda_memory(frame);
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
  const bool is_running = status_.is_playing && !file_.seek;
  const bool overlaps =
      is_running && file_.warm_up.has_started() && !is_warming_up() && !is_real_time();
  if (render_current_frame(overlaps)) {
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
