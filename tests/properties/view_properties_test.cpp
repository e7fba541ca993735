#include <cmath>
#include <numeric>
#include <utility>

#include <opencv2/core.hpp>

#include "core/image/view.hpp"
#include "core/image/view_settings.hpp"
#include "tests/properties/properties.hpp"

namespace blitlens::test {
namespace {

Orientation any_orientation() {
  return {any_flag(), any_flag(), any_flag()};
}

/// A picture of random size and orientation, shown in a pane at a random zoom.
struct AnyScene {
  Size stored{any_between(16, 4000), any_between(16, 4000)};
  Presentation presentation{.orientation = any_orientation(),
                            .pixel_aspect = {any_between(1, 4), any_between(1, 4)}};
  Rect pane{
      any_between(0, 900), any_between(0, 900), {any_between(100, 2000), any_between(100, 2000)}};
  Zoom zoom{std::exp(any_real(-3, 5)), {any_real(-1, 2), any_real(-1, 2)}};

  Placement placed(const Zoom& at) const { return {stored, presentation, pane, at}; }
  Size upright() const { return presentation.orientation.upright(stored); }
  Vector any_position() const {
    return {pane.x + any_real(0, pane.size.width), pane.y + any_real(0, pane.size.height)};
  }
};

RC_GTEST_PROP(ViewProperties, AFittedPictureTouchesTwoSidesInItsTrueShape, ()) {
  const AnyScene scene;
  const Placement placement = scene.placed({});
  const double shape =
      scene.stored.width * scene.presentation.pixel_aspect.value() / scene.stored.height;
  const double seen = scene.presentation.orientation.transpose ? 1 / shape : shape;
  const double width = std::min<double>(scene.pane.size.width, scene.pane.size.height * seen);
  const Rect covered = placement.covered();
  RC_ASSERT(std::abs(covered.size.width - width) <= 1.5);
  RC_ASSERT(std::abs(covered.size.height - (width / seen)) <= 1.5);
  RC_ASSERT(std::abs(covered.x - scene.pane.x - ((scene.pane.size.width - width) / 2)) <= 1);
}

RC_GTEST_PROP(ViewProperties, TheMiddleOfEachPixelProbesThatPixelAndBesideThemIsNone, ()) {
  const AnyScene scene;
  const Placement placement = scene.placed(scene.zoom);
  const Size size = scene.upright();
  for (const Point pixel : {Point{any_between(0, size.width - 1), any_between(0, size.height - 1)},
                            {-1, 0},
                            {0, -1},
                            {size.width, 0},
                            {0, size.height}}) {
    const Vector at{placement.corner().x + ((pixel.x + 0.5) * placement.pixel_size().x),
                    placement.corner().y + ((pixel.y + 0.5) * placement.pixel_size().y)};
    const bool is_inside =
        std::min(pixel.x, pixel.y) >= 0 && pixel.x < size.width && pixel.y < size.height;
    RC_ASSERT(placement.pixel_at(at) == (is_inside ? std::optional(pixel) : std::nullopt));
  }
}

RC_GTEST_PROP(ViewProperties, ZoomingInKeepsThePointUnderTheAnchor, ()) {
  const AnyScene scene;
  const Placement before =
      scene.placed({scene.placed({}).scale() * any_real(1, 8), scene.zoom.centre});
  const Rect covered = before.covered();
  RC_PRE(covered.size.width > 4 && covered.size.height > 4 && before.scale() < Zoom::most / 2);
  const Vector anchor{covered.x + any_real(2, covered.size.width - 2),
                      covered.y + any_real(2, covered.size.height - 2)};
  const Placement after = scene.placed(before.scaled_to(before.scale() * any_real(1.1, 2), anchor));
  const double growth = after.scale() / before.scale();
  RC_ASSERT(growth > 1.09);
  // Each corner is rounded to a device pixel.
  RC_ASSERT(std::abs(anchor.x - after.corner().x - ((anchor.x - before.corner().x) * growth)) <
            1.6);
  RC_ASSERT(std::abs(anchor.y - after.corner().y - ((anchor.y - before.corner().y) * growth)) <
            1.6);
}

RC_GTEST_PROP(ViewProperties, NoZoomOrDragTakesThePictureOffTheMiddleOfThePane, ()) {
  const AnyScene scene;
  Zoom zoom = scene.zoom;
  for (int n = 0; n < 6; ++n) {
    zoom = any_flag()
               ? scene.placed(zoom).moved_by({any_real(-1e5, 1e5), any_real(-1e5, 1e5)})
               : scene.placed(zoom).scaled_to(std::exp(any_real(-9, 9)), scene.any_position());
    const Placement now = scene.placed(zoom);
    const Vector from_corner{scene.pane.x + (scene.pane.size.width / 2.0) - now.corner().x,
                             scene.pane.y + (scene.pane.size.height / 2.0) - now.corner().y};
    RC_ASSERT(std::min(from_corner.x, from_corner.y) >= -0.51);
    RC_ASSERT(from_corner.x <= (scene.upright().width * now.pixel_size().x) + 0.51);
    RC_ASSERT(from_corner.y <= (scene.upright().height * now.pixel_size().y) + 0.51);
  }
}

RC_GTEST_PROP(ViewProperties, AStoredPointIsWhereOpenCvWouldHaveTakenThePixelFrom, ()) {
  const Size stored{any_between(1, 9), any_between(1, 9)};
  const Orientation orientation = any_orientation();
  cv::Mat_<int> seen(stored.height, stored.width);
  std::iota(seen.begin(), seen.end(), 0);
  seen = orientation.transpose ? cv::Mat_<int>(seen.t()) : seen;
  for (const auto& [is_flipped, axis] :
       {std::pair(orientation.flip_x, 1), {orientation.flip_y, 0}}) {
    if (is_flipped) {
      cv::flip(seen, seen, axis);
    }
  }
  const Point at{any_between(0, seen.cols - 1), any_between(0, seen.rows - 1)};
  const Point from = orientation.stored_point(at, stored);
  RC_ASSERT(seen(at.y, at.x) == (from.y * stored.width) + from.x);
}

RC_GTEST_PROP(ViewProperties, ARegionOfAPictureStartsAtItsOwnSampleOfEachPlane, ()) {
  PixelFormat pixel = nv12;
  pixel.layout = any_flag() ? Layout::planar : Layout::semi_planar;
  pixel.subsampling = {any_between(1, 2), any_between(1, 2)};
  pixel.depth = any_flag() ? 8 : 10;
  const Size size{any_between(2, 99), any_between(2, 99)};
  const Point chroma{any_between(0, (size.width - 1) / pixel.subsampling.width),
                     any_between(0, (size.height - 1) / pixel.subsampling.height)};
  const Point luma{chroma.x * pixel.subsampling.width, chroma.y * pixel.subsampling.height};
  // The picture's addresses are byte offsets, so no memory is needed.
  const auto whole = Picture<std::size_t>::packed({pixel, size}, 0);
  const auto [y, u, v, alpha] = whole.region({luma.x, luma.y, {1, 1}}).components();

  const int bytes = pixel.depth > 8 ? 2 : 1;
  const int columns = static_cast<int>(std::ceil(1.0 * size.width / pixel.subsampling.width));
  const int rows = static_cast<int>(std::ceil(1.0 * size.height / pixel.subsampling.height));
  const int place = (chroma.y * columns) + chroma.x;
  const bool is_planar = pixel.layout == Layout::planar;
  const int u_sample = (size.width * size.height) + (is_planar ? place : 2 * place);
  RC_ASSERT(std::cmp_equal(y.start, bytes * ((luma.y * size.width) + luma.x)));
  RC_ASSERT(std::cmp_equal(u.start, bytes * u_sample));
  RC_ASSERT(std::cmp_equal(v.start, bytes * (u_sample + (is_planar ? columns * rows : 1))));
}

}  // namespace
}  // namespace blitlens::test
