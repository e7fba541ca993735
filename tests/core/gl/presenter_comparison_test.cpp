// Checks the presenter on two pictures that differ in geometry or colour, and its SSIM map.
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"
#include "core/image/mat.hpp"
#include "core/image/ssim_scale.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {
namespace {

class ComparingPresenter : public testing::Test {
 protected:
  struct Side {
    cv::Mat pixels;
    Orientation turn;
    WorkingFormat format;
  };

  static cv::Mat noise(Size size, int seed, int least = 0, int most = 256) {
    cv::Mat pixels(cv_size(size), CV_8UC4);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, cv::Scalar(least, least, least, 255),
                       cv::Scalar(most, most, most, 256));
    return pixels;
  }
  static cv::Mat flat(Size size, int level) {
    return {cv_size(size), CV_8UC4, cv::Scalar(level, level, level, 255)};
  }
  static Image image_of(const cv::Mat& pixels) {
    Image image({pixels.cols, pixels.rows});
    pixels.copyTo(as_mat(image.view()));
    return image;
  }
  static cv::Mat turned(const cv::Mat& pixels, Orientation turn) {
    Image image = upright(image_of(pixels), turn);
    return as_mat(image.view()).clone();
  }
  static cv::Mat enlarged(const cv::Mat& pixels, int factor) {
    cv::Mat result;
    cv::resize(pixels, result, {}, factor, factor, cv::INTER_NEAREST);
    return result;
  }
  static gl::Texture uploaded(const Side& side) {
    gl::Texture texture({side.pixels.cols, side.pixels.rows}, side.format.pixel);
    texture.write(side.pixels.data);
    return texture;
  }

  /// What is not drawn stays transparent black. Without `b`, the frame has no partner.
  cv::Mat drawn(const Side& a, const std::optional<Side>& b, Size viewport, ViewSettings view,
                bool is_paired = true) {
    view.shows_values = false;
    const gl::Texture first = uploaded(a);
    const gl::Texture second = uploaded(b.value_or(a));
    gl::Presenter::Scene scene{.filtered = first,
                               .original = b ? second : first,
                               .presentation = {.orientation = a.turn},
                               .viewport = viewport,
                               .view_settings = view,
                               .filtered_format = a.format,
                               .original_format = b.value_or(a).format,
                               .is_paired = is_paired};
    if (b) {
      scene.reference = {{.orientation = b->turn}};
    }
    Recorder untimed;
    const gl::Texture screen(viewport);
    const gl::Framebuffer target(screen);
    presenter_.draw(scene, 0, untimed);
    return turned(screen.read_values(), {.flip_y = true});
  }

  static double gap(const cv::Mat& one, const cv::Mat& other) {
    return cv::norm(one, other, cv::NORM_INF);
  }

 private:
  gl::Presenter presenter_;
};

TEST_F(ComparingPresenter, PutsAOnTheLeftAndBOntoItsGeometry) {
  const Size size{40, 24};
  const Orientation turn{.transpose = true, .flip_x = true};
  const Side a{noise(size, 1)};
  const Side b{noise({12, 20}, 2), turn};
  const cv::Mat shown_b = enlarged(turned(b.pixels, turn), 2);

  const cv::Mat wiped = drawn(a, b, size, {.comparison = Comparison::wipe, .wipe = 0.25});
  EXPECT_EQ(gap(wiped.colRange(0, 10), a.pixels.colRange(0, 10)), 0);
  EXPECT_LE(gap(wiped.colRange(10, 40), shown_b.colRange(10, 40)), 1);
  const ViewSettings beside{.comparison = Comparison::side_by_side};
  const cv::Mat both = drawn(a, b, {88, 24}, beside);
  EXPECT_EQ(gap(both.colRange(0, 40), a.pixels), 0);
  EXPECT_LE(gap(both.colRange(48, 88), shown_b), 1);
  EXPECT_LE(gap(drawn(a, b, {88, 24}, beside, false).colRange(0, 40), shown_b), 1)
      << "a function's input goes on the left";

  EXPECT_EQ(gap(drawn(a, b, size, {.comparison = Comparison::flip}), a.pixels), 0);
  ViewSettings flipped{.comparison = Comparison::flip, .shows_original = true};
  EXPECT_LE(gap(drawn(a, b, size, flipped), shown_b), 1);
  flipped.zoom = {4, {0.25, 0.75}};
  flipped.crop = Rect{3, 1, {32, 20}};
  EXPECT_LE(gap(drawn(a, b, size, flipped), drawn(a, Side{shown_b}, size, flipped)), 1);
}

TEST_F(ComparingPresenter, LeavesTheSideOfAMissingPartnerEmpty) {
  const Size size{16, 8};
  const Side a{noise(size, 1)};
  const cv::Mat wiped = drawn(a, std::nullopt, size, {.comparison = Comparison::wipe});
  EXPECT_EQ(gap(wiped.colRange(0, 8), a.pixels.colRange(0, 8)), 0);
  EXPECT_EQ(cv::norm(wiped.colRange(8, 16)), 0);
  for (const Comparison mode : {Comparison::flip, Comparison::difference, Comparison::ssim}) {
    EXPECT_EQ(cv::norm(drawn(a, std::nullopt, size, {.comparison = mode, .shows_original = true})),
              0);
  }
}

TEST_F(ComparingPresenter, FindsNoDifferenceInAnotherOrientationSizeOrDepth) {
  const ViewSettings difference{.comparison = Comparison::difference, .gain = 1};
  const cv::Mat stored = noise({14, 9}, 1);
  const auto orientation = [](unsigned bits) {
    return Orientation{(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
  };
  for (unsigned bits = 0; bits < 16; ++bits) {
    const Side b{stored, orientation(bits)};
    const cv::Mat seen = turned(stored, b.turn);
    const Size size{seen.cols, seen.rows};
    Side a{.turn = orientation(bits < 8 ? 0 : 3)};
    a.pixels = turned(seen, orientation(bits < 8 ? 0 : 5));
    ASSERT_EQ(gap(turned(a.pixels, a.turn), seen), 0);
    EXPECT_EQ(gap(drawn(a, b, size, difference), flat(size, 0)), 0) << bits;
  }

  const Size size{14, 9};
  Side deep{.format = {rgba16, {}, 1023}};
  stored.convertTo(deep.pixels, CV_16U, 257);
  EXPECT_EQ(gap(drawn({stored}, deep, size, difference), flat(size, 0)), 0);
  for (const Size other : {Size{5, 4}, Size{60, 31}}) {
    EXPECT_EQ(
        gap(drawn({flat(size, 90)}, Side{flat(other, 100)}, size, difference), flat(size, 10)), 0);
  }
  // Every pixel of a larger picture counts, so stripes average out.
  cv::Mat stripes = flat({56, 36}, 0);
  for (int x = 0; x < stripes.cols; x += 4) {
    flat({1, 36}, 200).copyTo(stripes.col(x));
  }
  EXPECT_LE(gap(drawn({flat(size, 50)}, Side{stripes}, size, difference).colRange(1, 13),
                flat({12, 9}, 0)),
            1);
}

TEST_F(ComparingPresenter, ComparesHdrWithSdrAsEachIsShown) {
  const Size size{96, 80};
  Side hdr{.format = {rgba16, {.transfer = Transfer::hlg}, 1023}};
  noise(size, 1).convertTo(hdr.pixels, CV_16U, 257);
  Image shown = gl::displayed_image(uploaded(hdr), hdr.format, {});
  const Orientation mirror{.flip_x = true};
  const Side sdr{turned(as_mat(shown.view()), mirror), mirror};
  EXPECT_EQ(gap(drawn(sdr, hdr, size, {.comparison = Comparison::flip, .shows_original = true}),
                as_mat(shown.view())),
            0);
  // Zoomed in, the passes write only a part of their textures.
  for (const Comparison mode : {Comparison::difference, Comparison::ssim}) {
    const ViewSettings view{.zoom = {8, {0.3, 0.6}}, .comparison = mode};
    EXPECT_EQ(gap(drawn(sdr, hdr, size, view), flat(size, 0)), 0);
    EXPECT_EQ(gap(drawn(hdr, sdr, size, view), flat(size, 0)), 0);
  }
}

TEST_F(ComparingPresenter, ColoursEachPlaceByItsSsim) {
  const Size size{64, 32};
  const cv::Mat a = noise(size, 1, 100, 130);
  cv::Mat b = a.clone();
  for (int x = 16; x < size.width; ++x) {
    b.col(x) += noise({1, size.height}, x, 0, ((x - 14) * (x - 14) / 20) + 2);
  }
  const cv::Mat map = drawn({a}, Side{b}, size, {.comparison = Comparison::ssim});
  EXPECT_EQ(gap(map.colRange(0, 12), flat({12, size.height}, 0)), 0);

  const auto luma_in = [](const cv::Mat& pixels, const cv::Rect& window) {
    cv::Mat values;
    pixels(window).convertTo(values, CV_64F, 219.0 / 255, 16);
    cv::transform(values, values, cv::Matx14d(0.2126, 0.7152, 0.0722, 0));
    return values;
  };
  double lowest = 1;
  for (int x = 16; x < size.width - 4; x += 4) {
    const cv::Rect window(x - 2, 10, 8, 8);
    const cv::Mat one = luma_in(a, window);
    const cv::Mat other = luma_in(b, window);
    const double p = cv::mean(one)[0];
    const double q = cv::mean(other)[0];
    const cv::Mat u = one - p;
    const cv::Mat v = other - q;
    const double c1 = 6.5025 / 64;
    const double c2 = 58.5225 * 63;
    const double ssim = ((2 * p * q) + c1) / ((p * p) + (q * q) + c1) * ((2 * u.dot(v)) + c2) /
                        (u.dot(u) + v.dot(v) + c2);
    lowest = std::min(lowest, ssim);

    std::size_t stop = 1;
    while (stop + 1 < ssim_scale.size() && ssim < ssim_scale.at(stop).ssim) {
      ++stop;
    }
    const SsimStop& above = ssim_scale.at(stop - 1);
    const SsimStop& below = ssim_scale.at(stop);
    const double share = std::min((above.ssim - ssim) / (above.ssim - below.ssim), 1.0);
    for (int channel = 0; channel < 3; ++channel) {
      EXPECT_NEAR(map.at<cv::Vec4b>(13, x + 1)[channel],
                  std::lerp(above.rgb.at(channel), below.rgb.at(channel), share), 2)
          << "for " << ssim << " at " << x;
    }
  }
  EXPECT_LT(lowest, 0.8) << "the test should cover most of the scale";
}

}  // namespace
}  // namespace blitlens::test
