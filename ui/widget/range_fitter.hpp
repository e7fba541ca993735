#pragma once

#include <optional>

#include "blitlens/display.hpp"
#include "core/gl/texture.hpp"
#include "core/render/frame_metadata.hpp"

namespace blitlens::ui {

/// Fits the display range to the first picture, and then holds it for as long as it shows the
/// pictures that follow. During playback the range changes only if most of a picture has left it,
/// which a few rows reveal twice a second. Frames that cannot need a fit are never read.
class RangeFitter {
 public:
  /// The time between looks at a stream, and without a new frame before a picture counts as still.
  static constexpr std::chrono::milliseconds interval{500};

  RangeFit fit() const { return fit_; }
  /// Forgets the range, so that the next picture is fitted anew.
  void restart(RangeFit fit);
  /// While a player plays, no picture counts as still, however long it stays.
  void set_playing(bool is_playing) { is_playing_ = is_playing; }

  /// The range for a frame that is about to be drawn, or empty for the full range. It may download
  /// the texture, and then waits for the GPU.
  std::optional<ValueRange> range_for(const gl::Texture& texture, const FrameMetadata& frame);
  /// Whether `range_for` should be called again if no other frame comes within `interval`.
  bool has_unchecked_frame() const { return has_unchecked_frame_; }

 private:
  enum class State : std::uint8_t {
    new_content,
    blank,     ///< the pictures so far had a single value, or none
    holding,   ///< `range_` suited the last picture that was checked
    needless,  ///< ordinary pictures, which keep the full range
  };

  bool applies_to(const FrameMetadata& frame) const;
  void check_still(const gl::Texture& texture, const WorkingFormat& format);
  void check_stream(const gl::Texture& texture, const WorkingFormat& format);

  RangeFit fit_ = RangeFit::if_needed;
  State state_ = State::new_content;
  std::optional<ValueRange> range_;
  FrameMetadata last_;
  Clock::time_point last_frame_at_;
  Clock::time_point checked_at_;
  Clock::time_point widened_at_;
  bool has_unchecked_frame_ = false;
  bool is_playing_ = false;
};

}  // namespace blitlens::ui
