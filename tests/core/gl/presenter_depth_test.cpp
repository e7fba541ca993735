// Checks the presenter on working formats other than RGBA8, and with display settings.
#include <limits>
#include <map>

#include "core/backends/cpu/displayed_colour.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"
#include "core/image/mat.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

class DeepPresenter : public testing::Test {
 protected:
  struct Input {
    cv::Mat pixels;
    WorkingFormat format;
  };
  struct Staging {
    Size viewport;
    ViewSettings view;
    Orientation turn;
    bool is_grey = false;
  };

  template <class Sample>
  static cv::Mat row_of(std::initializer_list<Sample> samples) {
    cv::Mat_<Sample> row(1, static_cast<int>(samples.size()));
    std::ranges::copy(samples, row[0]);
    return row;
  }
  static Input floats(std::initializer_list<float> row) { return {row_of(row), {grey32f, {}, 1}}; }
  static Input depths(std::initializer_list<std::uint16_t> row) {
    return {row_of(row), {grey16, {}, 65535}};
  }
  static Input hlg_noise(Size size, int seed) {
    cv::Mat pixels(cv_size(size), CV_16UC4);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, 65535),
                       cv::Scalar::all(65536));
    return {pixels, {rgba16, {.transfer = Transfer::hlg}, 1023}};
  }

  static gl::Texture uploaded(const Input& input) {
    gl::Texture texture({input.pixels.cols, input.pixels.rows}, input.format.pixel);
    texture.write(input.pixels.data);
    return texture;
  }
  static Input as_rgba8(const Input& input, const DisplaySettings& settings = {}) {
    Image shown = gl::displayed_image(uploaded(input), input.format, settings);
    return {as_mat(shown.view()).clone(), {}};
  }

  Image drawn(const Input& filtered, const Input& original, const Staging& staging) {
    Recorder untimed;
    const gl::Texture screen(staging.viewport);
    const gl::Framebuffer target(screen);
    presenter_.draw({uploaded(filtered),
                     uploaded(original),
                     {.orientation = staging.turn},
                     staging.viewport,
                     staging.view,
                     1,
                     filtered.format,
                     original.format,
                     staging.is_grey},
                    0, untimed);
    return upright(screen.read(), {.flip_y = true});
  }
  Image drawn(const Input& input, const Staging& staging) { return drawn(input, input, staging); }

  /// Reads the text in a single pixel that fills the viewport. Lines are joined with spaces.
  std::string text_in(const Input& filtered, const Input& original, ViewSettings view,
                      bool is_grey = false) {
    constexpr int side = 53;  // dots are one pixel wide
    const Image shown = drawn(filtered, original, {{side, side}, view, {}, is_grey});
    cv::Mat1b ink(side, side, std::uint8_t{0});
    for (int y = 1; y < side; ++y) {  // the grid takes the first row and column
      for (int x = 1; x < side; ++x) {
        ink(y, x) = shown.pixel({x, y}) != shown.pixel({1, 1}) ? 1 : 0;
      }
    }
    // Each glyph's rows, as digits of five bits.
    static const std::map<std::string, char> glyphs{
        {"ehhhhhe", '0'}, {"4c4444e", '1'}, {"eh1248v", '2'}, {"u11e11u", '3'}, {"26aiv22", '4'},
        {"vgu11he", '5'}, {"68guhhe", '6'}, {"v124888", '7'}, {"ehhehhe", '8'}, {"ehhf12c", '9'},
        {"000v000", '-'}, {"00000cc", '.'}, {"00ehvge", 'e'}, {"hppljjh", 'N'}, {"00e1fhf", 'a'},
        {"40c444e", 'i'}, {"00mphhh", 'n'}, {"698s888", 'f'}};
    std::string text;
    for (int y = (side - 7) / 2 % 9; y + 7 <= side; y += 9) {
      std::string line;
      for (int x = 1; x + 5 <= side; ++x) {
        std::string rows;
        for (int row = y; row < y + 7; ++row) {
          int bits = 0;
          for (int column = x; column < x + 5; ++column) {
            bits = (2 * bits) + ink(row, column);
          }
          rows += std::string_view("0123456789abcdefghijklmnopqrstuv").at(bits);
        }
        if (const auto found = glyphs.find(rows); found != glyphs.end()) {
          line += found->second;
        }
      }
      text += (text.empty() || line.empty() ? "" : " ") + line;
    }
    return text;
  }
  std::string text_in(const Input& input, const ViewSettings& view = {}) {
    return text_in(input, input, view);
  }

 private:
  gl::Presenter presenter_;
};

TEST_F(DeepPresenter, DrawsEveryViewAsItWouldTheDisplayedPictures) {
  for (int seed = 0; const Zoom& zoom : {Zoom{}, Zoom{1.0, {0.9, 0.2}}, Zoom{3.5, {0.1, 0.7}},
                                         Zoom{0.7, {0.3, 0.9}}, Zoom{0.4, {0, 0}}}) {
    for (const Comparison comparison :
         {Comparison::off, Comparison::wipe, Comparison::side_by_side}) {
      // New noise each time reveals any pixel that is left over from the last frame.
      const Input after = hlg_noise({150, 90}, ++seed);
      const Input before = hlg_noise({150, 90}, 100 + seed);
      const Orientation turn{seed % 2 == 0, seed % 4 < 2, seed % 5 == 0};
      const Staging staging{{40, 24}, {.zoom = zoom, .comparison = comparison}, turn};
      const Image shown = drawn(after, before, staging);
      EXPECT_TRUE(is_within(0, shown, drawn(as_rgba8(after), as_rgba8(before), staging))) << seed;
    }
  }
}

TEST_F(DeepPresenter, FollowsEachChangeOfDisplaySettings) {
  const Input depth = depths({1000, 1200, 2000});
  for (const DisplaySettings& display : {DisplaySettings{},
                                         {ValueRange{1000, 2000}},
                                         {ValueRange{0, 3000}, 0, Colormap::turbo},
                                         {.exposure = 5},
                                         {.colormap = Colormap::labels},
                                         {}}) {
    const double value = 1200 / 65535.0;
    EXPECT_EQ(drawn(depth, {{3, 1}, {.display = display}}).pixel({1, 0}),
              displayed_colour(depth.format, display, {value, value, value, 1}));
  }
}

TEST_F(DeepPresenter, ReducesLabelsAndMarksAsColours) {
  const Image shown =
      drawn({cv::repeat(floats({0, not_a_number}).pixels, 64, 32), {grey32f, {}, 1}}, {{16, 16}});
  EXPECT_NEAR(shown.at(8, 8)[0], 128, 1);
  EXPECT_EQ(shown.at(8, 8)[1], 0);
}

TEST_F(DeepPresenter, IsolatesAChannelBeforeTheRange) {
  const Input flow{cv::Mat4f(1, 1, {-4, 1, not_a_number, 0.2F}), {rgba32f, {}, 1}};
  const auto shown = [&](Channel channel) {
    return drawn(flow, {{1, 1}, {.channel = channel, .display{ValueRange{-5, 5}}}}).pixel({});
  };
  EXPECT_NEAR(shown(Channel::red)[2], 25.5, 0.6);
  EXPECT_EQ(shown(Channel::green), (Rgba{153, 153, 153, 255}));
  EXPECT_EQ(shown(Channel::blue), (Rgba{255, 0, 255, 255}));
  EXPECT_EQ(shown(Channel::alpha), (Rgba{51, 51, 51, 255}));
}

TEST_F(DeepPresenter, ShowsDifferencesAsAShareOfTheRange) {
  const auto view = [](ValueRange range) {
    return ViewSettings{.comparison = Comparison::difference, .gain = 2, .display{range}};
  };
  EXPECT_EQ(drawn(depths({60001}), depths({60002}), {{1, 1}, view({500, 510})}).at(0, 0)[0], 51);
  const Image shown = drawn(floats({-20, not_a_number, infinite, not_a_number}),
                            floats({-17, not_a_number, infinite, 0}), {{4, 1}, view({0, 10})});
  EXPECT_EQ(shown.pixel({0, 0}), (Rgba{153, 153, 153, 255}));
  EXPECT_EQ(shown.pixel({1, 0}), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(shown.pixel({2, 0}), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(shown.pixel({3, 0}), (Rgba{255, 0, 255, 255}));
}

TEST_F(DeepPresenter, ComparesAnRgba8KernelsResultWithTheHdrPictureAsShown) {
  const Input hdr = hlg_noise({8, 8}, 1);
  Image shown = drawn(as_rgba8(hdr), hdr, {{8, 8}, {.comparison = Comparison::difference}});
  EXPECT_EQ(cv::sum(as_mat(shown.view())), cv::Scalar(0, 0, 0, 64 * 255));
}

TEST_F(DeepPresenter, WritesTrueCodes) {
  EXPECT_EQ(text_in(depths({65534})), "65534");
  EXPECT_EQ(text_in(depths({0})), "0");
  EXPECT_EQ(text_in(depths({291}), {.display{ValueRange{0, 300}, 0, Colormap::turbo}}), "291");
  EXPECT_EQ(text_in(depths({1200}), depths({1207}), {.comparison = Comparison::difference}), "7");
  const cv::Mat4w ten_bits(1, 1, cv::Vec4w(cv::Vec4d(1023, 64, 789, 1023) * (65535 / 1023.0)));
  const Input pq{ten_bits, {rgba16, {.transfer = Transfer::pq}, 1023}};
  EXPECT_EQ(text_in(pq), "1023 64 789");
  EXPECT_EQ(text_in(pq, {.channel = Channel::blue}), "789");
  const Input grey{cv::Mat4b(1, 1, {48, 48, 48, 255}), {}};
  EXPECT_EQ(text_in(grey, grey, {}, true), "48");
  EXPECT_EQ(text_in(grey), "48 48 48");
}

TEST_F(DeepPresenter, WritesFloats) {
  for (const auto& [value, text] :
       std::initializer_list<std::pair<float, const char*>>{{7.5F, "7.5"},
                                                            {0, "0"},
                                                            {-0.06F, "-0.06"},
                                                            {100, "100"},
                                                            {-1.2345678F, "-1.23457"},
                                                            {9.999999F, "10"},
                                                            {1234.567F, "1234.57"},
                                                            {9876543, "9876543"},
                                                            {0.00123F, "0.00123"},
                                                            {1e7F, "1e7"},
                                                            {-1.25e-7F, "-1.25e-7"},
                                                            {9.998e-5F, "1e-4"},
                                                            {9.99e-5F, "9.99e-5"},
                                                            {-2.5e-31F, "-2.5e-31"},
                                                            {3.4e38F, "3.4e38"},
                                                            {not_a_number, "NaN"},
                                                            {-not_a_number, "NaN"},
                                                            {infinite, "inf"},
                                                            {-infinite, "-inf"}}) {
    EXPECT_EQ(text_in(floats({value})), text);
  }
}

}  // namespace
}  // namespace blitlens::test
