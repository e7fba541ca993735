#include <cmath>
#include <limits>
#include <thread>

#include <QLabel>
#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "core/image/annotation_colours.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/ui/widget/test_widget.hpp"
#include "ui/widget/annotation_layout.hpp"

namespace blitlens::test {
namespace {

Label in_red(std::string text = {}) {
  return {.text = std::move(text), .colour = cv::Vec3b(255, 0, 0)};
}

Label in_green() {
  return {.colour = cv::Vec3b(0, 255, 0)};
}

/// Where the BGR `pixels` have this RGB colour.
cv::Mat having_colour(const cv::Mat& pixels, const cv::Vec3d& rgb, double tolerance = 0) {
  const cv::Scalar bgr(rgb[2], rgb[1], rgb[0]);
  cv::Mat found;
  cv::inRange(pixels, bgr - cv::Scalar::all(tolerance), bgr + cv::Scalar::all(tolerance), found);
  return found;
}

cv::Rect extent_of_colour(const cv::Mat& pixels, const cv::Vec3d& rgb, double tolerance = 0) {
  std::vector<cv::Point> found;
  cv::findNonZero(having_colour(pixels, rgb, tolerance), found);
  cv::Rect extent;
  for (const cv::Point& point : found) {
    extent |= cv::Rect(point, cv::Size(1, 1));
  }
  return extent;
}

cv::Mat black_picture() {
  return cv::Mat::zeros(shown_size(), CV_8UC3);
}

cv::Point middle_of(const cv::Rect& area) {
  return (area.tl() + area.br()) / 2;
}

TEST(Annotations, LieOnTheirPixelsInEveryOrientationAndZoom) {
  // Marks in the picture itself show where the annotations belong.
  const cv::Rect box(14, 10, 12, 8);
  const cv::Rect masked(26, 20, 4, 2);
  const cv::Point point(30, 12);
  cv::Mat marked = cv::Mat::zeros(30, 44, CV_8UC3);
  marked(box) = cv::Scalar::all(50);
  marked(masked) = cv::Scalar::all(100);
  marked.at<cv::Vec3b>(point) = {150, 150, 150};
  cv::Mat half_size_mask = cv::Mat::zeros(15, 22, CV_8U);
  half_size_mask(cv::Rect(13, 10, 2, 1)) = 1;
  const Annotations annotations{.boxes = {{box, in_red()}},
                                .points = {{point, in_green()}},
                                .mask = half_size_mask,
                                .mask_labels = {{}, {.colour = cv::Vec3b(0, 0, 200)}}};
  const TestWidget shown;
  for (int turn = 0; turn < 8; ++turn) {
    SCOPED_TRACE(turn);
    const FrameInfo info{.rotation = 90 * (turn / 2),
                         .is_mirrored = turn % 2 == 1,
                         .pixel_aspect = {turn % 3 == 0 ? 2 : 1, 1}};
    shown.widget->set_annotated_image(marked, {}, info);
    shown.widget->set_zoom(5 + (2 * (turn % 3)));
    shown.widget->centre_on({19, 18});
    const cv::Mat plain = shown.pixels();
    shown.widget->set_annotated_image(cv::Mat(marked.size(), CV_8UC3, cv::Scalar()), annotations,
                                      info);
    const cv::Mat drawn = shown.pixels();
    ASSERT_FALSE(extent_of_colour(plain, {50, 50, 50}).empty());
    EXPECT_EQ(extent_of_colour(drawn, {255, 0, 0}), extent_of_colour(plain, {50, 50, 50}));
    EXPECT_EQ(extent_of_colour(drawn, {0, 0, 100}, 1), extent_of_colour(plain, {100, 100, 100}));
    EXPECT_EQ(middle_of(extent_of_colour(drawn, {0, 255, 0})),
              middle_of(extent_of_colour(plain, {150, 150, 150})));
    // The line is two pixels wide at any zoom.
    const cv::Rect outline = extent_of_colour(drawn, {255, 0, 0});
    EXPECT_EQ(cv::countNonZero(having_colour(drawn, {255, 0, 0})),
              outline.area() - ((outline.width - 4) * (outline.height - 4)));
  }
}

TEST(Annotations, ACropHidesWhatIsOutsideItAndLabelsStayInTheirPane) {
  const Rect pane{200, 0, {100, 100}};
  ui::AnnotationLayout layout(Placement({40, 40}, {}, pane, {}, Rect{10, 20, {10, 10}}), pane,
                              {40, 40}, {});
  EXPECT_EQ(layout.area_of({12, 21, 3, 4}), QRect(220, 10, 30, 40));
  EXPECT_EQ(layout.area_of({15, 25, -3, -4}), QRect(220, 10, 30, 40));
  EXPECT_EQ(layout.area_of({0, 0, 9, 40}), std::nullopt);
  EXPECT_EQ(layout.position_of({10, 29}), QPoint(205, 95));
  EXPECT_EQ(layout.position_of({9, 29}), std::nullopt);

  const QRect corner(290, -30, 50, 80);
  const QRect first = layout.place_label_on_box({60, 16}, corner).value_or(QRect());
  const QRect second = layout.place_label_on_box({60, 16}, corner).value_or(QRect());
  EXPECT_EQ(first, QRect(240, 0, 60, 16));
  EXPECT_EQ(second, QRect(240, 50, 60, 16));
  EXPECT_EQ(layout.place_label_beside({40, 16}, {290, 80, 9, 9}), QRect(249, 76, 40, 16));
}

TEST(Annotations, ALabelMovesOutFromUnderTheOverlay) {
  const TestWidget shown;
  auto* overlay = shown.widget->findChild<ui::Overlay*>();
  overlay->set_page(ui::Overlay::Page::strip);
  shown.widget->set_annotated_image(black_picture(),
                                    {.boxes = {{{20, 0, 300, 200}, in_red("cat")}}});
  const auto top_of_label = [&] {
    shown.widget->set_annotations_visible(AnnotationKind::boxes, false);
    return extent_of_colour(shown.pixels(), {255, 0, 0}).y;
  };
  shown.widget->set_overlay_visible(true);
  shown.report_on("cv::Mat");
  EXPECT_EQ(top_of_label(), overlay->geometry().bottom() + 1);
  shown.widget->set_overlay_visible(false);
  EXPECT_EQ(top_of_label(), 0);
}

/// Shows a mask of one row over black with `show`, and checks the colour of each of its pixels.
void expect_mask_colours(const TestWidget& shown, const auto& show) {
  const auto expect = [&](const cv::Mat& mask, std::optional<MaskKind> kind,
                          const std::vector<std::pair<int, double>>& classes_and_strengths) {
    show(mask.reshape(1, 1), kind);
    const cv::Mat pixels = shown.pixels();
    for (int index = 0; const auto& [class_id, strength] : classes_and_strengths) {
      const int count = static_cast<int>(classes_and_strengths.size());
      const cv::Rect part((pixels.cols * index / count) + 1, 0, (pixels.cols / count) - 1,
                          pixels.rows);
      const cv::Vec3d colour = cv::Vec3d(class_colour(class_id)) * (strength / 2);
      EXPECT_EQ(cv::countNonZero(having_colour(pixels(part), colour, 1.6)), part.area())
          << "pixel " << index << " of " << cv::typeToString(mask.type());
      ++index;
    }
  };
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  expect(cv::Mat1b{0, 1, 255, 2}, {}, {{0, 0}, {1, 1}, {255, 1}, {2, 1}});
  expect(cv::Mat1w{65535, 0, 1000}, {}, {{65535, 1}, {0, 0}, {1000, 1}});
  expect(cv::Mat1f{16777215, -100, nan, 7}, MaskKind::labels,
         {{16777215, 1}, {0, 0}, {0, 0}, {7, 1}});
  expect(cv::Mat1b{0, 51, 255}, MaskKind::soft, {{1, 0}, {1, 0.2}, {1, 1}});
  const cv::Mat1f soft{-1, 0.25F, nan, 1, 9};
  cv::Mat halves;
  soft.convertTo(halves, CV_16F);
  for (const cv::Mat& mask : {cv::Mat(soft), halves}) {
    expect(mask, {}, {{1, 0}, {1, 0.25}, {1, 0}, {1, 1}, {1, 1}});
  }
}

TEST(Annotations, AMaskKeepsItsValuesWhateverItsTypeAndTheFilters) {
  const TestWidget shown;
  shown.widget->set_filters({"invert"});
  const cv::Mat white(shown_size(), CV_8UC3, cv::Scalar::all(255));
  expect_mask_colours(shown, [&](const cv::Mat& mask, std::optional<MaskKind> kind) {
    shown.widget->set_annotated_image(white, {.mask = mask, .mask_kind = kind});
  });

  shown.widget->set_annotated_image(white, {.mask = cv::Mat(cv::Mat1i(1, 1, 70000))});
  shown.widget->set_filters({"invert", "box:size=3"});  // renders the kept image and mask again
  EXPECT_EQ(extent_of_colour(shown.pixels(), cv::Vec3d(class_colour(70000)) / 2, 1.6).size(),
            shown_size());
  EXPECT_THAT([&] { shown.widget->set_annotated_image(white, {.mask = white}); },
              is_refused_for("a mask is CV_8UC1"));
}

TEST(Annotations, EachKindCanBeHiddenAndAllEndWithTheirImage) {
  const TestWidget shown;
  shown.widget->set_overlay_visible(false);
  std::jthread([&] {
    cv::Mat mask = cv::Mat::zeros(shown_size(), CV_8U);
    mask(cv::Rect(100, 100, 50, 50)) = 1;
    shown.widget->set_annotated_image(black_picture(),
                                      {.boxes = {{{100, 100, 200, 100}, in_red("<b>猫</b> & co")}},
                                       .points = {{{20, 250}, in_green()}},
                                       .mask = mask,
                                       .mask_kind = MaskKind::instances});
    mask = 0;
  }).join();
  QCoreApplication::processEvents();
  const auto kinds_seen = [&] {
    const cv::Mat pixels = shown.pixels();
    return std::array{!extent_of_colour(pixels.rowRange(100, 200), {255, 0, 0}).empty(),
                      !extent_of_colour(pixels.rowRange(0, 99), {255, 0, 0}).empty(),
                      !extent_of_colour(pixels, {0, 255, 0}).empty(),
                      !extent_of_colour(pixels.rowRange(110, 140), {128, 0, 0}, 1).empty()};
  };
  std::array expected{true, true, true, true};
  EXPECT_EQ(kinds_seen(), expected);

  QTest::mouseMove(shown.widget->windowHandle(), {120, 120});
  const auto* probe = shown.widget->findChild<QLabel*>("probe tag");
  EXPECT_TRUE(QTest::qWaitFor([&] { return probe->text().endsWith("mask 1  <b>猫</b> & co"); }))
      << probe->text().toStdString();
  EXPECT_EQ(probe->textFormat(), Qt::PlainText);

  for (std::size_t index = 0; index < expected.size(); ++index) {
    const auto kind = static_cast<AnnotationKind>(index);
    shown.widget->set_annotations_visible(kind, false);
    EXPECT_FALSE(shown.widget->are_annotations_visible(kind));
    expected.fill(true);
    expected.at(index) = false;
    EXPECT_EQ(kinds_seen(), expected);
    shown.widget->set_annotations_visible(kind, true);
  }
  shown.widget->set_image(black_picture());
  EXPECT_TRUE(agrees(shown.pixels(), black_picture()));
}

TEST(Annotations, WildCoordinatesDrawOnlyWhatIsInSight) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Annotations annotations;
  for (const float wild : {nan, infinity, -infinity, 3e38F, -3e38F, 500.F, -30.F}) {
    annotations.boxes.push_back({{wild, 10, 20, 20}, in_red("x")});
    annotations.boxes.push_back({{10, wild, 20, 20}, in_red("x")});
    annotations.points.push_back({{wild, 10}, in_red("x")});
  }
  annotations.boxes.push_back({{10, 10, nan, infinity}, in_red("x")});
  annotations.boxes.push_back({{-1e30F, -1e30F, 3e30F, 3e30F}, in_red("\n\t")});
  const TestWidget shown;
  shown.widget->set_overlay_visible(false);
  shown.widget->set_annotated_image(black_picture(), annotations);
  EXPECT_TRUE(agrees(shown.pixels(), black_picture()));

  shown.widget->set_annotated_image(
      black_picture(), {.boxes = {{{50, 60, 1e30F, 1e30F}, in_red()}, {{5, 6, 0, 0}, in_green()}}});
  const cv::Mat pixels = shown.pixels();
  EXPECT_EQ(extent_of_colour(pixels, {255, 0, 0}), cv::Rect({50, 60}, cv::Point(shown_size())));
  EXPECT_EQ(extent_of_colour(pixels, {0, 255, 0}), cv::Rect(5, 6, 1, 1));
}

TEST(Annotations, ThousandsOfBoxesAreAllDrawn) {
  Annotations annotations;
  cv::Mat expected = black_picture();
  for (int index = 0; index < 4000; ++index) {
    const cv::Rect box(index % 80 * 5, index / 80 * 6, 4, 5);
    annotations.boxes.push_back({box, in_red()});
    cv::rectangle(expected, box, {0, 0, 255});
  }
  const TestWidget shown;
  shown.widget->set_annotated_image(black_picture(), annotations);
  EXPECT_TRUE(agrees(shown.pixels(), expected));
}

TEST(Annotations, LabelsStayRightWhenTheirCacheOverflows) {
  const TestWidget shown;
  shown.widget->set_overlay_visible(false);
  QFont font = shown.widget->font();
  font.setPixelSize(100);  // about 70 such labels fill the atlas
  shown.widget->setFont(font);
  const auto show = [&](int number) {
    const std::string text = fmt::format("{} {}\xff", number, std::string(100'000, 'W'));
    shown.widget->set_annotated_image(
        black_picture(),
        {.boxes = {{{400, 0, 40, 9}, in_red("first")}, {{400, 290, 40, 9}, in_red(text)}}});
    return shown.pixels();
  };
  const cv::Mat first = show(0);
  EXPECT_GT(cv::countNonZero(having_colour(first.rowRange(0, 130), {255, 255, 255})), 500);
  for (int number = 1; number < 90; ++number) {
    ASSERT_TRUE(agrees(show(number).rowRange(0, 140), first.rowRange(0, 140))) << number;
  }
  EXPECT_FALSE(agrees(show(1), first));
  EXPECT_TRUE(agrees(show(0), first));
}

using AnnotationsOnCuda = OnCuda;

TEST_F(AnnotationsOnCuda, AMaskMayBeInOtherMemoryThanItsImage) {
  const TestWidget shown;
  const cuda::View on_device = put(black_picture());
  expect_mask_colours(shown, [&](const cv::Mat& mask, std::optional<MaskKind> kind) {
    shown.widget->set_annotated_image(on_device, nullptr, {.mask = put(mask), .mask_kind = kind});
  });
  expect_mask_colours(shown, [&](const cv::Mat& mask, std::optional<MaskKind> kind) {
    shown.widget->set_annotated_image(on_device, nullptr, {.mask = mask, .mask_kind = kind});
  });
  expect_mask_colours(shown, [&](const cv::Mat& mask, std::optional<MaskKind> kind) {
    shown.widget->set_annotated_image(black_picture(), {.mask = put(mask), .mask_kind = kind});
  });
  EXPECT_THAT(shown.widget->strategy(), testing::StartsWith("cuda-"));
}

}  // namespace
}  // namespace blitlens::test
