#pragma once

#include <optional>
#include <vector>

#include "core/image/frame.hpp"

// Where a picture lies on the screen. All lengths there are in device pixels, from the top left.

namespace blitlens {

struct Vector {
  double x = 0;
  double y = 0;

  bool operator==(const Vector&) const = default;
};

struct Zoom {
  static constexpr double most = 256;

  std::optional<double> scale;  ///< device pixels per stored row; empty to fit
  Vector centre{0.5, 0.5};      ///< the point of the upright picture in the middle, from 0 to 1

  bool operator==(const Zoom&) const = default;
};

enum class Comparison : std::uint8_t { off, wipe, side_by_side, difference };
enum class Channel : std::uint8_t { all, red, green, blue, alpha };

constexpr std::string_view name(Channel channel) {
  constexpr std::array names{"All", "Red", "Green", "Blue", "Alpha"};
  return names.at(static_cast<std::size_t>(channel));
}

/// How the user looks at a finished frame. None of it changes the frame.
struct Viewing {
  Zoom zoom;
  Channel channel = Channel::all;
  bool shows_values = true;  ///< of the pixels, where they are large enough
  Comparison comparison = Comparison::off;
  double wipe = 0.5;  ///< across the viewport
  int gain = 8;       ///< of the difference

  bool operator==(const Viewing&) const = default;
};

/// An upright picture, in its true shape, behind a pane. It cannot be moved out of sight: if it
/// fits it is centred, and otherwise it reaches the middle of the pane.
class Placement {
 public:
  Placement(Size stored, const Presentation& presentation, const Rect& pane, const Zoom& zoom);

  /// As in Zoom.
  double scale() const { return scale_; }
  /// Of one pixel.
  Vector pixel_size() const { return {shape_.x * scale_, shape_.y * scale_}; }
  /// The picture's top left, which is on a whole device pixel so that 1:1 is exact.
  Vector corner() const;
  /// Of the pane.
  Vector middle() const;
  /// The part of the pane that it covers.
  Rect covered() const;

  /// Of the upright picture. Empty beside it.
  std::optional<Point> pixel_at(Vector position) const;

  /// With the point of the picture at `anchor` staying there, as far as it can.
  Zoom scaled_to(double scale, Vector anchor) const;
  Zoom moved_by(Vector shift) const;

 private:
  Vector extent() const;
  double scale_to_fit() const;
  Zoom confined(Vector centre, double scale) const;

  Size size_;     // upright
  Vector shape_;  // of a pixel, at a scale of 1
  Rect pane_;
  double scale_;
  Vector centre_;
};

/// One, or side by side two: the original's, then the filtered picture's.
std::vector<Rect> panes_for(Comparison comparison, Size viewport);

}  // namespace blitlens
