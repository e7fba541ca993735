#include "core/media/packet_scan.hpp"

#include <algorithm>
#include <limits>

#include "core/media/nal_units.hpp"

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

}  // namespace

std::vector<PacketMark> scan_packets(Demuxer& demuxer, const std::stop_token& stop) {
  if (std::vector<PacketMark> known = demuxer.known_packets(); !known.empty()) {
    return known;
  }
  const AVCodecParameters& stream = *demuxer.stream().codecpar;
  if (!demuxer.has_timestamps() || !has_one_frame_per_packet(stream)) {
    return {};
  }
  std::vector<PacketMark> shown;
  std::int64_t first_pts = 0;
  std::int64_t latest_pts = std::numeric_limits<std::int64_t>::min();
  while (const std::optional<PacketMark> mark = demuxer.next()) {
    const bool is_shown = (demuxer.packet().flags & AV_PKT_FLAG_DISCARD) == 0;  // by an edit list
    if (mark->ordinal == 0) {
      first_pts = mark->pts;
    }
    const bool lacks_references =
        (mark->ordinal == 0 && !mark->is_key) || (is_shown && mark->pts < first_pts);
    const bool clock_went_back = mark->is_key && mark->pts <= latest_pts;
    if (stop.stop_requested() || mark->pts == AV_NOPTS_VALUE || lacks_references ||
        clock_went_back || demuxer.damaged_packet() ||
        ffmpeg::is_damaged(demuxer.packet(), stream)) {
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

}  // namespace blitlens
