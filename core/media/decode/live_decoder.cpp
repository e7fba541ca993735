#include "core/media/decode/live_decoder.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "core/media/decode/frame_importer.hpp"
#include "core/media/decode/nvdec_limits.hpp"
#include "core/media/syntax/codec_traits.hpp"
#include "core/media/syntax/vpx.hpp"
#include "core/timing/nvtx.hpp"

namespace blitlens {

class LiveDecoder::State : Immovable {
 public:
  State(MediaInfo info, DecoderOptions options, Goal goal)
      : info_(std::move(info)),
        options_(std::move(options)),
        goal_(goal),
        importer_(info_.container.ends_with("_pipe")),
        clock_(info_.frame_rate) {}

  /// An empty entry drains the decoder.
  void add(std::optional<LivePacket> packet) { queue_.push_back(std::move(packet)); }

  void flush() {
    queue_.clear();
    forget_history();
    times_ = {};
    has_given_a_frame_ = false;
    if (is_draining_ || (track_ && !has_clean_keyframes(*track_->stream->codecpar))) {
      close();
    }
    is_restarting_ = true;
  }

  std::optional<LiveFrame> receive() {
    try {
      return decode();
    } catch (const Unavailable& nvdec) {
      close();
      if (!options_.nvdec || options_.insist_on_nvdec) {
        throw;
      }
      options_ = {.why_not_nvdec = nvdec.what(), .pool = options_.pool};
    }
    for (; !history_.empty(); history_.pop_back()) {
      queue_.emplace_front(std::move(history_.back()));
    }
    return decode();
  }

  DecoderReport report() const { return {options_.nvdec != nullptr, options_.why_not_nvdec}; }
  bool has_met_damage() const { return has_met_damage_; }

 private:
  /// A packet that has gone into the decoder.
  struct Sent {
    PacketMark mark;
    bool is_given = false;  ///< its frame came out of NVDEC before that failed
  };

  std::optional<LiveFrame> decode() {
    const NvtxRange range("decode");
    const auto started = Clock::now();
    Decoded decoded{ffmpeg::FramePtr(ffmpeg::allocated(av_frame_alloc()))};
    std::optional<LiveFrame> frame;
    while (!frame) {
      const auto result =
          decoder_ ? decoder_->receive(*decoded.frame) : Decoder::Result::needs_packet;
      if (result == Decoder::Result::frame) {
        frame = give(decoded, started);
      } else if (result == Decoder::Result::ended) {
        close();
        forget_history();
      } else if (!feed()) {
        break;
      }
    }
    busy_ += Clock::now() - started;
    return frame;
  }

  /// Gives the decoder what it needs next. False if nothing is queued.
  bool feed() {
    if (queue_.empty()) {
      return false;
    }
    std::optional<LivePacket>& next = queue_.front();
    // An entry stays queued until the decoder before it has ended, so that a replay keeps the
    // order.
    if (decoder_ && (is_draining_ || !next || next->video != track_ || needs_more_threads(*next))) {
      is_draining_ = true;
      decoder_->send(nullptr);
      return true;
    }
    if (next && !decoder_) {
      open(next->video);
    }
    std::optional<LivePacket> packet = std::move(next);
    queue_.pop_front();
    if (packet) {
      send(std::move(*packet));
    }
    return true;
  }

  /// One frame at a time may be too slow for the stream. A delay of a few frames is then better
  /// than falling behind.
  bool needs_more_threads(const LivePacket& next) {
    if (goal_ != Goal::low_delay || has_frame_threads_ || options_.nvdec || !next.is_key() ||
        decoded_length_ < std::chrono::seconds(1)) {
      return false;
    }
    has_frame_threads_ = busy_ > decoded_length_ * 0.85;
    busy_ = decoded_length_ = {};
    return has_frame_threads_;
  }

  void open(std::shared_ptr<const VideoTrack> track) {
    const bool has_alpha = vpx::has_alpha(*track->stream);
    if (options_.nvdec && has_alpha) {
      throw Unavailable({"NVDEC does not decode alpha", use_software_decoding});
    }
    decoder_ = std::make_unique<Decoder>(
        *track->stream->codecpar,
        DecoderSetup{.nvdec = options_.nvdec,
                     .pool = options_.pool,
                     .frames_held = options_.frames_held,
                     .needs_libvpx = has_alpha,
                     .is_low_delay = goal_ == Goal::low_delay && !has_frame_threads_,
                     .assumes_reordering = goal_ == Goal::throughput});
    info_.codec = avcodec_get_name(track->stream->codecpar->codec_id);
    track_ = std::move(track);
    is_restarting_ = true;
    is_new_ = true;
  }

  void close() {
    decoder_.reset();
    times_ = {};
    is_draining_ = has_given_a_frame_ = false;
  }

  void forget_history() {
    history_.clear();
    history_bytes_ = 0;
    given_.clear();
  }

  /// Keeps the packets that software would need in order to take over from NVDEC.
  void remember(const LivePacket& packet) {
    constexpr std::size_t most_bytes = 256U << 20U;
    if (history_bytes_ > most_bytes) {
      forget_history();
    }
    if (options_.nvdec && !options_.insist_on_nvdec && (packet.is_key() || !history_.empty())) {
      history_.push_back(packet.clone());
      history_bytes_ += weight_of(packet);
    }
  }

  static std::size_t weight_of(const LivePacket& packet) {
    return packet.source.packet->size + 4096;
  }

  void note_given(const PacketMark& mark) {
    if (history_.empty()) {
      return;
    }
    given_.insert(mark.ordinal);
    for (; mark.is_key && !history_.empty() && history_.front().mark.ordinal < mark.ordinal;
         history_.pop_front()) {
      history_bytes_ -= weight_of(history_.front());
      given_.erase(history_.front().mark.ordinal);
    }
  }

  void send(LivePacket packet) {
    remember(packet);
    const PacketMark& mark = packet.mark;
    AVPacket& own = *packet.source.packet;
    if (is_restarting_) {
      if (mark.headers && *mark.headers != StreamHeaders()) {
        mark.headers->restore_in(own, *track_->stream->codecpar);
      }
      if (!is_new_) {
        decoder_->restart_at(own);
      }
      is_restarting_ = is_new_ = false;
      first_serial_ = sent_;
    }
    // HLS loses no packets, but a segment may begin its packet counters anew.
    has_met_damage_ |=
        has_given_a_frame_ && (own.flags & AV_PKT_FLAG_CORRUPT) != 0 && info_.container != "hls";
    in_decoder_.at(sent_ % in_decoder_.size()) = {
        mark, !options_.nvdec && given_.erase(mark.ordinal) > 0};
    times_.add(mark);
    arrival_ = packet.arrival;
    // As in LinearDecoder, a serial number lets each frame identify its packet.
    own.pts = sent_++;
    own.dts = mark.decoding_time ? mark.decoding_time->count() : AV_NOPTS_VALUE;
    decoder_->send(&own);
  }

  std::optional<LiveFrame> give(Decoded& decoded, Clock::time_point started) {
    const AVFrame& picture = *decoded.frame;
    const std::int64_t serial = picture.pts;
    decoder_->take_corrupt_packet(serial);
    const bool has_error = decoder_->take_error() && has_given_a_frame_;
    if (serial >= 0 && serial < first_serial_) {
      return std::nullopt;  // from before a flush
    }
    const bool is_known =
        serial >= 0 && serial < sent_ && sent_ - serial <= std::ssize(in_decoder_);
    const Sent sent = is_known ? in_decoder_.at(serial % in_decoder_.size()) : Sent{};
    const std::optional<Duration> time = times_.take(
        sent.mark, picture.pict_type == AV_PICTURE_TYPE_B && decoder_->context().has_b_frames > 0);
    if (sent.is_given) {
      return std::nullopt;
    }
    decoded.coded_format = options_.nvdec ? decoder_->context().sw_pix_fmt
                                          : static_cast<AVPixelFormat>(picture.format);
    decoded.track = track_;
    decoded.packet = sent.mark;
    complete_colour_tags(decoded);
    Frame frame = importer_.import(decoded, options_);
    note_given(sent.mark);
    has_met_damage_ |= has_error || picture.decode_error_flags != 0;
    has_given_a_frame_ = true;

    if (next_number_ == 0) {
      clock_.restart(time.value_or(sent.mark.decoding_time.value_or(Duration{})));
    }
    Presentation& shown = frame.presentation;
    shown.number = next_number_++;
    shown.time =
        clock_.advance(time ? time : time_of(picture.pkt_dts, duration_tick), sent.mark.duration);
    shown.duration = clock_.end() - shown.time;
    decoded_length_ += shown.duration;
    frame.decode_start = started;
    frame.decode_time = Clock::now() - started - frame.repack_time.value_or(Duration{});
    if (!options_.nvdec) {
      options_.why_not_nvdec =
          why_never_nvdec(info_, frame.format()).value_or(options_.why_not_nvdec);
    }
    return LiveFrame{std::move(frame), arrival_};
  }

  MediaInfo info_;
  DecoderOptions options_;
  Goal goal_;
  FrameImporter importer_;
  std::deque<std::optional<LivePacket>> queue_;

  std::unique_ptr<Decoder> decoder_;
  std::shared_ptr<const VideoTrack> track_;  // the track that the decoder was opened for
  bool is_new_ = false;                      // the decoder has had no packet
  bool is_restarting_ = false;               // the next packet follows no other
  bool is_draining_ = false;
  std::array<Sent, 256> in_decoder_;  // a ring buffer, indexed by serial number
  std::int64_t sent_ = 0;
  std::int64_t first_serial_ = 0;  // since the latest restart
  Clock::time_point arrival_;      // of the latest packet sent

  std::deque<LivePacket> history_;  // from the latest keyframe that has come out
  std::size_t history_bytes_ = 0;
  std::set<std::int64_t> given_;  // the ordinals of those whose frames have come out

  DisplayTimes times_;
  FrameClock clock_;
  FrameNumber next_number_ = 0;
  bool has_given_a_frame_ = false;  // since the latest restart
  bool has_met_damage_ = false;

  Duration busy_{};  // the time spent on `decoded_length_` of video
  Duration decoded_length_{};
  bool has_frame_threads_ = false;
};

LiveDecoder::LiveDecoder(const MediaInfo& info, DecoderOptions options, Goal goal)
    : state_(std::make_unique<State>(info, std::move(options), goal)) {}

LiveDecoder::~LiveDecoder() = default;

void LiveDecoder::send(const LivePacket& packet) {
  state_->add(packet.clone());
}

void LiveDecoder::drain() {
  state_->add(std::nullopt);
}

void LiveDecoder::flush() {
  state_->flush();
}

std::optional<LiveFrame> LiveDecoder::receive() {
  return state_->receive();
}

DecoderReport LiveDecoder::report() const {
  return state_->report();
}

bool LiveDecoder::has_met_damage() const {
  return state_->has_met_damage();
}

}  // namespace blitlens
