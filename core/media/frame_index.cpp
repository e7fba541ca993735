#include "core/media/frame_index.hpp"

#include <algorithm>
#include <iterator>

#include "core/base/naming_file.hpp"
#include "core/media/packet_scan.hpp"
#include "core/media/sequence.hpp"

namespace blitlens {
namespace {

void append(FrameIndex& index, const PacketMark& packet, Duration time) {
  // Of several frames in one packet, only the first can be recognised after a seek.
  const bool is_new =
      index.seek_points.empty() || index.seek_points.back().packet.ordinal < packet.ordinal;
  if (packet.is_key && is_new) {
    index.seek_points.push_back({index.count(), packet});
  }
  index.packets.push_back(packet.ordinal);
  index.times.push_back(time);
}

}  // namespace

const SeekPoint* FrameIndex::seek_point_for(FrameNumber number) const {
  const auto after = std::ranges::upper_bound(seek_points, number, {}, &SeekPoint::number);
  return after == seek_points.begin() ? nullptr : &*std::prev(after);
}

SharedIndex index_by_scanning(const Input& input, const std::stop_token& stop) {
  return naming_file(input.path, [&]() -> SharedIndex {
    Demuxer demuxer(input);
    auto index = std::make_shared<FrameIndex>();
    FrameClock clock(demuxer);
    for (const PacketMark& packet : scan_packets(demuxer, stop)) {
      append(*index, packet, clock.advance(packet.pts, packet.duration));
    }
    index->times.push_back(clock.end());
    index->damage = {.ends_early = demuxer.ends_early(), .last_frame = index->count() - 1};
    return index->count() > 0 ? index : nullptr;
  });
}

SharedIndex index_by_decoding(const Input& input, const std::stop_token& stop,
                              const std::function<void(SharedIndex)>& on_progress) {
  return naming_file(input.path, [&]() -> SharedIndex {
    Sequence sequence(input, nullptr);
    auto index = std::make_shared<FrameIndex>();
    index->is_decoded = true;
    Duration end{};
    auto reported_at = Clock::now();
    while (const std::optional<Decoded> decoded = sequence.next()) {
      if (stop.stop_requested()) {
        return nullptr;
      }
      PacketMark packet = decoded->packet;
      packet.is_key = decoded->is_key();
      append(*index, packet, decoded->time);
      end = decoded->time + decoded->duration;
      if (on_progress && Clock::now() - reported_at > std::chrono::seconds(1)) {
        auto so_far = std::make_shared<FrameIndex>(*index);
        so_far->times.push_back(end);
        so_far->is_complete = false;
        on_progress(std::move(so_far));
        reported_at = Clock::now();
      }
    }
    index->times.push_back(end);
    index->damage = sequence.damage();
    return index;
  });
}

SharedIndex index_of(const Input& input) {
  const SharedIndex scanned = index_by_scanning(input);
  return scanned ? scanned : index_by_decoding(input);
}

}  // namespace blitlens
