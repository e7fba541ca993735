#include "core/media/frame_index.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

#include "core/media/sequence.hpp"

namespace blitlens {
namespace {

/// Others hide frames (VP8), leave them uncoded (MPEG-4) or split them into fields.
bool has_one_frame_per_packet(const AVCodecParameters& stream) {
  switch (stream.codec_id) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
      return stream.field_order == AV_FIELD_PROGRESSIVE || stream.field_order == AV_FIELD_UNKNOWN;
    case AV_CODEC_ID_VP9:
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_FFV1:
      return true;
    default: {
      const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codec_id);
      return codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    }
  }
}

/// The packets that become frames, in display order. Empty if anything casts doubt on that.
std::vector<PacketMark> shown_packets(Demuxer& demuxer, const std::stop_token& stop) {
  std::vector<PacketMark> shown;
  std::int64_t first_pts = 0;
  std::int64_t latest_pts = std::numeric_limits<std::int64_t>::min();
  while (const std::optional<PacketMark> mark = demuxer.next()) {
    const int flags = demuxer.packet().flags;
    const bool is_shown = (flags & AV_PKT_FLAG_DISCARD) == 0;  // or an edit list cuts it
    if (mark->ordinal == 0) {
      first_pts = mark->pts;
    }
    const bool lacks_references =
        (mark->ordinal == 0 && !mark->is_key) || (is_shown && mark->pts < first_pts);
    const bool clock_went_back = mark->is_key && mark->pts <= latest_pts;
    if (stop.stop_requested() || mark->pts == AV_NOPTS_VALUE || lacks_references ||
        clock_went_back || (flags & AV_PKT_FLAG_CORRUPT) != 0) {
      return {};
    }
    latest_pts = std::max(latest_pts, mark->pts);
    if (is_shown) {
      shown.push_back(*mark);
    }
  }
  std::ranges::sort(shown, {}, &PacketMark::pts);
  if (std::ranges::adjacent_find(shown, {}, &PacketMark::pts) != shown.end()) {
    return {};
  }
  return shown;
}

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

std::optional<FrameIndex> index_from_packets(const std::filesystem::path& path,
                                             const std::stop_token& stop) {
  Demuxer demuxer(path);
  if (!demuxer.has_timestamps() || !has_one_frame_per_packet(*demuxer.stream().codecpar)) {
    return std::nullopt;
  }
  const std::vector<PacketMark> packets = shown_packets(demuxer, stop);
  if (packets.empty()) {
    return std::nullopt;
  }
  FrameIndex index;
  FrameClock clock(demuxer);
  for (const PacketMark& packet : packets) {
    append(index, packet, clock.advance(packet.pts, packet.duration));
  }
  index.times.push_back(clock.end());
  return index;
}

std::optional<FrameIndex> index_from_frames(const std::filesystem::path& path,
                                            const std::stop_token& stop) {
  Sequence sequence(path, nullptr);
  FrameIndex index;
  Duration end{};
  while (const std::optional<Decoded> decoded = sequence.next()) {
    if (stop.stop_requested()) {
      return std::nullopt;
    }
    append(index, decoded->packet, decoded->time);
    end = decoded->time + decoded->duration;
  }
  index.times.push_back(end);
  return index;
}

}  // namespace

const SeekPoint* FrameIndex::seek_point_for(FrameNumber number) const {
  const auto after = std::ranges::upper_bound(seek_points, number, {}, &SeekPoint::number);
  return after == seek_points.begin() ? nullptr : &*std::prev(after);
}

std::optional<FrameIndex> build_index(const std::filesystem::path& path,
                                      const std::stop_token& stop) {
  return naming_file(path, [&] {
    std::optional<FrameIndex> index = index_from_packets(path, stop);
    return index || stop.stop_requested() ? index : index_from_frames(path, stop);
  });
}

}  // namespace blitlens
