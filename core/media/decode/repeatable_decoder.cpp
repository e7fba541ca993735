#include "core/media/decode/repeatable_decoder.hpp"

#include <utility>

namespace blitlens {

bool RepeatableDecoder::repeat(Decoded& decoded, FrameNumber number,
                               const std::function<bool()>& give_up) {
  constexpr std::int64_t furthest_reordering = 32;
  if (started_at_ != decoded.repeat_from->ordinal || number <= latest_number_) {
    start_at(*decoded.repeat_from);
  }
  // The decoder's position counts as unknown until the wanted frame has come out.
  const std::optional<std::int64_t> start = std::exchange(started_at_, std::nullopt);
  while (!give_up || !give_up()) {
    std::optional<Decoded> again = decoder_->next();
    if (again && again->packet.ordinal == decoded.packet.ordinal) {
      again->frame->decode_error_flags |= decoded.frame->decode_error_flags;
      decoded.frame = std::move(again->frame);
      decoded.coded_format = again->coded_format;
      started_at_ = start;
      latest_number_ = number;
    } else if (again && again->packet.ordinal < decoded.packet.ordinal + furthest_reordering) {
      continue;
    }
    decoded.repeat_from.reset();
    return true;
  }
  return false;
}

void RepeatableDecoder::start_at(const PacketMark& keyframe) {
  const auto open = [this] {
    decoder_ =
        std::make_unique<LinearDecoder>(input_, DecoderSetup{.pool = pool_, .is_repeatable = true});
  };
  if (!decoder_) {
    open();
  }
  if (!decoder_->restart_at(keyframe)) {
    open();  // the container cannot seek, so this frame is always decoded from the start
  }
  started_at_ = keyframe.ordinal;
}

}  // namespace blitlens
