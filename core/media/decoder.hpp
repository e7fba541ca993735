#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>

#include "core/media/ffmpeg.hpp"
#include "core/media/frame_pool.hpp"
#include "core/media/nvdec_device.hpp"

namespace blitlens {

/// Packets in, frames out, in display order. Damaged packets are passed over, as ffmpeg does.
///
/// On NVDEC, any call throws Unavailable when that cannot take the stream, which may show only at
/// a change of format in the middle. The decoder is then spent: the software one is another codec
/// for some streams, and always needs other threading.
class Decoder : Immovable {
 public:
  /// In software on all cores if `nvdec` is null, and then into `pool` if there is one. NVDEC gets
  /// surfaces for `frames_held` frames besides those that it needs itself.
  Decoder(const AVStream& stream, std::shared_ptr<const NvdecDevice> nvdec,
          std::shared_ptr<FramePool> pool, int frames_held);

  const AVCodecContext& context() const { return *context_; }

  /// Only after `receive` has asked for more. Null ends the stream.
  void send(const AVPacket* packet);

  enum class Result : std::uint8_t { frame, needs_packet, ended };
  /// A frame that was only partly readable has `decode_error_flags`. Throws if one is beyond the
  /// limits of size.
  Result receive(AVFrame& frame);

  /// Whether it has passed over a packet as damaged since the last call.
  bool take_error();

  /// For a seek, before the keyframe is sent. Frames from before it may still come out.
  void restart_at(const AVPacket& keyframe);

 private:
  static AVPixelFormat choose_format(AVCodecContext* context, const AVPixelFormat* offered);
  static int get_buffer(AVCodecContext* context, AVFrame* frame, int flags);
  static void note_concealment(const AVCodecContext& context);
  bool push_out_a_frame();
  void note_status(int status);
  void heed_threads(AVFrame* frame);
  void check_nvdec(int status) const;

  std::shared_ptr<const NvdecDevice> nvdec_;
  std::shared_ptr<FramePool> pool_;
  const AVCodecParameters* parameters_;

  std::mutex mutex_;                  // guards the next two, which FFmpeg's threads write
  std::set<std::int64_t> concealed_;  // the timestamps of frames that are yet to come out
  Size refused_size_;

  Owned<AVCodecContext, avcodec_free_context> context_;
  ffmpeg::PacketPtr latest_idr_;  // of H.264 on NVDEC
  int frames_pushed_out_ = 0;
  int errors_excused_ = 0;
  bool has_error_ = false;
  bool is_draining_ = false;
  bool nvdec_was_refused_ = false;
};

}  // namespace blitlens
