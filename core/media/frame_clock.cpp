#include "core/media/frame_clock.hpp"

namespace blitlens {
namespace {

constexpr AVRational nanosecond{1, 1'000'000'000};

Duration period_of(Ratio rate) {
  return Duration(av_rescale(nanosecond.den, rate.denominator, rate.numerator));
}

Duration longest_gap_in(const AVFormatContext& container) {
  using namespace std::chrono_literals;
  return (container.iformat->flags & AVFMT_TS_DISCONT) != 0 ? longest_gap_in_a_broadcast
                                                            : Duration(24h);
}

}  // namespace

FrameClock::FrameClock(const Demuxer& demuxer)
    : time_base_(demuxer.stream().time_base),
      nominal_duration_(period_of(demuxer.info().frame_rate)),
      has_timestamps_(demuxer.has_timestamps()),
      longest_gap_(longest_gap_in(demuxer.container())) {}

void FrameClock::restart(Duration time) {
  time_ = time;
  duration_ = {};
  timestamp_.reset();
}

Duration FrameClock::advance(std::int64_t timestamp, std::int64_t duration) {
  const auto is_plausible = [&](Duration gap) { return gap > Duration{} && gap <= longest_gap_; };

  Duration step = duration_;
  if (has_timestamps_ && timestamp != AV_NOPTS_VALUE) {
    const Duration stamped = to_duration(timestamp);
    if (timestamp_ && is_plausible(stamped - *timestamp_)) {
      step = stamped - *timestamp_;
    }
    timestamp_ = stamped;
  } else if (timestamp_) {
    *timestamp_ += step;
  }
  time_ += step;
  duration_ = is_plausible(to_duration(duration)) ? to_duration(duration) : nominal_duration_;
  return time_;
}

Duration FrameClock::to_duration(std::int64_t ticks) const {
  return Duration(av_rescale_q(ticks, time_base_, nanosecond));
}

}  // namespace blitlens
