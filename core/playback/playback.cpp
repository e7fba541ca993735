#include "core/playback/playback.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How long a seek may run before a newer seek interrupts it. If every new seek interrupted at
/// once, dragging the slider would show nothing until the drag stopped.
constexpr Duration seek_timeout = 150ms;
/// How often to poll for timings that the GPU has not delivered yet.
constexpr Duration collect_interval = 4ms;
constexpr Duration probe_interval = 100ms;  // between pixel probe readings while playing

/// Whether the frame is within GL's texture size limit. If not, notifies the user; changing the
/// strategy would not help.
bool fits_in_a_texture(const Frame& frame, const Input& input, const Playback::Hooks& hooks) {
  try {
    with_path_in_errors(input.path, [&] { gl::Texture::check_fits(frame.format().size); });
    return true;
  } catch (const Error& error) {
    hooks.notify(error.what());
    return false;
  }
}

}  // namespace

Playback::Playback(Pipeline& pipeline, Hooks hooks)
    : pipeline_(&pipeline),
      hooks_(std::move(hooks)),
      current_(pipeline),
      policy_(pipeline, current_, hooks_.notify) {}

void Playback::open(OpenRequest request) {
  nvdec_failure_.reset();
  policy_.retry_if_all_failed();
  begin_opening(std::move(request), false);
}

void Playback::choose_decoder(DecoderChoice choice) {
  if (decoder_choice_ != choice) {
    decoder_choice_ = choice;
    nvdec_failure_.reset();
    reopen();
  }
}

void Playback::choose_devices(const DeviceChoice& devices) {
  if (devices == pipeline_->backends().devices()) {
    return;
  }
  finish_kernels();
  if (pipeline_->kernel_monitor().is_stuck()) {
    hooks_.notify("The device cannot change until Blitlens is restarted.");
    return;
  }
  nvdec_failure_.reset();
  close_and_reopen([&] { policy_.move_to(devices); });  // NVDEC's frames are on the old device
}

void Playback::limit_cache(std::size_t bytes) {
  cache_bytes_ = bytes;
  if (file_.file_source) {
    file_.file_source->limit_cache(bytes);
  }
}

void Playback::set_playing(bool playing) {
  if (opening_) {
    opening_->request.paused = !playing;
  }
  if (file_.file_source && playing != status_.is_playing) {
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
  pacer_.set_pace({pacer_.pace().speed, backward});
  restart_pacer();
}

void Playback::set_loop(std::optional<FrameRange> loop) {
  status_.loop = loop;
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
  const FrameNumber target = std::clamp<FrameNumber>(number, 0, last);
  if (opening_ && opening_->is_resumed) {
    opening_->seek_target = target;
  }
  file_.steps_back = false;
  if (file_.file_source && target != position()) {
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
    restart_pacer();  // do not drop frames to make up for the time spent probing
  }
  const bool is_new_file = adopt_opened_file();

  Clock::time_point next_work = never;
  if (file_.file_source) {
    set_order();
    if (is_new_file) {
      next_work = Clock::now();  // show the new file's first frame before taking another
    } else if (file_.seek) {
      next_work = advance_seek(*file_.seek);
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
  if (file_.file_source) {
    poll_source_status();
  }
  if (*is_busy || policy_.is_compiling()) {
    next_work = std::min(next_work, Clock::now() + collect_interval);
  }
  return next_work;
}

PlaybackStatus Playback::status() const {
  PlaybackStatus status = status_;
  status.frame = pipeline_->published();
  status.decoder = decoder_choice_;
  status.devices = pipeline_->backends().devices();
  status.pace = pacer_.pace();
  status.reading = current_.reading();
  status.histogram = pipeline_->histogram();
  status.overlap = policy_.settings().overlap;
  status.is_opening = opening_.has_value();
  status.kernels = policy_.kernels();
  status.is_seeking = file_.seek.has_value();
  status.has_stuck_kernel = pipeline_->kernel_monitor().is_stuck();
  status.failures = policy_.failures();
  return status;
}

void Playback::begin_opening(OpenRequest request, bool is_resumed) {
  if (pipeline_->kernel_monitor().is_stuck()) {
    nvdec_failure_ = "a kernel that cannot be stopped occupies the device";
  }
  const bool is_software = nvdec_failure_ || decoder_choice_ == DecoderChoice::software;
  DecoderOptions decoder =
      pipeline_->decoder_options(is_software ? DecoderChoice::software : DecoderChoice::automatic);
  decoder.why_not_nvdec = nvdec_failure_.value_or(decoder.why_not_nvdec);
  const FileSource::Start start{
      .frame = std::clamp<FrameNumber>(request.frame, 0, beyond_any_end),
      .order = {.wraps = false, .neighbours = policy_.settings().neighbours()},
      .cache_bytes = cache_bytes_,
      .builds_index = true};
  auto file_source = std::make_unique<FileSource>(request.input, decoder, start, hooks_.wake);
  opening_ = {std::move(file_source), std::move(request), is_resumed, start.order.neighbours};
}

std::optional<Playback::Opening> Playback::opening_to_resume() const {
  if (opening_) {
    OpenRequest request = opening_->request;
    request.frame = opening_->seek_target.value_or(request.frame);
    return Opening{nullptr, request, opening_->is_resumed};
  }
  if (!file_.file_source) {
    return std::nullopt;
  }
  return Opening{nullptr, {status_.source.info->input, position(), !status_.is_playing}, true};
}

void Playback::reopen() {
  if (const std::optional<Opening> again = opening_to_resume()) {
    begin_opening(again->request, again->is_resumed);
  }
}

void Playback::close_and_reopen(const std::function<void()>& while_closed) {
  const std::optional<Opening> again = opening_to_resume();
  opening_.reset();
  file_ = {};
  while_closed();
  if (again) {
    begin_opening(again->request, again->is_resumed);
  }
}

bool Playback::adopt_opened_file() {
  if (!opening_) {
    return false;
  }
  std::optional<Frame> first = opening_->file_source->take();
  if (!first) {
    if (const std::optional<std::string> failure = opening_->file_source->take_failure()) {
      hooks_.notify(*failure);
      opening_.reset();
      status_.is_playing = status_.is_playing && file_.file_source;
    }
    return false;
  }
  Opening opened = std::move(*opening_);
  opening_.reset();
  if (!fits_in_a_texture(*first, opened.request.input, hooks_)) {
    return false;
  }

  // The user may have paused or seeked while the same video was being reopened.
  const std::optional<FrameNumber> moved_to =
      opened.is_resumed && opened.request.paused && file_.file_source ? position()
                                                                      : opened.seek_target;

  file_ = {std::move(opened.file_source), opened.neighbours};
  file_.had_nvdec = first->memory() == Memory::cuda;
  file_.file_source->limit_cache(cache_bytes_);
  status_.source = {file_.file_source->source().info};
  status_.is_playing = !opened.request.paused;
  status_.dropped = 0;
  if (!opened.is_resumed) {
    set_loop(std::nullopt);
    set_backward(false);
    if (const MediaInfo& info = *status_.source.info; !info.warning.empty()) {
      hooks_.notify(fmt::format("{}: {}", info.input.path.string(), info.warning));
    }
  }
  pipeline_->start_generation("file");
  current_.set(std::move(*first));
  restart_pacer();
  if (moved_to) {
    seek(*moved_to);
  }
  return true;
}

void Playback::poll_source_status() {
  SourceStatus source = file_.file_source->source();
  if ((decoder_choice_ == DecoderChoice::nvdec || status_.source.decoder.is_nvdec) &&
      !source.decoder.is_nvdec && source.decoder != status_.source.decoder) {
    hooks_.notify(fmt::format("Decoding in software: {}.", source.decoder.why_not_nvdec));
  }
  if (!source.parallel_failure.empty() &&
      source.parallel_failure != status_.source.parallel_failure) {
    hooks_.notify(fmt::format("Continuing with one decoder: {}.", source.parallel_failure));
  }
  if (const std::string damage = source.index ? describe(source.damage) : "";
      !damage.empty() && damage != file_.damage) {
    file_.damage = damage;
    hooks_.notify(fmt::format("{}: {}", source.info->input.path.string(), damage));
  }
  status_.source = std::move(source);

  if (const std::optional<std::string> failure = file_.file_source->take_failure()) {
    hooks_.notify(*failure);
    status_.is_playing = false;
    if (file_.seek && file_.seek->is_sent) {
      file_.seek.reset();
    }
    file_.order.reset();  // so that resuming playback retries the decoding
  }
}

FrameNumber Playback::position() const {
  const std::optional<Frame>& current = current_.get();
  if (file_.seek) {
    return file_.seek->target;
  }
  if (opening_ && !file_.file_source) {
    return opening_->seek_target.value_or(opening_->request.frame);
  }
  return current ? current->presentation.number : 0;
}

void Playback::restart_pacer() {
  if (const std::optional<Frame>& current = current_.get()) {
    pacer_.start(current->presentation, Clock::now());
  }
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
    file_.file_source->set_order(order);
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
                        file_.file_source->has(seek.target))) {
    file_.file_source->seek(seek.target);
    seek.is_sent = true;
    seek.started_at = now;
  }
  if (std::optional<Frame> frame = file_.file_source->take()) {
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
  const std::optional<Presentation> next = file_.file_source->peek();
  return other_field_due().value_or(next ? pacer_.due(*next) : never);
}

Clock::time_point Playback::advance_play() {
  if (const std::optional<Clock::time_point> due = other_field_due()) {
    const auto now = Clock::now();
    if (now < *due) {
      return *due;
    }
    const std::optional<Presentation> next = file_.file_source->peek();
    if (!next || now < pacer_.due(*next) || pacer_.pace().speed == Pace::unpaced) {
      current_.select_field(!pacer_.pace().is_backward);
      return now;
    }
  }
  while (const std::optional<Presentation> next = file_.file_source->peek()) {
    const auto now = Clock::now();
    if (const auto due = pacer_.due(*next); now < due) {
      return due;
    }
    std::optional<Frame> frame = file_.file_source->take();
    const bool can_catch_up = file_.file_source->can_catch_up(pacer_.pace().speed);
    if (frame && pacer_.pass(*next, now, can_catch_up) == Pacer::Decision::show) {
      frame->is_second_field =
          pacer_.pace().is_backward && policy_.settings().deinterlace == Deinterlace::field;
      show(std::move(*frame));
      file_.reached_by_playing = true;
      return now;
    }
    ++status_.dropped;
  }
  return never;
}

void Playback::show(Frame frame) {
  if (fits_in_a_texture(frame, status_.source.info->input, hooks_)) {
    current_.set(std::move(frame));
  } else {
    status_.is_playing = false;
  }
}

bool Playback::render() {
  // Keep the old picture on screen until the seek delivers the frames needed to render the right
  // one.
  if (!file_.file_source || (file_.seek && (file_.seek->holds_picture || lacks_neighbours()))) {
    return pipeline_->collect();
  }
  // Wait for this frame only until the next is due. Starting the next frame then lets the two
  // overlap.
  const bool is_running = status_.is_playing && !file_.seek;
  if (current_.render_by(is_running ? next_picture_due() : never)) {
    restart_pacer();  // do not drop frames to make up for the time spent registering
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
  restart_pacer();
}

void Playback::finish_kernels() {
  try {
    pipeline_->wait_for_kernels();
  } catch (const KernelTimeout& timeout) {
    recover_from(timeout);
  }
}

void Playback::recover_from_timeout(const KernelTimeout& timeout) {
  if (!pipeline_->kernel_monitor().is_stuck()) {
    policy_.disable_kernel(timeout);
    return;
  }
  // The decoders hold device memory, which cannot be freed while a kernel is stuck.
  const std::optional<Opening> again = opening_to_resume();
  pipeline_->defer_destruction(std::exchange(opening_, std::nullopt));
  pipeline_->defer_destruction(std::exchange(file_, {}));
  policy_.disable_kernel(timeout);
  if (again) {
    begin_opening(again->request, again->is_resumed);
  }
}

void Playback::fall_back_to_software(const std::string& why) {
  if (!file_.had_nvdec && !opening_) {
    return;
  }
  nvdec_failure_ = why;
  hooks_.notify(fmt::format("NVDEC failed: {}. Decoding in software instead.", why));
  close_and_reopen([this] { current_.release(); });
}

}  // namespace blitlens
