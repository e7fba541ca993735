#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "core/media/decoder.hpp"
#include "core/media/demuxer.hpp"
#include "core/media/frame_clock.hpp"

namespace blitlens {

struct Decoded {
  ffmpeg::FramePtr frame;
  FrameNumber number = 0;
  Duration time{};
  Duration duration{};
  PacketMark packet;  ///< the one that held this frame

  /// Whether decoding can start here. Some containers call every packet a keyframe.
  bool is_key() const;
};

/// A file's frames, numbered by counting them as they come out of the decoder. Timestamps play no
/// part in that, so no fault in them can change which picture frame N is.
class Sequence {
 public:
  /// Takes the arguments of Demuxer and Decoder, and throws as they do.
  Sequence(const Input& input, std::shared_ptr<const NvdecDevice> nvdec,
           std::shared_ptr<FramePool> pool = {}, int frames_held = most_nvdec_frames_held);

  const Demuxer& demuxer() const { return demuxer_; }
  const Decoder& decoder() const { return decoder_; }

  FrameNumber next_number() const { return waiting_ ? waiting_->number : next_number_; }
  /// Empty at the end.
  std::optional<Decoded> next();

  /// What it has met on its way.
  const Damage& damage() const { return damage_; }

  /// Makes the seek point's frame the next. If that fails, the sequence is spent.
  bool jump(const SeekPoint& point, Duration time);

 private:
  std::optional<Decoded> decode();
  void send_packet();
  void require_every_image(const std::optional<Decoded>& decoded) const;
  void look_for_damage(const std::optional<Decoded>& decoded);
  Decoded count(Decoded decoded);

  Demuxer demuxer_;
  Decoder decoder_;
  FrameClock clock_;
  std::array<PacketMark, 256> in_decoder_;  // by serial number, as a ring
  std::int64_t sent_ = 0;
  std::int64_t sent_before_jump_ = 0;
  FrameNumber next_number_ = 0;
  std::optional<Decoded> waiting_;

  Damage damage_;
  bool has_jumped_ = false;
  bool has_had_a_keyframe_ = false;
};

}  // namespace blitlens
