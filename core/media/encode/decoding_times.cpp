#include "core/media/encode/decoding_times.hpp"

#include <algorithm>

namespace blitlens {

void DecodingTimes::add_frame(std::int64_t time, std::int64_t duration) {
  undelivered_.push_back({time, duration});
  unused_times_.push_back(time);
  end_ = time + duration;
}

void DecodingTimes::stamp(AVPacket& packet) {
  const auto own = std::ranges::find(undelivered_, packet.pts, &Sent::time);
  if (own == undelivered_.end()) {
    throw Error("the encoder has made a packet for no frame");
  }
  packet.duration = own->duration;
  undelivered_.erase(own);

  if (packets_ == 0 && packet.dts == packet.pts) {
    delay_ = 0;  // the encoder has turned B-frames off, as libx264 does for lossless coding
  }
  // Packet N is decoded when frame N - delay is shown. The first `delay` packets are decoded one
  // period apart, before frame 0.
  packet.dts = unused_times_.front() - (std::max<std::int64_t>(delay_ - packets_, 0) * period_);
  if (packets_ >= delay_) {
    unused_times_.pop_front();
  }
  ++packets_;
}

void DecodingTimes::stretch_if_last(AVPacket& packet) const {
  if (undelivered_.empty() && packet.dts + (delay_ * period_) + packet.duration + 1 < end_) {
    packet.dts = packet.pts;
    packet.duration = end_ - packet.pts;
  }
}

}  // namespace blitlens
