#include "core/compare/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace blitlens {
namespace {

/// Many containers round timestamps to milliseconds.
constexpr Duration timestamp_rounding = std::chrono::milliseconds(1);

Duration time_for(FrameNumber frames, Ratio rate) {
  constexpr double decades = 1e18;  // an absurd offset must not overflow
  return Duration(std::llround(
      std::clamp(static_cast<double>(frames) * 1e9 / rate.value(), -decades, decades)));
}

/// Tells 29.97 from 30, but not from 30000/1001.
bool rates_agree(Ratio a, Ratio b) {
  return std::abs((a.value() / b.value()) - 1) < 0.0005;
}

Duration shift_for(const VideoTiming& a, const VideoTiming& b, FrameNumber offset) {
  return offset >= 0 ? b.time_of(offset) : -a.time_of(-offset);
}

/// The frame that starts nearest to `time`. Of two that are equally near, it is the earlier.
FrameNumber frame_nearest(const VideoTiming& video, Duration time) {
  const FrameNumber shown = video.frame_at(time);
  return video.time_of(shown + 1) - time < time - video.time_of(shown) ? shown + 1 : shown;
}

/// The parts of `count` frames that lie outside `used`.
std::vector<FrameRange> frames_outside(const std::optional<FrameRange>& used, FrameNumber count) {
  std::vector<FrameRange> ranges{{0, used ? used->first - 1 : count - 1}};
  if (used) {
    ranges.push_back({used->last + 1, count - 1});
  }
  std::erase_if(ranges, [](const FrameRange& range) { return range.last < range.first; });
  return ranges;
}

}  // namespace

VideoTiming VideoTiming::of(const MediaInfo& info, SharedIndex index) {
  if (index && !index->is_complete) {
    index = nullptr;
  }
  const bool is_plain = index ? index->is_of_plain_frames() : info.input.raw.has_value();
  return {info.frame_rate, !is_plain || info.input.rate != Input().rate, std::move(index)};
}

std::optional<FrameNumber> VideoTiming::count() const {
  return index ? std::optional(index->count()) : std::nullopt;
}

Duration VideoTiming::time_of(FrameNumber number) const {
  const FrameNumber listed = std::clamp<FrameNumber>(number, 0, count().value_or(0));
  return (index ? index->time_of(listed) : Duration{}) + time_for(number - listed, rate);
}

FrameNumber VideoTiming::frame_at(Duration time) const {
  const Duration length = index ? index->length() : Duration{};
  if (index && time >= Duration{} && time < length) {
    return index->frame_at(time);
  }
  const bool is_after = time >= length;
  const double frames = in_seconds(is_after ? time - length : time) * rate.value();
  return (is_after ? count().value_or(0) : 0) + std::llround(std::floor(frames + 1e-3));
}

Pairing::Pairing(VideoTiming a, VideoTiming b, FrameNumber offset)
    : a_(std::move(a)), b_(std::move(b)), offset_(offset), shift_(shift_for(a_, b_, offset)) {
  if (b_.count() == 1) {
    rule_ = a_.count() == 1 ? Rule::by_number : Rule::still;
  } else if (a_.has_own_rate && b_.has_own_rate && a_.count() != 1 && !is_retimed() &&
             !keeps_step()) {
    rule_ = Rule::by_time;
  }
}

/// Whether the videos seem to have the same frames with other timestamps. They do if they have as
/// many. Between rates as near as 23.976, 24 and 25 they also do if their frame counts agree much
/// better than their durations, which a conversion of the rate would have kept.
bool Pairing::is_retimed() const {
  if (!a_.index || !b_.index) {
    return false;
  }
  if (a_.index->count() == b_.index->count()) {
    return true;
  }
  const bool are_rates_near = std::abs(std::log(a_.rate.value() / b_.rate.value())) < 0.05;
  const double gap_by_number =
      static_cast<double>(a_.index->count() - b_.index->count()) + static_cast<double>(offset_);
  const double gap_by_time =
      in_seconds(a_.index->length() + shift_ - b_.index->length()) * b_.rate.value();
  return are_rates_near && !rates_agree(a_.rate, b_.rate) &&
         (2 * std::abs(gap_by_number)) + 0.5 < std::abs(gap_by_time);
}

/// Whether pairing by time would give the same pairs as pairing by number.
bool Pairing::keeps_step() const {
  if (!a_.index || !b_.index) {
    return rates_agree(a_.rate, b_.rate);
  }
  const FrameNumber end = std::min(a_.index->count(), b_.index->count() - offset_);
  for (FrameNumber number = std::max<FrameNumber>(0, -offset_); number < end; ++number) {
    if (nearest_in_b(number) != number + offset_) {
      return false;
    }
  }
  return true;
}

/// The frame of B that is on screen when A's frame begins, or the next if that is at least as near
/// and begins while A's frame lasts. A conversion of the rate puts a picture in the same place.
FrameNumber Pairing::nearest_in_b(FrameNumber number) const {
  const Duration start = a_.time_of(number) + shift_;
  const Duration end = a_.time_of(number + 1) + shift_;
  const FrameNumber shown = b_.frame_at(start);
  const Duration next = b_.time_of(shown + 1);
  const Duration since = start - b_.time_of(shown);
  const Duration rounding = std::min({timestamp_rounding, (end - start) / 4, since});
  return next - start <= since + rounding && next < end - rounding ? shown + 1 : shown;
}

FrameNumber Pairing::nearest_in_a(FrameNumber number) const {
  return rule_ == Rule::by_time ? frame_nearest(a_, b_.time_of(number) - shift_) : number - offset_;
}

FrameNumber Pairing::offset_that_pairs(FrameNumber in_a, FrameNumber in_b) const {
  if (rule_ != Rule::by_time) {
    return in_b - in_a;
  }
  const Duration shift = b_.time_of(in_b) - a_.time_of(in_a);
  return shift >= Duration{} ? frame_nearest(b_, shift) : -frame_nearest(a_, -shift);
}

Pairing Pairing::moved_to(FrameNumber offset) const {
  Pairing moved = *this;
  moved.offset_ = offset;
  moved.shift_ = shift_for(a_, b_, offset);
  return moved;
}

FrameNumber Pairing::position_in_b(FrameNumber number) const {
  if (rule_ == Rule::still) {
    return 0;
  }
  return rule_ == Rule::by_time ? nearest_in_b(number) : number + offset_;
}

std::optional<FrameNumber> Pairing::partner_of(FrameNumber number) const {
  const FrameNumber partner = position_in_b(number);
  const auto is_in = [](const VideoTiming& video, FrameNumber frame) {
    return frame >= 0 && (!video.index || frame < video.index->count());
  };
  return is_in(a_, number) && is_in(b_, partner) ? std::optional(partner) : std::nullopt;
}

std::optional<FrameRange> Pairing::paired() const {
  const FrameNumber count = a_.count().value_or(0);
  const auto first_to_reach = [&](FrameNumber position) {
    FrameNumber low = 0;
    for (FrameNumber high = count; low < high;) {
      const FrameNumber middle = low + ((high - low) / 2);
      if (position_in_b(middle) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  const FrameRange range{first_to_reach(0),
                         (b_.index ? first_to_reach(b_.index->count()) : count) - 1};
  return range.first <= range.last ? std::optional(range) : std::nullopt;
}

std::vector<FrameRange> Pairing::unpaired_in_a() const {
  return a_.index && b_.index ? frames_outside(paired(), a_.index->count())
                              : std::vector<FrameRange>();
}

std::vector<FrameRange> Pairing::unpaired_in_b() const {
  if (!a_.index || !b_.index) {
    return {};
  }
  std::optional<FrameRange> used = paired();
  if (used) {
    // A faster B has further frames while the last frame of A lasts.
    const FrameNumber last = position_in_b(used->last);
    used = {position_in_b(used->first), std::max(last, position_in_b(used->last + 1) - 1)};
  }
  return frames_outside(used, b_.index->count());
}

std::string Pairing::describe_rule() const {
  if (rule_ == Rule::still) {
    return "B is one picture, which is paired with every frame of A";
  }
  const bool have_rates = a_.has_own_rate && b_.has_own_rate && a_.count() != 1;
  if (!have_rates || rates_agree(a_.rate, b_.rate)) {
    return rule_ == Rule::by_time
               ? "Frames are paired by time, since the videos show them at different times"
               : "";
  }
  return fmt::format("Frames are paired by {} A has {:.5g} frames a second and B has {:.5g}",
                     rule_ == Rule::by_time ? "time, since" : "number, although", a_.rate.value(),
                     b_.rate.value());
}

std::string describe(const std::vector<FrameRange>& frames) {
  std::vector<std::string> parts;
  parts.reserve(frames.size());
  for (const auto& [first, last] : frames) {
    parts.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
  }
  if (parts.empty()) {
    return "";
  }
  const bool is_one = frames.size() == 1 && frames[0].first == frames[0].last;
  return fmt::format("{} {}", is_one ? "frame" : "frames", fmt::join(parts, " and "));
}

}  // namespace blitlens
