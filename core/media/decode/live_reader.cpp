#include "core/media/decode/live_reader.hpp"

#include <utility>

#include "core/base/path_in_errors.hpp"

namespace blitlens {

LiveReader::LiveReader(const Input& input, DecoderOptions decoder, const std::stop_token& stop,
                       const LiveOptions& options)
    : demuxer_(with_path_in_errors(
          input.path, [&] { return std::make_unique<LiveDemuxer>(input, stop, options); })),
      decoder_(info(), std::move(decoder),
               is_real_time(demuxer_->kind()) ? LiveDecoder::Goal::low_delay
                                              : LiveDecoder::Goal::throughput) {}

std::optional<Frame> LiveReader::read() {
  return with_path_in_errors(info().input.path, [&]() -> std::optional<Frame> {
    std::optional<LiveFrame> live = decoder_.receive();
    for (; !live && !has_read_all_; live = decoder_.receive()) {
      feed();
    }
    if (decoder_.has_met_damage() && !damage_.near) {
      damage_.near = count_;
    }
    if (live) {
      Duration& time = live->frame.presentation.time;
      first_time_ = first_time_.value_or(time);
      time -= *first_time_;
      ++count_;
      return std::move(live->frame);
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    damage_.ends_early = demuxer_->ends_early();
    damage_.last_frame = count_ > 0 ? std::optional(count_ - 1) : std::nullopt;
    return std::nullopt;
  });
}

void LiveReader::feed() {
  try {
    if (const std::optional<LivePacket> packet = demuxer_->next()) {
      if (packet->is_video()) {
        decoder_.send(*packet);
      }
      return;
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  has_read_all_ = true;
  decoder_.drain();
}

}  // namespace blitlens
