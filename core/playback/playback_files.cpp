// The part of Playback that opens and reopens files, and reports what their decoders find.

#include <algorithm>
#include <utility>

#include "core/base/frame_or_time.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/playback/playback.hpp"
#include "core/source/file_source.hpp"

namespace blitlens {
namespace {

/// Whether the request is for a later position than `first`, the frame that the file opened at.
bool asks_for_later(const OpenRequest& request, const Presentation& first) {
  return request.time ? *request.time >= first.time + first.duration : request.frame > first.number;
}

}  // namespace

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

void Playback::begin_opening(OpenRequest request, bool is_resumed) {
  if (pipeline_->kernel_monitor().is_stuck()) {
    nvdec_failure_ = "a kernel that cannot be stopped occupies the device";
  }
  const bool is_software = nvdec_failure_ || decoder_choice_ == DecoderChoice::software;
  DecoderOptions decoder =
      pipeline_->decoder_options(is_software ? DecoderChoice::software : DecoderChoice::automatic);
  decoder.why_not_nvdec = nvdec_failure_.value_or(decoder.why_not_nvdec);
  const FileSource::Start start{
      .frame = request.time ? 0 : std::clamp<FrameNumber>(request.frame, 0, beyond_any_end),
      .order = {.wraps = false, .neighbours = policy_.settings().neighbours()},
      .cache_bytes = cache_bytes_,
      .builds_index = true};
  auto file_source = std::make_unique<FileSource>(request.input, decoder, start, hooks_.wake);
  opening_ = {std::move(file_source), std::move(request), is_resumed, start.order.neighbours};
}

std::optional<Opening> Playback::opening_to_resume() const {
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
  std::optional<Frame> first = opening_->take_first_frame();
  if (!first) {
    if (const std::optional<std::string> failure = opening_->file_source->take_failure()) {
      report_failure(*opening_, *failure);
      opening_.reset();
      status_.is_playing = status_.is_playing && file_.file_source;
    }
    return false;
  }
  Opening opened = std::move(*opening_);
  opening_.reset();
  if (const std::optional<std::string> why = why_too_large(*first, opened.request.input)) {
    report_failure(opened, *why);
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
    status_.request_id = opened.request.id;
    sound_.set_file(status_.source.info, opened.request.keeps_loop);
    if (!opened.request.keeps_loop) {
      set_loop(std::nullopt);
      set_backward(false);
      if (const Presentation& start = first->presentation;
          asks_for_later(opened.request, start) &&
          start.number + 1 >= file_.file_source->count().value_or(0)) {
        hooks_.notify(
            fmt::format("{}: the position to start at is beyond the end, so it starts at the last "
                        "frame, {} at {}",
                        opened.request.input.path.string(), start.number, time_text(start.time)));
      }
    }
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

void Playback::report_failure(const Opening& failed, const std::string& why) const {
  hooks_.notify(why);
  if (hooks_.open_failed && !failed.is_resumed) {
    hooks_.open_failed(failed.request, why);
  }
}

std::optional<std::string> Playback::why_too_large(const Frame& frame, const Input& input) {
  try {
    with_path_in_errors(input.path, [&] { gl::Texture::check_fits(frame.format().size); });
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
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
