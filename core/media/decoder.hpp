#pragma once

#include <cstdint>
#include <memory>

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
  Result receive(AVFrame& frame);

  /// For a seek, before the keyframe is sent. Frames from before it may still come out.
  void restart_at(const AVPacket& keyframe);

 private:
  static AVPixelFormat choose_format(AVCodecContext* context, const AVPixelFormat* offered);
  static int get_buffer(AVCodecContext* context, AVFrame* frame, int flags);
  bool push_out_a_frame();
  void check_nvdec(int status) const;

  std::shared_ptr<const NvdecDevice> nvdec_;
  std::shared_ptr<FramePool> pool_;
  const AVCodecParameters* parameters_;
  Owned<AVCodecContext, avcodec_free_context> context_;
  ffmpeg::PacketPtr latest_idr_;  // of H.264 on NVDEC
  int frames_pushed_out_ = 0;
  bool is_draining_ = false;
  bool nvdec_was_refused_ = false;
};

}  // namespace blitlens
