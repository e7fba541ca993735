#include "core/media/index/packet_scan.hpp"

#include <algorithm>

#include "core/media/syntax/codec_traits.hpp"
#include "core/media/syntax/nal_units.hpp"
#include "core/media/syntax/vpx.hpp"

namespace blitlens {
namespace {

/// Checks the timestamps of H.264 and HEVC against the picture order counts in the slice headers.
/// The two disagree in a file with no composition offsets, whose timestamps are in decoding order.
class OrderCheck {
 public:
  explicit OrderCheck(const AVCodecParameters& stream)
      : parser_(ffmpeg::has_nal_units(stream) ? av_parser_init(stream.codec_id) : nullptr),
        context_(ffmpeg::allocated(avcodec_alloc_context3(nullptr))) {
    ffmpeg::check(avcodec_parameters_to_context(context_.get(), &stream), "cannot be parsed");
    context_->log_level_offset = AV_LOG_TRACE;  // the decoder will log the same problems later
    if (parser_) {
      parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    }
  }

  /// False if this packet is out of order, or holds a single H.264 field, which is half a frame.
  bool passes(const AVPacket& packet, Duration time) {
    if (!parser_) {
      return true;
    }
    std::uint8_t* unused = nullptr;
    int unused_size = 0;
    av_parser_parse2(parser_.get(), context_.get(), &unused, &unused_size, packet.data, packet.size,
                     AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
    const AVPictureStructure structure = parser_->picture_structure;
    if (context_->codec_id == AV_CODEC_ID_H264 &&
        (structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
         structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD)) {
      return false;
    }
    // The picture order count restarts at most keyframes, and is unchanged if a header is
    // unreadable.
    const int count = parser_->output_picture_number;
    const bool is_key = (packet.flags & AV_PKT_FLAG_KEY) != 0 || parser_->key_frame == 1;
    if (!is_key && count == count_) {
      return true;
    }
    const bool agrees = is_key || (count > count_) == (time > time_);
    count_ = count;
    time_ = time;
    return agrees;
  }

 private:
  Owned<AVCodecParserContext, av_parser_close> parser_;
  ffmpeg::CodecPtr context_;
  int count_ = 0;
  Duration time_{};
};

/// Tells a listener about a long scan. Each report copies all the frames, so they become rarer.
class ScanProgress {
 public:
  explicit ScanProgress(ScanListener listener) : listener_(std::move(listener)) {}

  void report_if_due(const std::vector<ScannedFrame>& frames) {
    if (!listener_ || Clock::now() < due_) {
      return;
    }
    constexpr std::size_t most_reordered = 64;  // a later packet may still precede these
    std::vector<ScannedFrame> settled = frames;
    std::ranges::sort(settled, {}, &ScannedFrame::time);
    settled.resize(settled.size() - std::min(settled.size(), most_reordered));
    listener_(settled);
    due_ = Clock::now() + ((Clock::now() - began_) / 2);
  }

 private:
  ScanListener listener_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point due_ = began_ + std::chrono::milliseconds(200);
};

}  // namespace

std::vector<ScannedFrame> scan_packets(Demuxer& demuxer, const std::function<bool()>& give_up,
                                       const ScanListener& on_progress) {
  const std::shared_ptr<const VideoTrack> track = demuxer.track();
  const AVCodecParameters& stream = demuxer.parameters();
  if (!has_one_frame_per_packet(stream)) {
    return {};
  }
  OrderCheck order(stream);
  std::vector<ScannedFrame> frames;
  Duration first_time{};
  std::optional<Duration> shift;
  bool is_broken = false;
  ScanProgress progress(on_progress);
  while (const std::optional<PacketMark> mark = demuxer.next()) {
    const AVPacket& packet = demuxer.packet();
    if (!mark->time || (give_up && give_up())) {
      return {};
    }
    if (mark->ordinal == 0) {
      first_time = *mark->time;
      shift = mark->place.shift;
    }
    is_broken = ffmpeg::has_broken_lengths(packet, stream);
    // At the start of a stream or at an edit, decoders skip frames that lack their references.
    const bool lacks_references =
        (mark->ordinal == 0 ? !mark->is_key : ffmpeg::is_hevc_broken_link(packet, stream)) ||
        (!mark->is_hidden && *mark->time < first_time);
    const bool is_spliced = demuxer.track() != track || mark->place.shift != shift;
    const bool is_cut = demuxer.damaged_packet() || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (lacks_references || is_spliced || is_cut || vpx::is_hidden_frame(packet, stream) ||
        (!is_broken && !order.passes(packet, *mark->time))) {
      return {};
    }
    if (!mark->is_hidden) {
      frames.push_back({mark->ordinal, *mark->time, mark->duration,
                        mark->is_key ? std::make_shared<PacketMark>(*mark) : nullptr, is_broken,
                        mark->place.size});
    }
    progress.report_if_due(frames);
  }
  std::ranges::sort(frames, {}, &ScannedFrame::time);
  const bool has_repeats =
      std::ranges::adjacent_find(frames, {}, &ScannedFrame::time) != frames.end();
  // If the last packet is broken, only decoding can tell at which frame the file ends.
  return has_repeats || is_broken ? std::vector<ScannedFrame>() : frames;
}

}  // namespace blitlens
