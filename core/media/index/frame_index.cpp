#include "core/media/index/frame_index.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/base/path_in_errors.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/index/packet_scan.hpp"

namespace blitlens {
namespace {

SharedIndex decode_for_index(const Input& input, const std::stop_token& stop,
                             const std::function<void(SharedIndex)>& on_progress) {
  LinearDecoder decoder(input, {});
  auto index = std::make_shared<FrameIndex>();
  auto reported_at = Clock::now();
  while (const std::optional<Decoded> decoded = decoder.next()) {
    if (stop.stop_requested()) {
      return nullptr;
    }
    if (index->count() == 0) {
      index->origin = decoded->media_time.value_or(Duration{});
    }
    index->append(decoded->packet.ordinal, decoded->time, decoded->duration,
                  decoded->decodes_on_its_own() ? &decoded->packet : nullptr,
                  decoded->packet.place.size);
    if (on_progress && Clock::now() - reported_at > std::chrono::seconds(1)) {
      auto so_far = std::make_shared<FrameIndex>(*index);
      so_far->is_complete = false;
      so_far->audio_streams = decoder.demuxer().info().audio_streams;
      on_progress(std::move(so_far));
      reported_at = Clock::now();
    }
  }
  index->damage = decoder.damage();
  index->audio_streams = decoder.demuxer().info().audio_streams;
  return index;
}

std::shared_ptr<FrameIndex> index_from(const std::vector<ScannedFrame>& frames, Ratio nominal_rate,
                                       std::optional<Duration> end) {
  auto index = std::make_shared<FrameIndex>();
  index->origin = frames.empty() ? Duration{} : frames.front().time;
  FrameClock clock(nominal_rate);
  for (const ScannedFrame& frame : frames) {
    const Duration time = clock.advance(frame.time, frame.duration);
    if (end && &frame == &frames.back()) {
      clock.end_at(*end);
    }
    if (frame.is_broken) {
      index->damage.add({.near = index->count()});
    }
    index->append(frame.ordinal, time, clock.end() - time,
                  frame.is_broken ? nullptr : frame.key.get(), frame.bytes);
  }
  return index;
}

}  // namespace

void FrameIndex::append(std::int64_t packet, Duration time, Duration duration,
                        const PacketMark* key, std::int32_t bytes) {
  // Of several frames in one packet, only the first can be recognised after a seek.
  if (key != nullptr && (seek_points_.empty() || seek_points_.back().packet.ordinal < packet)) {
    seek_points_.push_back({count_, *key});
  }
  packets_.push_back(packet);
  bytes_.push_back(bytes);
  times_.back() = time;
  times_.push_back(time + duration);
  ++count_;
}

std::int64_t FrameIndex::packet_of(FrameNumber number) const {
  return steady_rate_ ? number : packets_.at(number);
}

Duration FrameIndex::time_of(FrameNumber number) const {
  return steady_rate_ ? from_ticks(number, {steady_rate_->denominator, steady_rate_->numerator})
                      : times_.at(number);
}

FrameNumber FrameIndex::frame_at(Duration time) const {
  FrameNumber reached = 0;
  for (FrameNumber beyond = count_ + 1; beyond - reached > 1;) {
    const FrameNumber middle = std::midpoint(reached, beyond);
    const Duration start = time_of(middle);
    const Duration rounding =
        std::min<Duration>(std::chrono::microseconds(500), (start - time_of(middle - 1)) / 2);
    if (start - rounding <= time) {
      reached = middle;
    } else {
      beyond = middle;
    }
  }
  return reached;
}

std::optional<SeekPoint> FrameIndex::seek_point_for(FrameNumber number) const {
  if (steady_rate_ && number >= 0) {
    number = std::min(number, count_ - 1);
    return SeekPoint{number, {.ordinal = number, .is_key = true}};
  }
  const auto after = std::ranges::upper_bound(seek_points_, number, {}, &SeekPoint::number);
  return after == seek_points_.begin() ? std::nullopt : std::optional(*std::prev(after));
}

std::optional<FrameNumber> FrameIndex::next_seek_point(FrameNumber number) const {
  if (steady_rate_ && number < count_) {
    return number;
  }
  const auto next = std::ranges::lower_bound(seek_points_, number, {}, &SeekPoint::number);
  return next == seek_points_.end() ? std::nullopt : std::optional(next->number);
}

SharedIndex scan_for_index(const Input& input, const std::function<bool()>& give_up,
                           const std::function<void(SharedIndex)>& on_progress) {
  Demuxer demuxer(input);
  if (const std::optional<PlainFrames>& plain = demuxer.plain_frames()) {
    return std::make_shared<FrameIndex>(plain->count(), input.rate);
  }
  ScanListener report;
  if (on_progress) {
    report = [&](const std::vector<ScannedFrame>& so_far) {
      const auto index = index_from(so_far, demuxer.frame_rate(), std::nullopt);
      index->is_complete = false;
      index->is_provisional = true;
      on_progress(index);
    };
  }
  const std::vector<ScannedFrame> frames = scan_packets(demuxer, give_up, report);
  if (frames.empty()) {
    return nullptr;
  }
  const auto index = index_from(frames, demuxer.frame_rate(), demuxer.end_time());
  index->damage.add({.ends_early = demuxer.ends_early(), .last_frame = index->count() - 1});
  index->audio_streams = demuxer.info().audio_streams;
  return index;
}

SharedIndex index_by_scanning(const Input& input, const std::stop_token& stop) {
  return with_path_in_errors(
      input.path, [&] { return scan_for_index(input, [&] { return stop.stop_requested(); }); });
}

SharedIndex index_of(const Input& input, const std::stop_token& stop,
                     const std::function<void(SharedIndex)>& on_progress) {
  return with_path_in_errors(input.path, [&] {
    const SharedIndex scanned =
        scan_for_index(input, [&] { return stop.stop_requested(); }, on_progress);
    return scanned || stop.stop_requested() ? scanned : decode_for_index(input, stop, on_progress);
  });
}

}  // namespace blitlens
