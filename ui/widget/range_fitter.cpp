#include "ui/widget/range_fitter.hpp"

#include <algorithm>

#include "core/image/value_range.hpp"

namespace blitlens::ui {
namespace {

/// A range is given up once it clips more than this fraction of a picture.
constexpr double most_clipped = 0.5;

cv::Mat spread_rows(const gl::Texture& texture) {
  const auto [width, height] = texture.size();
  const int count = std::min(height, 16);
  cv::Mat rows;
  for (int row = 0; row < count; ++row) {
    rows.push_back(texture.read_values({0, ((2 * row) + 1) * height / (2 * count), {width, 1}}));
  }
  return rows;
}

bool is_blank(const cv::Mat& pixels, const WorkingFormat& format) {
  const std::optional<ValueRange> found = finite_range(pixels, format);
  return !found || found->low == found->high;
}

bool is_same_kind(const FrameMetadata& one, const FrameMetadata& other) {
  return one.source.pixel == other.source.pixel && one.source.size == other.source.size &&
         one.result.full_scale == other.result.full_scale;
}

}  // namespace

void RangeFitter::restart(RangeFit fit) {
  fit_ = fit;
  state_ = State::new_content;
  range_.reset();
  has_unchecked_frame_ = false;
}

std::optional<ValueRange> RangeFitter::range_for(const gl::Texture& texture,
                                                 const FrameMetadata& frame) {
  if (!applies_to(frame) || !is_same_kind(frame, last_)) {
    restart(fit_);
  }
  const auto now = Clock::now();
  const bool is_still = !is_playing_ && now - last_frame_at_ >= interval;
  // The viewer's histogram follows the range, so widening it also brings a new generation.
  const bool has_new_settings =
      frame.generation != last_.generation && now - widened_at_ >= interval;
  if (has_new_settings || frame.presentation.number != last_.presentation.number) {
    last_frame_at_ = now;
    has_unchecked_frame_ = true;
  }
  last_ = frame;

  if (!applies_to(frame) || state_ == State::needless) {
    has_unchecked_frame_ = false;
  } else if (state_ == State::new_content || has_new_settings ||
             (has_unchecked_frame_ && is_still)) {
    check_still(texture, frame.result);
    checked_at_ = now;
    has_unchecked_frame_ = false;
  } else if (has_unchecked_frame_ && now - checked_at_ >= interval) {
    check_stream(texture, frame.result);
    checked_at_ = now;
  }
  return range_;
}

bool RangeFitter::applies_to(const FrameMetadata& frame) const {
  const bool is_data =
      frame.source.pixel.layout == Layout::grey && !frame.source.colour.is_tone_mapped();
  return fit_ == RangeFit::always || (fit_ == RangeFit::if_needed && is_data);
}

void RangeFitter::check_still(const gl::Texture& texture, const WorkingFormat& format) {
  const cv::Mat pixels = texture.read_values();
  if (state_ == State::holding) {
    const Visibility seen = visibility(range_.value_or(full_range(format)), pixels, format);
    if (range_ && !seen.is_faint && seen.clipped <= most_clipped) {
      return;
    }
  }
  range_ = fitted_range(fit_, pixels, format);
  if (is_blank(pixels, format)) {
    state_ = State::blank;
  } else {
    state_ = range_ || holds_measurements(format) ? State::holding : State::needless;
  }
}

void RangeFitter::check_stream(const gl::Texture& texture, const WorkingFormat& format) {
  if (state_ == State::blank) {
    // An ordinary video that fades in from black would be fitted to its first dim frame.
    if ((fit_ == RangeFit::always || holds_measurements(format)) &&
        !is_blank(spread_rows(texture), format)) {
      check_still(texture, format);
    }
    return;
  }
  const std::optional<ValueRange> held = range_;
  const bool can_clip = held || format.pixel.is_float;
  if (!can_clip ||
      visibility(held.value_or(full_range(format)), spread_rows(texture), format).clipped <=
          most_clipped) {
    return;
  }
  range_ = fitted_range(fit_, texture.read_values(), format);
  if (range_ && held) {  // widening cannot swing back and forth
    range_ = {std::min(range_->low, held->low), std::max(range_->high, held->high)};
    widened_at_ = Clock::now();
  }
}

}  // namespace blitlens::ui
