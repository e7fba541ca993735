// The part of Playback that opens and reopens files, and reports what their decoders find.

#include <algorithm>
#include <utility>

#include "core/backends/cuda/services.hpp"
#include "core/base/frame_or_time.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/image/frame_pictures.hpp"
#include "core/media/io/url.hpp"
#include "core/playback/playback.hpp"
#include "core/source/file_source.hpp"
#include "core/source/live/live_source.hpp"

namespace blitlens {
namespace {

/// Whether the request is for a later position than `first`, the frame that the file opened at.
bool asks_for_later(const OpenRequest& request, const Presentation& first) {
  return request.time ? *request.time >= first.time + first.duration : request.frame > first.number;
}

}  // namespace

void Playback::open(OpenRequest request) {
  policy_.retry_if_all_failed();
  if (request.make_source) {
    make_source_ = request.make_source;
  } else if (!request.producer) {
    request.make_source = make_source_;
  }
  const bool goes_on = continue_live_source(request);
  if (!goes_on) {
    nvdec_failure_.reset();
    begin_opening(std::move(request), false);
  }
}

void Playback::cancel_opening() {
  if (opening_ && !opening_->is_resumed) {
    opening_.reset();
    status_.is_playing = status_.is_playing && file_.source;
  }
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

bool Playback::expects_software() const {
  return nvdec_failure_ || decoder_choice_ == DecoderChoice::software;
}

bool Playback::is_newly_in_software(const DecoderReport& before, const DecoderReport& now) const {
  return (decoder_choice_ == DecoderChoice::nvdec || before.is_nvdec) && !now.is_nvdec &&
         now != before && !now.why_not_nvdec.empty();
}

DecoderOptions Playback::wanted_decoder() {
  if (pipeline_->kernel_monitor().is_stuck()) {
    nvdec_failure_ = "a kernel that cannot be stopped occupies the device";
  }
  DecoderOptions decoder = pipeline_->decoder_options(
      expects_software() ? DecoderChoice::software : DecoderChoice::automatic);
  decoder.why_not_nvdec = nvdec_failure_.value_or(decoder.why_not_nvdec);
  return decoder;
}

void Playback::begin_opening(OpenRequest request, bool is_resumed) {
  opening_.reset();  // it may hold the camera or the port that is wanted
  Opening opening{nullptr, std::move(request), is_resumed};
  const Input& input = opening.request.input;
  if (opening.request.producer) {
    start_source(opening, std::nullopt);
  } else if (opening.request.make_source) {
    start_source(opening, InputKind::file);
  } else if (is_url(input.path)) {
    opening.lookup = std::make_unique<KindLookup>(input, hooks_.wake);
  } else {
    start_source(opening, kind_of(input));
  }
  opening_ = std::move(opening);
}

/// `kind` is empty for a given producer.
void Playback::start_source(Opening& opening, std::optional<InputKind> kind) {
  OpenRequest& request = opening.request;
  opening.neighbours = policy_.settings().neighbours();
  if (!kind || is_live(*kind)) {
    opening.live.kind = kind;
    start_live_source(opening, std::nullopt);
    pair_source(opening.source, opening.paired, request, 0);  // which refuses a second video
    return;
  }
  const FileSource::Start start{
      .frame = request.time ? 0 : std::clamp<FrameNumber>(request.frame, 0, beyond_any_end),
      .order = {.wraps = false, .neighbours = opening.neighbours},
      .cache_bytes = cache_bytes_,
      .builds_index = true};
  if (request.make_source && !nvdec_failure_) {
    // Opening the backend makes its device this thread's, where the source will find it.
    refusal_from([&] { cuda::device_in_use(pipeline_->backends()); });
  }
  opening.source =
      request.make_source
          ? request.make_source(request.input, wanted_decoder(), start, hooks_.wake)
          : std::make_unique<FileSource>(request.input, wanted_decoder(), start, hooks_.wake);
  pair_source(opening.source, opening.paired, request, start.frame);
}

bool Playback::finish_lookup(Opening& opening) {
  if (opening.lookup && opening.lookup->is_done()) {
    start_source(opening, std::exchange(opening.lookup, nullptr)->take());
  }
  return opening.source != nullptr;
}

std::optional<Opening> Playback::opening_to_resume() const {
  if (opening_ && opening_->live.source == nullptr) {
    OpenRequest request = opening_->request;
    request.frame = opening_->seek_target.value_or(request.frame);
    return Opening{nullptr, request, opening_->is_resumed};
  }
  if (opening_ || !file_.source || file_.live.source != nullptr) {
    return std::nullopt;
  }
  return Opening{nullptr,
                 {.input = status_.source.info->input,
                  .frame = position(),
                  .paused = !status_.is_playing,
                  .make_source = file_.request.make_source,
                  .second = file_.request.second},
                 true};
}

void Playback::reopen() {
  restart_live_sources();
  if (const std::optional<Opening> again = opening_to_resume()) {
    begin_opening(again->request, again->is_resumed);
  }
}

void Playback::close_and_reopen(const std::function<void()>& while_closed) {
  if (opening_ && opening_->follows_a_file()) {
    opening_.reset();  // the file is reopened, and followed after that
  }
  const std::optional<Opening> again = opening_to_resume();
  if (again) {
    opening_.reset();
  }
  if (file_.live.source == nullptr) {
    file_ = {};
  }
  for (const LiveParts* live : live_parts()) {
    live->source->release_devices();
  }
  file_.had_nvdec = false;
  while_closed();
  restart_live_sources();
  if (again) {
    begin_opening(again->request, again->is_resumed);
  }
}

std::optional<Frame> Playback::poll_opening() {
  if (!opening_) {
    return std::nullopt;
  }
  Opening& opening = *opening_;
  std::optional<Frame> first;
  std::optional<std::string> failure;
  try {
    if (finish_lookup(opening)) {
      first = opening.take_first_frame();
      failure = first ? std::nullopt : opening.source->take_failure();
    }
  } catch (const Error& error) {
    failure = error.what();
  }
  const bool is_to_follow = opening.follows_a_file();
  const bool has_nothing_more = is_to_follow && opening.source->count() && !opening.source->peek();
  if (!first && (failure || has_nothing_more)) {
    const Opening failed = std::move(opening);
    opening_.reset();
    const bool was_to_stop_following = failed.is_resumed && is_following();
    status_.is_playing = status_.is_playing && file_.source && !was_to_stop_following;
    if (failure) {
      report_failure(failed, *failure);
    }
    file_.may_be_followed = file_.may_be_followed && !is_to_follow;
  }
  return first;
}

bool Playback::adopt_opened_file() {
  std::optional<Frame> first = poll_opening();
  if (!first || !opening_) {
    return false;
  }
  Opening opened = std::move(*opening_);
  opening_.reset();
  const bool is_to_follow = opened.follows_a_file();
  if (const std::optional<std::string> why = why_too_large(*first, opened.request.input)) {
    report_failure(opened, *why);
    return false;
  }

  const bool was_following = is_following();
  // The user may have paused or seeked while the same video was being reopened.
  const std::optional<FrameNumber> moved_to =
      opened.is_resumed && opened.request.paused && file_.source && !was_following
          ? position()
          : opened.seek_target;

  file_ = {std::move(opened.source), opened.neighbours};
  file_.live = std::move(opened.live);
  file_.paired = opened.paired;
  file_.may_be_followed = !opened.request.make_source;
  file_.request = opened.request;
  file_.request.producer.reset();  // the source decides how long that lives
  file_.had_nvdec = holds_cuda_memory(*first);
  file_.source->limit_cache(cache_bytes_);
  // A file that is followed from its end stays the same video for the window.
  status_.source = {is_to_follow ? status_.source.info : file_.source->source().info};
  if (hooks_.latency != nullptr) {
    hooks_.latency->reset();
  }
  if (file_.live.source != nullptr) {
    set_loop(std::nullopt);
    set_backward(false);
    note_arrival(*first);
  }
  status_.is_playing = !opened.request.paused;
  status_.dropped = 0;
  if (!opened.is_resumed || is_to_follow || was_following) {
    sound_.set_file(status_.source.info, opened.is_resumed || opened.request.keeps_loop,
                    file_.live.sound);
  }
  if (!opened.is_resumed) {
    status_.second.reset();
    begin_request(opened.request, first->presentation);
  }
  pipeline_->start_generation("file");
  current_.set(std::move(*first));
  restart_pacer();
  if (moved_to && !is_to_follow) {
    seek(*moved_to);
  }
  return true;
}

/// Applies a request that has opened at frame `start`, and warns of what is odd about it.
void Playback::begin_request(const OpenRequest& request, const Presentation& start) {
  status_.request_id = request.id;
  if (!request.keeps_loop) {
    set_loop(std::nullopt);
    set_backward(false);
    if (asks_for_later(request, start) && start.number + 1 >= file_.source->count().value_or(0)) {
      hooks_.notify(
          fmt::format("{}: the position to start at is beyond the end, so it starts at the last "
                      "frame, {} at {}",
                      request.input.path.string(), start.number, time_text(start.time)));
    }
  }
  if (const MediaInfo& info = *status_.source.info; !info.warning.empty()) {
    hooks_.notify(fmt::format("{}: {}", info.input.path.string(), info.warning));
  }
}

void Playback::report_failure(const Opening& failed, const std::string& why) const {
  hooks_.notify(why);
  if (hooks_.open_failed && !failed.is_resumed) {
    hooks_.open_failed(failed.request, why);
  }
}

std::optional<std::string> Playback::why_too_large(const Frame& frame, const Input& input) {
  try {
    for (const Frame* picture : pictures_of(frame)) {
      // A second video's picture is no fault of this input; see `poll_second_video`.
      if (picture != nullptr && (!frame.is_paired || picture != frame.reference.get())) {
        with_path_in_errors(input.path, [&] { gl::Texture::check_fits(picture->format().size); });
      }
    }
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

void Playback::poll_source_status() {
  SourceStatus source = file_.source->source();
  if (file_.live.source != nullptr) {
    poll_live_status(source);
  }
  // A live source stays open when software is chosen or takes over, which the user knows about.
  const bool is_expected =
      file_.live.given_producer != nullptr || (file_.live.source != nullptr && expects_software());
  if (is_newly_in_software(status_.source.decoder, source.decoder) && !is_expected) {
    hooks_.notify(fmt::format("Decoding in software: {}.", source.decoder.why_not_nvdec));
  }
  if (!source.parallel_failure.empty() &&
      source.parallel_failure != status_.source.parallel_failure) {
    hooks_.notify(fmt::format("Continuing with one decoder: {}.", source.parallel_failure));
  }
  report_damage(source, file_.damage);
  status_.source = std::move(source);

  if (const std::optional<std::string> failure = file_.source->take_failure()) {
    hooks_.notify(*failure);
    status_.is_playing = false;
    if (file_.seek && file_.seek->is_sent) {
      file_.seek.reset();
    }
    file_.order.reset();  // so that resuming playback retries the decoding
  }
}

void Playback::report_damage(const SourceStatus& source, std::string& reported) const {
  const std::string damage = source.index && source.info ? describe(source.damage) : "";
  if (!damage.empty() && damage != reported) {
    reported = damage;
    // A file that is still being written always ends in the middle of something.
    if (!is_growing(source.info->input)) {
      hooks_.notify(fmt::format("{}: {}", source.info->input.path.string(), damage));
    }
  }
}

void Playback::recover_from_timeout(const KernelTimeout& timeout) {
  if (!pipeline_->kernel_monitor().is_stuck()) {
    policy_.disable_kernel(timeout);
    return;
  }
  // The decoders hold device memory, which cannot be freed while a kernel is stuck.
  const std::optional<Opening> again = opening_to_resume();
  if (opening_ && opening_->live.source != nullptr) {
    replace_stuck_live_source(opening_->source, opening_->live);
  } else {
    pipeline_->defer_destruction(std::exchange(opening_, std::nullopt));
  }
  if (file_.live.source != nullptr) {
    replace_stuck_live_source(file_.source, file_.live);
    file_.seek.reset();
  } else {
    pipeline_->defer_destruction(std::exchange(file_, {}));
  }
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
  hooks_.notify(file_.live.given_producer != nullptr
                    ? fmt::format("CUDA failed: {}.", why)
                    : fmt::format("NVDEC failed: {}. Decoding in software instead.", why));
  close_and_reopen([this] { current_.release(); });
}

}  // namespace blitlens
