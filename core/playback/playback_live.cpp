// The part of Playback that is particular to live sources.

#include <algorithm>
#include <utility>

#include "core/audio/live_sound.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/playback/playback.hpp"
#include "core/source/live/live_source.hpp"
#include "core/source/live/stream_producer.hpp"

namespace blitlens {
namespace {

/// How long a source may send nothing before the viewer says so.
constexpr std::chrono::seconds time_until_stalled(2);

bool is_same_source(const LiveParts& live, const Input& input, const OpenRequest& request) {
  return live.source != nullptr && live.given_producer == request.producer.get() &&
         (request.producer || input.path == request.input.path);
}

bool can_be_opened_again(const LiveParts& live) {
  return live.kind && (live.kind != InputKind::pipe || live.source->count());
}

}  // namespace

std::shared_ptr<const CapturedFrames> Playback::capture() const {
  if (file_.live.source == nullptr) {
    return nullptr;
  }
  CapturedFrames captured{*status_.source.info, status_.source.decoder,
                          file_.live.source->recent_frames(CapturedFrames::most),
                          file_.live.given_producer == nullptr};
  for (Frame& frame : captured.frames) {
    if (frame.memory() == Memory::pinned) {  // that memory belongs to this thread's devices
      const Frame copy = pageable_copy(frame);
      frame.picture = copy.picture;
      frame.owner = copy.owner;
      frame.pinned_for.reset();
    }
  }
  return captured.frames.empty() ? nullptr : std::make_shared<CapturedFrames>(std::move(captured));
}

bool Playback::continue_live_source(const OpenRequest& request) {
  const auto is_refused = [&](const Input& running) {
    const bool differs = !request.producer && running != request.input;
    if (differs) {
      report_failure(
          {nullptr, request},
          fmt::format("{}: a pipe can be read only once, so its stream and format cannot "
                      "change",
                      running.path.string()));
    }
    return differs;
  };
  if (opening_ && is_same_source(opening_->live, opening_->request.input, request) &&
      !can_be_opened_again(opening_->live)) {
    if (!is_refused(opening_->request.input)) {
      opening_->request.id = request.id;
    }
    return true;
  }
  if (!file_.source || !is_same_source(file_.live, status_.source.info->input, request)) {
    return false;
  }
  if (can_be_opened_again(file_.live)) {
    if (file_.live.kind != InputKind::pipe && !is_following()) {
      file_ = {};  // a camera or a port can be open only once
      status_.source.live.reset();
    }
    return false;
  }
  opening_.reset();
  if (!is_refused(status_.source.info->input)) {
    status_.request_id = request.id;
  }
  return true;
}

ProducerSetup Playback::producer_setup(const LiveParts& live) {
  ProducerSetup setup{wanted_decoder(), pipeline_->backends().devices()};
  setup.is_cuda_usable = !nvdec_failure_;
  if (live.given_producer != nullptr && setup.is_cuda_usable) {
    setup.is_cuda_usable =
        !refusal_from([&] { setup.devices.cuda = cuda::device_in_use(pipeline_->backends()); });
  }
  return setup;
}

/// `after` is the last frame of a growing file that has been played as an ordinary file.
void Playback::start_live_source(Opening& opening, const std::optional<Presentation>& after) {
  OpenRequest& request = opening.request;
  request.frame = 0;
  request.time.reset();
  LiveParts& live = opening.live;
  live.given_producer = request.producer.get();
  std::shared_ptr<FrameProducer> producer = request.producer;
  // Opening the devices takes a while, in which a stream would only build up a backlog.
  ProducerSetup setup = producer_setup(live);
  if (!producer) {
    constexpr std::chrono::microseconds rounding(500);
    live.sound = std::make_shared<LiveSound>();
    producer = std::make_shared<StreamProducer>(
        request.input,
        StreamOptions{
            .on_packet = [sound = live.sound](const LivePacket& packet) { sound->add(packet); },
            .is_for_viewing = true,
            .stall_timeout = time_until_stalled,
            .starts_after = after ? std::optional(after->time + rounding) : std::nullopt});
  }
  auto source = std::make_unique<LiveSource>(
      std::move(producer), std::move(setup),
      LiveSource::Start{.order = {.wraps = false, .neighbours = opening.neighbours},
                        .cache_bytes = cache_bytes_,
                        .first_number = after ? after->number + 1 : 0},
      hooks_.wake);
  live.source = source.get();
  opening.source = std::move(source);
}

std::vector<LiveParts*> Playback::live_parts() {
  std::vector<LiveParts*> parts;
  for (LiveParts* live : {&file_.live, opening_ ? &opening_->live : nullptr}) {
    if (live != nullptr && live->source != nullptr) {
      parts.push_back(live);
    }
  }
  return parts;
}

void Playback::restart_live_sources() {
  for (const LiveParts* live : live_parts()) {
    const bool is_open = live == &file_.live;
    const bool can_reach = live->source->recover_from(is_open ? position() : 0);
    live->source->restart(producer_setup(*live));
    if (is_open && can_reach && !current_.get()) {
      file_.seek = Seek{position()};
    }
  }
}

void Playback::replace_stuck_live_source(std::unique_ptr<FrameSource>& source, LiveParts& live) {
  std::unique_ptr<LiveSource> successor =
      live.source->successor(producer_setup(live), &live == &file_.live ? position() : 0);
  live.source = successor.get();
  pipeline_->defer_destruction(std::exchange(source, std::move(successor)));
}

bool Playback::is_real_time() const {
  return file_.live.source != nullptr && file_.live.source->is_real_time();
}

void Playback::follow_batches() {
  const std::uint64_t batch = file_.live.source != nullptr ? file_.live.source->batch_serial() : 0;
  if (batch == file_.batch) {
    return;
  }
  const bool had_batch = file_.batch != 0;
  file_.batch = batch;
  if (batch == 0) {
    file_.seek.reset();
    set_loop(std::nullopt);
    set_backward(false);
    set_playing(true);
    return;
  }
  if (!had_batch) {
    set_playing(false);
  }
  file_.seek = Seek{file_.source->nearest_reachable(had_batch ? position() : 0)};
}

/// Shows the next frame at once. In real time, that is the newest.
Clock::time_point Playback::advance_real_time() {
  if (std::optional<Frame> frame = file_.source->take()) {
    note_arrival(*frame);
    pacer_.start(frame->presentation, sound_.now());
    file_.reached_by_playing = false;  // a frame that a failure loses is not fetched again
    show(std::move(*frame));
    return Clock::now();
  }
  const Clock::time_point field_due = other_field_due().value_or(never);
  if (sound_.now() >= field_due) {
    current_.select_field(true);
    return Clock::now();
  }
  return std::min(wall_time_of(field_due), file_.live.source->end_of_wait());
}

void Playback::note_arrival(const Frame& frame) const {
  const std::optional<Clock::time_point> arrival = file_.live.source->arrival_of_taken();
  if (hooks_.latency != nullptr && arrival && is_real_time()) {
    hooks_.latency->expect(frame.presentation.number, *arrival);
  }
}

bool Playback::follow_if_growing() {
  if (opening_) {
    return opening_->follows_a_file();
  }
  // The file's last frames may be incomplete, or lack the B-frames between them.
  constexpr FrameNumber unreliable_frames = 16;
  const std::optional<Frame>& current = current_.get();
  const FrameNumber count = file_.source->count().value_or(0);
  const bool is_at_end = file_.live.source == nullptr && current && count > 1 &&
                         current->presentation.number + 1 + unreliable_frames >= count;
  if (!is_at_end || !file_.may_be_followed || file_.paired != nullptr || status_.loop ||
      pacer_.pace().is_backward || !is_growing(status_.source.info->input)) {
    return false;
  }
  Opening opening{nullptr, {status_.source.info->input.afresh()}, true, file_.neighbours};
  opening.request.input.follows = true;
  opening.live.kind = InputKind::growing_file;
  start_live_source(opening, current->presentation);
  opening_ = std::move(opening);
  return true;
}

void Playback::stop_following(FrameNumber frame) {
  OpenRequest request{status_.source.info->input.afresh(), frame, !status_.is_playing};
  request.input.follows = false;
  begin_opening(std::move(request), true);
}

void Playback::poll_live_status(SourceStatus& source) {
  if (is_following() || !source.info) {  // a successor has no description until its first frame
    source.info = status_.source.info;
  }
  if (hooks_.latency != nullptr && source.live && !source.live->is_real_time) {
    hooks_.latency->reset();
  }
  if (file_.live.source->batch_serial() != file_.batch) {
    return;  // `follow_batches` decides whether to play
  }
  if (!status_.is_playing || opening_ || file_.seek || !file_.source->count() ||
      file_.source->peek()) {
    return;
  }
  if (is_following()) {
    stop_following(position());
  } else {
    status_.is_playing = false;
  }
}

}  // namespace blitlens
