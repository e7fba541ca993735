#include "core/pipeline/playback.hpp"

#include <algorithm>
#include <utility>

#include "core/base/naming_file.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How long a seek may work before a newer one interrupts it. With no patience at all, a dragged
/// slider would show nothing until it stopped.
constexpr Duration seek_patience = 150ms;

/// How soon to look again for timings that the GPU has not delivered yet.
constexpr Duration collect_interval = 4ms;

/// Far beyond any file, yet safe to add to.
constexpr FrameNumber beyond_any_end = FrameNumber{1} << 48;

/// Tells the user if not. No other strategy would mend that.
bool fits_in_a_texture(const Frame& frame, const std::filesystem::path& file,
                       const Playback::Hooks& hooks) {
  try {
    naming_file(file, [&] { gl::Texture::check_fits(frame.format().size); });
    return true;
  } catch (const Error& error) {
    hooks.notify(error.what());
    return false;
  }
}

}  // namespace

Playback::Playback(Pipeline& pipeline, Hooks hooks)
    : pipeline_(&pipeline), hooks_(std::move(hooks)) {}

void Playback::open(OpenRequest request) {
  const DecoderChoice lenient = decoder_choice_ == DecoderChoice::software
                                    ? DecoderChoice::software
                                    : DecoderChoice::automatic;
  DecoderOptions decoder =
      pipeline_->decoder_options(nvdec_failure_ ? DecoderChoice::software : lenient);
  decoder.why_not_nvdec = nvdec_failure_.value_or(decoder.why_not_nvdec);
  auto feed = std::make_unique<Feed>(request.path, std::move(decoder),
                                     std::clamp<FrameNumber>(request.frame, 0, beyond_any_end),
                                     hooks_.wake);
  opening_ = {std::move(feed), std::move(request)};
}

void Playback::choose_decoder(DecoderChoice choice) {
  if (std::exchange(decoder_choice_, choice) != choice) {
    nvdec_failure_.reset();
    reopen();
  }
}

void Playback::choose_devices(const DeviceChoice& devices) {
  if (devices == pipeline_->backends().devices()) {
    return;
  }
  const std::optional<OpenRequest> request = request_to_resume();
  // Their NVDEC frames lie on the device that is being left. The texture stays on screen.
  opening_.reset();
  feed_.reset();
  seek_.reset();
  current_.reset();
  pipeline_->move_to(devices);
  status_.failures.clear();
  refused_ = nullptr;
  nvdec_failure_.reset();
  settings_changed_ = true;
  if (request) {
    open(*request);
  }
}

std::optional<OpenRequest> Playback::request_to_resume() const {
  if (opening_) {
    return opening_->request;
  }
  if (!current_) {
    return std::nullopt;
  }
  return OpenRequest{status_.source.info->path,
                     seek_ ? seek_->target : current_->presentation.number, !status_.is_playing};
}

void Playback::reopen() {
  if (const std::optional<OpenRequest> request = request_to_resume()) {
    open(*request);
  }
}

void Playback::configure(Settings settings) {
  settings_changed_ = settings_changed_ || settings != settings_;
  settings_ = std::move(settings);
}

void Playback::set_playing(bool playing) {
  if (opening_) {
    opening_->request.paused = !playing;
  }
  if (current_ && playing != status_.is_playing) {
    status_.is_playing = playing;
    pacer_.start(current_->presentation, Clock::now());
    if (playing && feed_has_failed_ && !seek_) {
      seek_ = Seek{current_->presentation.number + 1};
    }
  }
}

void Playback::toggle_playing() {
  set_playing(!status_.is_playing);
}

void Playback::seek(FrameNumber number) {
  if (!current_) {
    return;
  }
  const auto& index = status_.source.index;
  const FrameNumber last = index ? std::max<FrameNumber>(index->count() - 1, 0) : beyond_any_end;
  const FrameNumber target = std::clamp<FrameNumber>(number, 0, last);
  if (seek_) {
    seek_->is_sent = seek_->is_sent && seek_->target == target;
    seek_->target = target;
  } else if (target != current_->presentation.number) {
    seek_ = Seek{target};
  }
}

void Playback::step(int frames) {
  set_playing(false);
  if (current_) {
    seek((seek_ ? seek_->target : current_->presentation.number) + frames);
  }
}

Clock::time_point Playback::advance() {
  if (std::exchange(settings_changed_, false)) {
    apply_settings();
  }
  adopt_opened_file();

  Clock::time_point next_work = never;
  if (feed_) {
    follow_source();
    if (seek_) {
      next_work = advance_seek(*seek_);
    } else if (status_.is_playing) {
      next_work = advance_play();
    }
    render_current();
  }
  if (pipeline_->collect()) {
    next_work = std::min(next_work, Clock::now() + collect_interval);
  }
  return next_work;
}

PlaybackStatus Playback::status() const {
  PlaybackStatus status = status_;
  status.decoder = decoder_choice_;
  status.devices = pipeline_->backends().devices();
  status.overlap = settings_.overlap;
  status.is_opening = opening_.has_value();
  status.is_seeking = seek_.has_value();
  return status;
}

void Playback::apply_settings() {
  const Strategy* before = pipeline_->strategy();
  try {
    pipeline_->configure(settings_);
    refused_ = nullptr;
  } catch (const Unavailable& refused) {
    configure_auto();
    if (std::exchange(refused_, settings_.strategy) != settings_.strategy) {
      hooks_.notify(
          fmt::format("{}. Using {} instead.", refused.what(), pipeline_->strategy()->id));
    }
  }
  current_is_drawn_ = false;
  if (current_ && pipeline_->strategy() != before) {
    pacer_.start(current_->presentation, Clock::now());  // time spent probing is not made up for
  }
}

void Playback::configure_auto() {
  Settings automatic = settings_;
  automatic.strategy = nullptr;
  pipeline_->configure(automatic);
}

void Playback::adopt_opened_file() {
  if (!opening_) {
    return;
  }
  std::optional<Frame> first = opening_->feed->take();
  if (!first) {
    if (const std::optional<std::string> failure = opening_->feed->take_failure()) {
      hooks_.notify(*failure);
      opening_.reset();
      status_.is_playing = status_.is_playing && feed_;
    }
    return;
  }
  if (!fits_in_a_texture(*first, opening_->request.path, hooks_)) {
    opening_.reset();
    return;
  }
  feed_ = std::move(opening_->feed);
  feed_has_failed_ = false;
  status_.is_playing = !opening_->request.paused;
  status_.dropped = 0;
  pipeline_->restart_figures("file");
  status_.source = {};
  opening_.reset();
  seek_.reset();
  jump_to(std::move(*first));
}

void Playback::follow_source() {
  Source source = feed_->source();
  if (decoder_choice_ == DecoderChoice::nvdec && !source.decoder.is_nvdec &&
      source.decoder != status_.source.decoder) {
    hooks_.notify(fmt::format("Decoding in software: {}.", source.decoder.why_not_nvdec));
  }
  status_.source = std::move(source);
  if (const std::optional<std::string> failure = feed_->take_failure()) {
    hooks_.notify(*failure);
    status_.is_playing = false;
    seek_.reset();
    feed_has_failed_ = true;
  }
}

Clock::time_point Playback::advance_seek(Seek& seek) {
  const auto now = Clock::now();
  if (!seek.is_sent && (!seek.under_way_since || now >= *seek.under_way_since + seek_patience)) {
    feed_->seek(seek.target);
    feed_has_failed_ = false;
    seek.is_sent = true;
    seek.under_way_since = now;
  }
  if (std::optional<Frame> frame = feed_->take()) {
    const bool has_arrived = seek.is_sent || frame->presentation.number == seek.target;
    jump_to(std::move(*frame));
    seek.under_way_since.reset();
    if (has_arrived) {
      seek_.reset();
    }
    return now;
  }
  return seek.is_sent ? never : seek.under_way_since.value_or(now) + seek_patience;
}

Clock::time_point Playback::advance_play() {
  while (const std::optional<Presentation> next = feed_->peek()) {
    const auto now = Clock::now();
    if (const auto due = pacer_.due(*next); now < due) {
      return due;
    }
    std::optional<Frame> frame = feed_->take();
    if (pacer_.pass(*next, now, feed_->can_catch_up()) == Pacer::Verdict::show) {
      current_ = std::move(frame);
      current_is_drawn_ = false;
      return now;
    }
    ++status_.dropped;
  }
  return never;
}

void Playback::jump_to(Frame frame) {
  pacer_.start(frame.presentation, Clock::now());
  current_ = std::move(frame);
  current_is_drawn_ = false;
}

void Playback::render_current() {
  while (current_) {
    try {
      if (!std::exchange(current_is_drawn_, true)) {
        submit(*current_);
      }
      // Once the next frame is due, it is better started than kept waiting: the two then overlap.
      const std::optional<Presentation> next =
          status_.is_playing && !seek_ ? feed_->peek() : std::nullopt;
      pipeline_->publish_by(next ? pacer_.due(*next) : never);
    } catch (const Error& error) {
      recover(*current_, error);
    }
    if (current_is_drawn_) {
      break;
    }
  }
  const std::int64_t newly_unshown =
      pipeline_->unshown() - std::exchange(unshown_, pipeline_->unshown());
  status_.dropped += status_.is_playing && is_watched_ ? newly_unshown : 0;
  status_.frame = pipeline_->published();
}

void Playback::submit(const Frame& frame) {
  if (!fits_in_a_texture(frame, status_.source.info->path, hooks_)) {
    status_.is_playing = false;
  } else if (const bool opened_lane = pipeline_->submit(frame); opened_lane) {
    pacer_.start(frame.presentation, Clock::now());  // nor is time spent registering
  }
}

/// Arranges for the same frame to come another way. Throws once there is none.
void Playback::recover(const Frame& frame, const Error& error) {
  const Strategy* tried = pipeline_->strategy();
  if (tried == nullptr) {
    return;  // `apply_settings` has said that nothing works
  }
  if (frame.memory() == Memory::cuda && tried->api != Api::cuda) {
    // If CUDA is gone then so is this frame, and the strategy is not to blame. If it is, it will
    // fail again on a frame from the host.
    if (!std::exchange(nvdec_failure_, error.what())) {
      hooks_.notify(fmt::format(
          "An NVDEC frame could not be shown: {}. Decoding in software instead.", error.what()));
      reopen();
    }
    return;
  }
  const Refusal refusal{error.what(), "restart Blitlens"};
  pipeline_->prober().condemn(*tried, refusal);
  status_.failures.push_back({tried, refusal});
  refused_ = settings_.strategy;
  configure_auto();
  hooks_.notify(fmt::format("{} failed: {}. Using {} instead.", tried->id, error.what(),
                            pipeline_->strategy()->id));
  current_is_drawn_ = false;
}

}  // namespace blitlens
