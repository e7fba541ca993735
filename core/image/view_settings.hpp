#pragma once

#include <optional>
#include <vector>

#include "blitlens/display.hpp"
#include "core/image/frame.hpp"

// Positions a picture on the screen. Screen coordinates are in device pixels, from the top left.

namespace blitlens {

struct Vector {
  double x = 0;
  double y = 0;

  bool operator==(const Vector&) const = default;
};

struct Zoom {
  static constexpr double most = 256;

  std::optional<double> scale;  ///< device pixels per stored row; empty means fit to the pane
  Vector centre{0.5, 0.5};      ///< the point of the upright picture at the pane's centre, 0 to 1

  bool operator==(const Zoom&) const = default;
};

/// How a picture is shown together with its original: the unfiltered picture, or Frame::reference.
enum class Comparison : std::uint8_t {
  off,
  wipe,
  side_by_side,
  difference,
  flip,  ///< one of the two alone; see ViewSettings::shows_original
  ssim,  ///< a heat map of their local SSIM; see `ssim_scale`
};
enum class Channel : std::uint8_t { all, red, green, blue, alpha };

constexpr std::string_view name(Channel channel) {
  constexpr std::array names{"All", "Red", "Green", "Blue", "Alpha"};
  return names.at(static_cast<std::size_t>(channel));
}

inline constexpr std::array all_colormaps{Colormap::gray,  Colormap::turbo,    Colormap::viridis,
                                          Colormap::magma, Colormap::coolwarm, Colormap::labels};

constexpr std::string_view name(Colormap colormap) {
  constexpr std::array names{"gray", "turbo", "viridis", "magma", "coolwarm", "labels"};
  return names.at(static_cast<std::size_t>(colormap));
}

/// Display settings for a finished frame. None of them changes the frame's pixels.
struct ViewSettings {
  Zoom zoom;
  Channel channel = Channel::all;
  bool shows_values = true;  ///< show pixel values when zoomed in far enough
  Comparison comparison = Comparison::off;
  double wipe = 0.5;  ///< the divider's position, as a fraction of the viewport's width
  int gain = 8;       ///< amplifies Comparison::difference
  DisplaySettings display;
  std::optional<Rect> crop;  ///< the only part of the upright picture that is shown
  /// Whether Comparison::flip shows the original, which is B of two videos.
  bool shows_original = false;

  bool operator==(const ViewSettings&) const = default;
};

/// The position of an upright, aspect-corrected picture in a pane. The picture cannot be panned out
/// of sight: it is centred if it fits, and otherwise always covers the centre of the pane. A crop
/// is placed as if it were the whole picture, but its pixels keep their coordinates.
class Placement {
 public:
  /// A crop that is wholly outside the picture is ignored.
  Placement(Size stored, const Presentation& presentation, const Rect& pane, const Zoom& zoom,
            const std::optional<Rect>& crop = {});

  /// The part of the upright picture that is placed: the crop, or else all of it.
  const Rect& part() const { return part_; }
  /// Device pixels per stored row.
  double scale() const { return scale_; }
  /// The size of one picture pixel on the screen.
  Vector pixel_size() const { return {shape_.x * scale_, shape_.y * scale_}; }
  /// The top-left corner of `part`, rounded to a device pixel so that 100% zoom is exact.
  Vector corner() const;
  /// The centre of the pane.
  Vector middle() const;
  /// The part of the pane that the picture covers.
  Rect covered() const;
  /// The pixels of the stored picture that drawing reads: those in sight, and a border around them
  /// as wide as the scaling filter reaches.
  Rect pixels_drawn() const;

  /// Maps a screen position to the upright picture, in pixels and fractions of them.
  Vector to_picture(Vector position) const;
  Vector to_screen(Vector place) const;
  /// The pixel of the upright picture at a screen position. Empty outside `part`.
  std::optional<Point> pixel_at(Vector position) const;

  /// The zoom at a new scale, keeping the picture point under `anchor` in place where possible.
  Zoom scaled_to(double scale, Vector anchor) const;
  Zoom moved_by(Vector shift) const;

 private:
  Vector extent() const;
  double scale_to_fit() const;
  Zoom clamped_zoom(Vector centre, double scale) const;

  Orientation orientation_;
  Size size_;  // of the upright picture
  Rect part_;
  Vector shape_;  // a pixel's size on the screen at a scale of 1
  Rect pane_;
  double scale_;
  Vector centre_;
};

/// The panes to draw: one, or for side-by-side comparison the left and then the right.
std::vector<Rect> panes_for(Comparison comparison, Size viewport);

}  // namespace blitlens
