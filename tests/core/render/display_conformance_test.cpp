// Checks that GLSL and every backend apply the same display transform, and that files of each kind
// of colour look right.
#include <limits>

#include <QImage>

#include "core/backends/cpu/displayed_colour.hpp"
#include "core/gl/display_pass.hpp"
#include "core/image/mat.hpp"
#include "tests/core/filters/icc_profiles.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

struct DisplayCase {
  PixelFormat pixel;
  Colour colour;
  DisplaySettings settings;
};

/// Covers every working format, and every method of display_table.h.
std::vector<DisplayCase> display_cases() {
  return {{rgba8, {}, {ValueRange{20, 200}}},
          {rgba8, {}, {.colormap = Colormap::turbo}},
          {rgba8, {.icc_profile = icc::wide_gamut()}, {}},
          {rgba8, {.icc_profile = icc::look_up_table()}, {.exposure = 0.5}},
          {grey16, {}, {}},
          {grey16, {}, {.colormap = Colormap::labels}},
          {grey16, {}, {ValueRange{9000, 50000}, 0, Colormap::coolwarm}},
          {rgba16, {.primaries = Primaries::bt2020}, {}},
          {rgba16, {.transfer = Transfer::pq, .peak_nits = 4000}, {}},
          {rgba16, {.transfer = Transfer::hlg}, {.exposure = -1}},
          {grey32f, {}, {}},
          {grey32f, {}, {ValueRange{-3e38, 3e38}, 0, Colormap::magma}},
          {grey32f, {}, {.colormap = Colormap::labels}},
          {rgba32f, {}, {.exposure = -2}},
          {rgba32f, {.transfer = Transfer::linear, .primaries = Primaries::p3}, {}}};
}

/// Calls `show(picture, settings)` for noise in each case, and compares the result with the CPU's
/// for single pixels.
void expect_displayed_alike(const auto& show) {
  constexpr Size size{19, 7};
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (int index = 0; const auto& [pixel, tags, settings] : display_cases()) {
    PictureFormat format{pixel, size, tags};
    format.colour.range = Range::full;
    const WorkingFormat working = working_format_for(format);
    cv::Mat stored(cv_size(size), cv_type(format));
    cv::RNG(++index).fill(stored, cv::RNG::UNIFORM, pixel.is_float ? -0.5 : 0,
                          pixel.is_float ? 2.5 : working.full_scale);
    for (int y = 0; const float odd : {std::nanf(""), infinity, -infinity, 2e38F, -2e38F}) {
      if (pixel.is_float) {
        stored.at<float>(y, y % 3) = odd;
      }
      ++y;
    }
    cv::Mat values;
    stored.convertTo(values, CV_64F, 1 / working.full_scale);
    Image expected(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        std::array<double, 4> fractions{0, 0, 0, 1};
        std::fill_n(fractions.begin(), 3, *values.ptr<double>(y, x));
        std::copy_n(values.ptr<double>(y, x), values.channels(), fractions.begin());
        std::ranges::copy(displayed_colour(working, settings, fractions),
                          expected.at(x, y).begin());
      }
    }
    EXPECT_TRUE(is_within(1, show(as_picture(stored, format), settings), expected))
        << "case " << index;
  }
}

TEST(DisplayInGlsl, AgreesWithTheCpu) {
  expect_displayed_alike([](const HostPicture& picture, const DisplaySettings& settings) {
    const gl::Texture texture(picture.format.size, picture.format.pixel);
    texture.write(picture.planes[0].start);
    return gl::displayed_image(texture, working_format_for(picture.format), settings);
  });
}

class DisplayOnBackend : public EachStrategy {};

TEST_P(DisplayOnBackend, AgreesWithTheCpu) {
  Processor processor;
  processor.configure_for_memory(GetParam()->backend, {});
  expect_displayed_alike([&](const HostPicture& picture, const DisplaySettings& settings) {
    Image shown(picture.format.size);
    processor.render({.picture = picture},
                     {.size = shown.size(),
                      .target = HostPicture{{.size = shown.size()}, {shown.view().plane}},
                      .display = settings});
    return shown;
  });
}

INSTANTIATE_TEST_SUITE_P(Each, DisplayOnBackend,
                         testing::Values(find_strategy("cpu-upload"), find_strategy("cuda-pinned"),
                                         find_strategy("opencl-pinned")),
                         strategy_name);

/// The top-left pixel of a file's first frame, as it is shown by default.
Rgba first_shown_pixel(const std::filesystem::path& file) {
  Pipeline& pipeline = shared_pipeline();
  pipeline.configure({find_strategy("cpu-upload")});
  FrameReader reader(file, pipeline.decoder_options(DecoderChoice::software));
  pipeline.render(reader.read(0).value_or(Frame{}));
  Rgba shown{};
  pipeline.swapchain().show([&](const Swapchain::Shown& frame) {
    shown = gl::displayed_image(frame.texture, frame.metadata.result, {}).pixel({0, 0});
  });
  return shown;
}

int distance_between(const Rgba& a, const Rgba& b) {
  return static_cast<int>(cv::norm(cv::Vec4b(a.data()), cv::Vec4b(b.data()), cv::NORM_INF));
}

/// A 16x16 raw picture whose planes are each one value, as ffmpeg's input arguments.
template <class Sample>
std::string flat_planes(const std::string& format, const std::array<Sample, 3>& samples) {
  std::string bytes;
  for (const Sample& sample : samples) {
    for (int i = 0; i < 16 * 16; ++i) {
      bytes.append(reinterpret_cast<const char*>(&sample), sizeof sample);
    }
  }
  return fmt::format("-f rawvideo -pix_fmt {} -s 16x16 -i {} ", format,
                     quoted(write_file("flat.raw", bytes)));
}

// zscale converted (40, 180, 70) in sRGB to each of these. BT.601's primaries are only a tag, which
// has to be ignored.
TEST(DisplayedFiles, HaveTheColourThatTheyWereMadeFrom) {
  constexpr Rgba green{40, 180, 70, 255};
  struct Case {
    const char* name;
    std::array<std::uint16_t, 3> codes;
    const char* tags;
  };
  const std::array cases{Case{"green bt2020.mkv",
                              {592, 390, 423},
                              "colorspace=bt2020nc:color_primaries=bt2020:color_trc=bt709"},
                         Case{"green p3.mkv",
                              {589, 385, 377},
                              "colorspace=bt709:color_primaries=smpte432:color_trc=bt709"},
                         Case{"green p3 srgb.mkv",
                              {585, 384, 371},
                              "colorspace=bt709:color_primaries=smpte432:color_trc=iec61966-2-1"},
                         Case{"green bt601.mkv",
                              {495, 402, 297},
                              "colorspace=smpte170m:color_primaries=smpte170m:color_trc=smpte170m"},
                         Case{"green pq.mkv",
                              {468, 461, 477},
                              "colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"},
                         Case{"green ictcp.mkv",
                              {471, 343, 467},
                              "colorspace=ictcp:color_primaries=bt2020:color_trc=smpte2084"}};
  for (const auto& [name, codes, tags] : cases) {
    const auto clip = make_clip(name, flat_planes("yuv444p10le", codes) +
                                          fmt::format("-vf setparams=range=tv:{} -c:v ffv1", tags));
    // In ICtCp, one 10-bit code of Cp moves this red by five levels.
    EXPECT_LE(distance_between(first_shown_pixel(clip), green), 3) << name;
  }
  const auto exr = make_clip("linear green.exr",
                             flat_planes("gbrpf32le", std::array{0.45641F, 0.06125F, 0.02122F}));
  EXPECT_EQ(first_shown_pixel(exr), green);
}

TEST(DisplayedFiles, FollowTheirIccProfile) {
  const IccProfile profile = icc::wide_gamut();
  const auto [red, green, blue] = icc::to_srgb(profile, {90, 160, 70});
  // A JPEG holds its profile in an APP2 segment.
  const std::string plain = read_file(make_clip(
      "no profile.jpg", "-f lavfi -i color=0x5aa046:s=16x16,format=rgb24 -frames:v 1 -q 1"));
  const std::string segment = std::string("ICC_PROFILE\0\1\1", 14) +
                              std::string(profile.bytes->begin(), profile.bytes->end());
  const std::size_t length = segment.size() + 2;
  const auto jpeg = write_file("with profile.jpg",
                               plain.substr(0, 2) + "\xff\xe2" + static_cast<char>(length >> 8U) +
                                   static_cast<char>(length) + segment + plain.substr(2));
  EXPECT_LE(distance_between(first_shown_pixel(jpeg), {red, green, blue, 255}), 4);
  EXPECT_GT(distance_between({90, 160, 70, 255}, {red, green, blue, 255}), 30);

  std::string damaged = read_file(jpeg);
  damaged.replace(damaged.find("acsp"), 4, "oops");  // the profile's signature
  const Outcome outcome =
      blitlens(fmt::format("snapshot {} --strategy cpu-upload --frame 0 -o unprofiled.png",
                           quoted(write_file("damaged profile.jpg", damaged))));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("its ICC profile is damaged, and is ignored"));
}

TEST(DisplayedFiles, AreSavedBySnapshotAsTheyAreShown) {
  const auto depth = make_clip("three depths.png",
                               "-f lavfi -i nullsrc=s=3x1,format=gray16le,geq=lum=1000+X*X*50 "
                               "-frames:v 1");
  const auto levels_with = [&](const std::string& options) {
    const Outcome outcome = blitlens(fmt::format(
        "snapshot {} --strategy cpu-upload --frame 0 -o shown.png {}", quoted(depth), options));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const QImage saved(QString::fromStdString(scratch_folder() / "shown.png"));
    EXPECT_LE(saved.depth(), 32);
    return std::array{qGreen(saved.pixel(0, 0)), qGreen(saved.pixel(1, 0)),
                      qGreen(saved.pixel(2, 0))};
  };
  EXPECT_EQ(levels_with(""), (std::array{4, 4, 5}));
  EXPECT_EQ(levels_with("--display-range auto"), (std::array{0, 64, 255}));
  EXPECT_EQ(levels_with("--display-range 1000:1100 --colormap coolwarm")[1], 221);
}

}  // namespace
}  // namespace blitlens::test
