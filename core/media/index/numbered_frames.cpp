#include "core/media/index/numbered_frames.hpp"

#include <algorithm>
#include <utility>

#include "core/media/syntax/codec_traits.hpp"

namespace blitlens {
namespace {

/// The most packets by which decoding order and display order are taken to differ.
constexpr std::int64_t furthest_reordering = 64;

}  // namespace

void NumberedFrames::use_decoder(DecoderSetup setup) {
  close();
  setup_ = std::move(setup);
  // The latest picture is kept to stand in for a lost frame, so it counts as one more held frame.
  setup_.frames_held = std::min(setup_.frames_held + 1, most_nvdec_frames_held);
}

void NumberedFrames::close() {
  latest_ = std::nullopt;
  ahead_ = std::nullopt;
  decoder_.reset();
  repeatable_.reset();
  next_ = started_at_ = 0;
  has_skipped_since_latest_ = false;
}

const Demuxer& NumberedFrames::demuxer() {
  if (!decoder_) {
    reopen();
  }
  return decoder_->demuxer();
}

void NumberedFrames::use_index(SharedIndex index) {
  if (index && !index->is_provisional && index != index_) {
    index_ = std::move(index);
    has_met_a_false_keyframe_ = false;
  }
}

std::optional<FrameNumber> NumberedFrames::count() const {
  return counted_ || !index_ || !index_->is_complete ? counted_ : index_->count();
}

Damage NumberedFrames::damage() const {
  Damage all = index_ ? index_->damage : Damage{};
  all.add(damage_);
  const std::optional<FrameNumber> frames = count();
  all.last_frame = frames ? std::optional(*frames - 1) : std::nullopt;
  return all;
}

FrameNumber NumberedFrames::start_for(FrameNumber number) const {
  const std::optional<SeekPoint> nearest = index_ ? index_->seek_point_for(number) : std::nullopt;
  const FrameNumber restart = nearest ? nearest->number : 0;
  return next_ <= number ? std::max(next_, restart) : restart;
}

void NumberedFrames::plan_to_read(std::span<const FrameNumber> numbers) {
  unwanted_.clear();
  if (numbers.empty() || !index_ || numbers.back() >= index_->count()) {
    return;
  }
  const FrameNumber first = start_for(numbers.front());
  LinearDecoder::Packets listed;
  for (FrameNumber number = first;
       number < std::min(numbers.back() + furthest_reordering, index_->count()); ++number) {
    listed.insert(index_->packet_of(number));
  }
  for (FrameNumber number = first; number < numbers.back(); ++number) {
    // If the next packet starts no frame, it may be this frame's second field.
    const std::int64_t packet = index_->packet_of(number);
    if (listed.contains(packet + 1) && !std::ranges::binary_search(numbers, number)) {
      unwanted_.insert(packet);
    }
  }
}

std::optional<NumberedFrames::Found> NumberedFrames::find(FrameNumber number,
                                                          const std::function<bool()>& give_up) {
  if (number < 0 || number >= count().value_or(number + 1)) {
    return std::nullopt;
  }
  if (!decoder_) {
    reopen();
  }
  Found found{.started = Clock::now()};
  if (start_for(number) != next_) {
    restart_for(number);
  }
  if (!decode_up_to(number, found, give_up)) {
    return std::nullopt;
  }
  if (has_skipped_since_latest_) {  // the picture that is needed after all was left out
    unwanted_.clear();
    restart_for(number);
    if (!decode_up_to(number, found, give_up)) {
      return std::nullopt;
    }
  }

  std::optional<Decoded>& shown = latest_ ? latest_ : ahead_;
  if (!shown) {
    return std::nullopt;
  }
  if (shown->repeat_from) {
    if (!repeatable_) {
      repeatable_.emplace(input_, setup_.pool);
    }
    if (!repeatable_->repeat(*shown, latest_ ? latest_number_ : -1, give_up)) {
      return std::nullopt;
    }
  }
  const bool is_indexed = index_ && number < index_->count();
  found.decoded = &*shown;
  found.time = is_indexed ? index_->time_of(number) : shown->time;
  found.duration = is_indexed ? index_->time_of(number + 1) - found.time : shown->duration;
  return found;
}

/// Returns false at the end of the file, or if `give_up` returns true.
bool NumberedFrames::decode_up_to(FrameNumber number, Found& found,
                                  const std::function<bool()>& give_up) {
  while (next_ <= number) {
    if (give_up && give_up()) {
      return false;
    }
    found.started = Clock::now();
    const Step taken = step(give_up);
    if (taken == Step::end) {
      return false;
    }
    found.is_lost = taken == Step::lost_frame;
  }
  return true;
}

void NumberedFrames::reopen() {
  close();  // first, so that two decoders never hold GPU memory at once
  decoder_ = std::make_unique<LinearDecoder>(input_, setup_);
}

/// Moves the decoder to a working seek point at or before the frame, or else to the start.
void NumberedFrames::restart_for(FrameNumber number) {
  latest_ = std::nullopt;
  ahead_ = std::nullopt;
  has_skipped_since_latest_ = false;
  // A container may wrongly mark a packet as a keyframe, and a keyframe may be lost.
  constexpr int neighbours_tried = 4;
  for (int attempt = 1; index_; ++attempt) {
    const std::optional<SeekPoint> point = index_->seek_point_for(number);
    if (!point) {
      break;
    }
    if (decoder_->jump(*point, index_->time_of(point->number))) {
      next_ = started_at_ = point->number;
      return;
    }
    has_met_a_false_keyframe_ = true;
    number = point->number - (FrameNumber{1} << (2 * std::max(attempt - neighbours_tried, 0)));
  }
  reopen();
}

/// Does one step of decoding, which advances `next_` by at most one.
NumberedFrames::Step NumberedFrames::step(const std::function<bool()>& give_up) {
  if (!ahead_) {
    ahead_ = decoder_->next(unwanted_);
    damage_.add(decoder_->damage());
  }
  if (!index_ && !has_scanned_ && decoder_->has_missed_a_frame() &&
      has_one_frame_per_packet(decoder_->demuxer().parameters())) {
    bool has_given_up = false;
    index_ = scan_for_index(input_, [&] {
      has_given_up = give_up && give_up();
      return has_given_up;
    });
    has_scanned_ = !has_given_up;
    return Step::not_yet;
  }

  const bool is_indexed = index_ && next_ < index_->count();
  if (const bool was_skipped = is_indexed && decoder_->take_skipped(index_->packet_of(next_));
      was_skipped) {
    has_skipped_since_latest_ = true;
    ++frames_skipped_;
    ++next_;
    return Step::not_yet;
  }
  if (ahead_ && (!is_indexed || ahead_->packet.ordinal == index_->packet_of(next_))) {
    latest_ = std::exchange(ahead_, std::nullopt);
    latest_number_ = next_++;
    has_skipped_since_latest_ = false;
    return Step::frame;
  }
  if (ahead_ && !is_listed_after_next(*ahead_)) {
    ahead_.reset();  // the frame has come too late, or is not in the index
    return Step::not_yet;
  }
  if (is_indexed && retries_from_earlier()) {
    return Step::not_yet;
  }
  if (!is_indexed || (!ahead_ && !latest_)) {
    counted_ = next_;
    return Step::end;
  }
  damage_.add({.near = next_++});
  return Step::lost_frame;
}

bool NumberedFrames::is_listed_after_next(const Decoded& decoded) const {
  const std::int64_t packet = decoded.packet.ordinal;
  for (FrameNumber number = next_ + 1; number < index_->count(); ++number) {
    const std::int64_t listed = index_->packet_of(number);
    if (listed == packet || listed > packet + furthest_reordering) {
      return listed == packet;
    }
  }
  return !index_->is_complete && packet > index_->packet_of(next_) - furthest_reordering;
}

/// Restarts at an earlier keyframe if that may recover a missing frame, and returns whether it did.
/// FFmpeg's H.264 decoder can lose an undamaged frame: before it has learnt the stream's reordering
/// depth, and at the end of the file if it was started at a late open GOP. A frame therefore counts
/// as lost only after its GOP has been tried twice and, near the end, from an earlier start.
bool NumberedFrames::retries_from_earlier() {
  constexpr FrameNumber near_the_end = 64;
  const std::optional<SeekPoint> own = index_->seek_point_for(next_);
  if (!own || decoder_->demuxer().parameters().codec_id != AV_CODEC_ID_H264) {
    return false;
  }
  const FrameNumber late = index_->count() - near_the_end;
  const bool lacks_a_run_up =
      started_at_ > 0 && next_ >= late && started_at_ >= std::min(own->number, late);
  if (!lacks_a_run_up && retried_gops_.contains(own->number)) {
    return false;
  }
  retried_gops_.insert(own->number);
  restart_for(std::max<FrameNumber>((lacks_a_run_up ? started_at_ : own->number) - 1, 0));
  return true;
}

}  // namespace blitlens
