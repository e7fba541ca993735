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
  std::shared_ptr<const NvdecDevice> nvdec;  ///< null for software
  std::shared_ptr<FramePool> pool;           ///< for software to decode into; may be null
  int frames_held = most_nvdec_frames_held;  ///< for which NVDEC gets surfaces besides its own
  /// On one thread and into blank buffers, so that damaged pictures come out the same each time.
  /// Otherwise software decodes on all cores.
  bool is_repeatable = false;
};

/// Packets in, frames out, in display order. Damaged packets are passed over, as ffmpeg does.
///
/// On NVDEC, any call throws Unavailable when that cannot take the stream, which may show only at
/// a change of format in the middle. The decoder is then spent: the software one is another codec
/// for some streams, and always needs other threading.
class Decoder : Immovable {
 public:
  Decoder(const AVCodecParameters& stream, DecoderSetup setup);

  const AVCodecContext& context() const { return *context_; }

  /// Only after `receive` has asked for more. Null ends the stream.
  void send(const AVPacket* packet);

  enum class Result : std::uint8_t { frame, needs_packet, ended };
  /// A frame that was only partly readable has `decode_error_flags`. Throws if one is beyond the
  /// limits of size.
  Result receive(AVFrame& frame);

  /// Whether it has passed over a packet as damaged since the last call.
  bool take_error();

  /// The timestamp of the last packet that it has so far found to be spoilt, if that came no later
  /// than the one with this timestamp. Each is told once. Later frames may be predicted from it.
  std::optional<std::int64_t> take_spoilt_packet(std::int64_t up_to);

  /// For a seek, before the keyframe is sent. Frames from before it may still come out.
  void restart_at(const AVPacket& keyframe);

 private:
  static AVPixelFormat choose_format(AVCodecContext* context, const AVPixelFormat* offered);
  static int get_buffer(AVCodecContext* context, AVFrame* frame, int flags);
  static void note_damage(const AVCodecContext& context, bool is_concealed);
  bool push_out_a_frame();
  void note_status(int status);
  void prepare(AVFrame& frame, Size picture);
  void check_oldest_stamps();
  void heed_threads(AVFrame* frame);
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

  std::mutex mutex_;  // guards the next five, which FFmpeg's threads write. All are by timestamp
  std::multimap<std::int64_t, Stamped> stamped_;
  std::set<std::int64_t> spoilt_frames_;   // that are yet to come out
  std::set<std::int64_t> spoilt_packets_;  // that are yet to be told
  std::optional<std::int64_t> latest_allocated_;
  Size refused_size_;

  ffmpeg::CodecPtr context_;
  ffmpeg::PacketPtr latest_idr_;  // of H.264 on NVDEC
  int frames_pushed_out_ = 0;
  int errors_excused_ = 0;
  bool has_error_ = false;
  bool is_draining_ = false;
  bool nvdec_was_refused_ = false;
};

}  // namespace blitlens
