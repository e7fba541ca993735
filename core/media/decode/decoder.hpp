#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/media/decode/frame_pool.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

struct DecoderSetup {
  std::shared_ptr<const NvdecDevice> nvdec;  ///< null for software decoding
  std::shared_ptr<FramePool> pool;           ///< memory for software decoding; may be null
  /// The most frames that the caller holds at once. NVDEC gets this many extra surfaces.
  int frames_held = most_nvdec_frames_held;
  /// Decode on one thread and into black buffers, so that damaged pictures come out the same each
  /// time. Otherwise software decoding uses all cores.
  bool is_repeatable = false;
  /// The stream is VP8 or VP9 with alpha, which only libvpx decodes.
  bool needs_libvpx = false;
  /// Threads share the work on one frame, so that none is held back for their sake.
  bool is_low_delay = false;
  /// Too little of the stream was probed to know how far it reorders frames. H.264 is then taken to
  /// reorder as far as its headers allow, because the decoder otherwise loses a frame to find out.
  bool assumes_reordering = false;
};

/// Wraps an FFmpeg video decoder: packets in, frames out, in display order. Damaged packets are
/// skipped, as ffmpeg does.
///
/// With NVDEC, any call throws Unavailable if NVDEC cannot decode the stream, which may show only
/// at a format change in mid-stream. The Decoder is then unusable and must be replaced: software
/// decoding uses a different AVCodec for some streams, and always needs different threading.
class Decoder : Immovable {
 public:
  Decoder(const AVCodecParameters& stream, DecoderSetup setup);

  const AVCodecContext& context() const { return *context_; }

  /// Sends a packet, or null to end the stream. Call only after `receive` has returned
  /// `needs_packet`.
  void send(const AVPacket* packet);

  enum class Result : std::uint8_t { frame, needs_packet, ended };
  /// Gets the next frame. A frame that was only partly readable has `decode_error_flags` set.
  /// Throws if a frame exceeds the size limits.
  Result receive(AVFrame& frame);

  /// Whether the decoder has skipped a damaged packet since the last call.
  bool take_error();

  /// The highest timestamp, up to `up_to`, of the packets found to be corrupt so far. Later frames
  /// may be predicted from that packet. Clears the record up to `up_to`, so none is reported twice.
  std::optional<std::int64_t> take_corrupt_packet(std::int64_t up_to);

  /// Prepares for a seek. Call before sending the keyframe. Frames from before the seek may still
  /// come out.
  void restart_at(const AVPacket& keyframe);

 private:
  static AVPixelFormat choose_format(AVCodecContext* context, const AVPixelFormat* offered);
  static int get_buffer(AVCodecContext* context, AVFrame* frame, int flags);
  static void note_damage(const AVCodecContext& context, bool is_concealed);
  bool push_out_a_frame();
  void note_status(int status);
  void prepare(AVFrame& frame, Size picture);
  void check_oldest_stamps();
  void apply_thread_reports(AVFrame* frame);
  void check_nvdec(int status) const;

  /// A frame that has been stamped with blank marks.
  struct Stamped {
    ffmpeg::FramePtr frame;
    Size picture;
  };

  std::shared_ptr<const NvdecDevice> nvdec_;
  std::shared_ptr<FramePool> pool_;
  ffmpeg::ParametersPtr parameters_;
  bool paints_black_;
  bool stamps_;

  // Guards the next five fields, which FFmpeg's threads write. They identify frames and packets by
  // timestamp.
  std::mutex mutex_;
  std::multimap<std::int64_t, Stamped> stamped_;
  std::set<std::int64_t> corrupt_frames_;   // not yet returned by `receive`
  std::set<std::int64_t> corrupt_packets_;  // not yet reported by `take_corrupt_packet`
  std::optional<std::int64_t> latest_allocated_;
  Size refused_size_;

  ffmpeg::CodecPtr context_;
  ffmpeg::PacketPtr latest_idr_;  // kept only for H.264 on NVDEC
  int frames_pushed_out_ = 0;
  int expected_errors_ = 0;
  bool has_error_ = false;
  bool is_draining_ = false;
  bool nvdec_was_refused_ = false;
};

}  // namespace blitlens
