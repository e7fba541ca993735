#include "core/image/view_settings.hpp"

#include <gtest/gtest.h>

namespace blitlens {
namespace {

Rect fitted(Size stored, const Presentation& presentation, Size viewport) {
  return Placement(stored, presentation, {.size = viewport}, {}).covered();
}

TEST(Placement, FitsThePictureInItsTrueShape) {
  EXPECT_EQ(fitted({1920, 1080}, {}, {800, 800}), (Rect{0, 175, {800, 450}}));
  EXPECT_EQ(fitted({1920, 1080}, {.orientation = {.transpose = true}}, {800, 800}),
            (Rect{175, 0, {450, 800}}));
  EXPECT_EQ(fitted({720, 576}, {.pixel_aspect = {64, 45}}, {1600, 1000}),
            (Rect{0, 50, {1600, 900}}));
  EXPECT_EQ(fitted({720, 576}, {.orientation = {.transpose = true}, .pixel_aspect = {64, 45}},
                   {1000, 1600}),
            (Rect{50, 0, {900, 1600}}));
  EXPECT_EQ(fitted({8000, 1}, {}, {100, 100}).size, (Size{100, 1}));
}

TEST(Placement, KeepsThePixelUnderTheAnchorThroughEveryZoom) {
  const Rect pane{40, 0, {700, 600}};
  const Vector anchor{611.5, 410.5};
  const auto place = [&](const Zoom& zoom) { return Placement({192, 108}, {}, pane, zoom); };
  const std::optional<Point> pixel = place({}).pixel_at(anchor);
  Zoom zoom;
  for (const double scale : {4.0, 5.3, 17.0, 256.0, 8.0}) {
    zoom = place(zoom).scaled_to(scale, anchor);
    EXPECT_EQ(place(zoom).pixel_at(anchor), pixel) << scale;
  }
}

TEST(Placement, PlacesACropAsAPictureWhosePixelsKeepTheirCoordinates) {
  const Rect pane{.size = {400, 300}};
  const Presentation turned{.orientation = {.transpose = true}};
  const Placement cropped({1000, 500}, turned, pane, {}, Rect{100, 800, {40, 10}});
  EXPECT_EQ(cropped.covered(), (Rect{0, 100, {400, 100}}));
  EXPECT_EQ(cropped.pixel_at({0.5, 100.5}), (Point{100, 800}));
  EXPECT_EQ(cropped.pixel_at({399.5, 199.5}), (Point{139, 809}));
  EXPECT_FALSE(cropped.pixel_at({0.5, 99.5}).has_value());
  EXPECT_EQ(cropped.to_screen({110, 805}), (Vector{100, 150}));
  EXPECT_EQ(cropped.pixels_drawn(), (Rect{796, 96, {18, 48}}));
  EXPECT_EQ(Placement({1000, 500}, turned, pane, {}, Rect{500, 0, {9, 9}}).part(),
            (Rect{0, 0, {500, 1000}}));
}

TEST(Placement, CannotBeMovedOrZoomedOutOfSight) {
  const Rect pane{.size = {400, 300}};
  const Placement close({1000, 1000}, {}, pane, {2.0});
  const Placement pushed({1000, 1000}, {}, pane, close.moved_by({1e6, -1e6}));
  EXPECT_EQ(pushed.covered(), (Rect{200, 0, {200, 150}}));
  EXPECT_EQ(pushed.pixel_at({200.5, 149.5}), (Point{0, 999}));
  EXPECT_FALSE(pushed.pixel_at({199.5, 149.5}).has_value());
  EXPECT_EQ(pushed.scaled_to(1e-9, {}), Zoom{0.15});
  EXPECT_EQ(pushed.scaled_to(1e9, {}).scale, Zoom::most);
}

}  // namespace
}  // namespace blitlens
