// Compares the deinterlacer on every strategy with FFmpeg's bwdif.
#include <gmock/gmock.h>

#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

std::vector<Frame> all_frames(const std::filesystem::path& clip,
                              const DecoderOptions& options = {}) {
  FrameReader reader(clip, options);
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = reader.read(std::ssize(frames))) {
    frames.push_back(std::move(*frame));
  }
  return frames;
}

std::vector<Frame> fields_by_bwdif(const std::filesystem::path& clip) {
  return all_frames(make_clip("bwdif " + clip.stem().string() + ".mkv",
                              fmt::format("-i {} -vf bwdif=send_field -c:v ffv1", quoted(clip))));
}

/// Field number `field` of a video, with all the neighbours that a temporal filter could need.
Frame field_of(const std::vector<Frame>& frames, int field) {
  Frame frame =
      with_neighbours(frames, field / 2, Neighbours::needed_for(true, Deinterlace::field));
  frame.is_second_field = field % 2 == 1;
  return frame;
}

class DeinterlaceConformance : public EachStrategyOnNoise {
 protected:
  static void use_mode(Deinterlace mode, FilterChain filters = {}) {
    pipeline().configure(
        {.strategy = GetParam(), .filters = std::move(filters), .deinterlace = mode});
  }

  /// `codes` is the tolerance at the source's depth. At the top and bottom, bwdif uses shorter
  /// filters.
  static void expect_like_bwdif(const std::filesystem::path& clip, int codes,
                                const DecoderOptions& options = {}) {
    const std::vector<Frame> frames = all_frames(clip, options);
    const std::vector<Frame> expected = fields_by_bwdif(clip);
    ASSERT_EQ(expected.size(), 2 * interlaced_frames);
    const auto inside = [](const ExactImage& whole) {
      constexpr int margin = 10;
      return ExactImage({whole.size().width, whole.size().height - (2 * margin)},
                        [&](int x, int y) { return whole.at(x, y + margin); });
    };
    const double tolerance = codes / static_cast<double>((1 << frames[0].format().pixel.depth) - 1);
    use_mode(Deinterlace::field);
    for (int field = 0; const Frame& right : expected) {
      EXPECT_EQ(first_mismatch(inside(ExactImage(render_values(field_of(frames, field)))),
                               inside(reference::signal(right)), tolerance),
                "")
          << "field " << field << " of " << clip.filename();
      ++field;
    }
    EXPECT_THAT(kernel_names(), testing::ElementsAre("deinterlace", "convert"));
  }
};

// Each sample may round the other way. One code in each of Y and U is up to 3.3 codes of blue.
constexpr int codes_in_rgb = 4;

TEST_P(DeinterlaceConformance, MatchesBwdif) {
  expect_like_bwdif(interlaced_clip("yuv420p", "tff"), codes_in_rgb);
  const auto bottom_first = interlaced_clip("yuv422p10le", "bff");
  ASSERT_EQ(all_frames(bottom_first).at(0).coding.scan, Scan::bottom_field_first);
  expect_like_bwdif(bottom_first, codes_in_rgb);
}

TEST_P(DeinterlaceConformance, MatchesBwdifAfterTheDefaultDecoder) {
  const DecoderOptions options = pipeline().decoder_options(DecoderChoice::automatic);
  const auto clip = make_clip("interlaced h264.mp4",
                              fmt::format("-f lavfi -i testsrc2=s=192x160:r=10,interlace=lowpass=0 "
                                          "-frames:v {} -c:v libx264 -flags +ildct",
                                          interlaced_frames));
  expect_like_bwdif(clip, codes_in_rgb, options);
}

TEST_P(DeinterlaceConformance, KeepsAllDetailOfAStillScene) {
  for (const PixelFormat& pixel : {nv12, p010, rgba, grey16, rgba32f}) {
    for (const Size size : {Size{2, 1}, Size{67, 35}}) {
      std::vector frames(3, next_frame({pixel, size}, 16));
      for (FrameNumber number = 0; Frame & frame : frames) {
        frame.presentation.number = number++;
      }
      use_mode(Deinterlace::off);
      const ExactImage woven(render_values(frames[1]));
      use_mode(Deinterlace::field);
      for (const int field : {2, 3}) {
        EXPECT_EQ(first_mismatch(ExactImage(render_values(field_of(frames, field))), woven, 0), "")
            << describe(pixel);
      }
    }
  }
}

TEST_P(DeinterlaceConformance, DifferenceComparesWithThePictureShownBefore) {
  const std::vector<Frame> frames = all_frames(interlaced_clip("yuv420p", "tff"));
  use_mode(Deinterlace::field);
  std::vector<ExactImage> fields;
  fields.reserve(2 * frames.size());
  for (int field = 0; field < 2 * interlaced_frames; ++field) {
    fields.emplace_back(render_values(field_of(frames, field)));
  }
  const Filter difference = Filter::parse("difference");
  for (const auto& [mode, step] : {std::pair(Deinterlace::field, 1), {Deinterlace::frame, 2}}) {
    use_mode(mode, {difference});
    for (const int picture : {1, 2, 3, 3, 0, 2}) {
      const int field = picture * step;
      const ExactImage expected =
          reference::filtered(fields.at(field), difference, &fields.at(std::max(field - step, 0)));
      EXPECT_EQ(first_mismatch(ExactImage(render_values(field_of(frames, field))), expected, 1e-9),
                "")
          << "field " << field << " by " << name(mode);
    }
  }
}

TEST_P(DeinterlaceConformance, TheProbeReadsTheDeinterlacedPicture) {
  std::vector<Frame> frames;
  while (frames.size() < 3) {
    frames.push_back(next_frame({nv12, {20, 46}}));
    frames.back().presentation.number = std::ssize(frames) - 1;
  }
  use_mode(Deinterlace::field, {Filter::parse("invert")});
  render(field_of(frames, 3));
  for (int y = 0; y < 46; ++y) {
    const PixelReading reading = pipeline().read_pixel({7, y}).value_or(PixelReading{});
    for (std::size_t channel = 0; channel < 3; ++channel) {
      EXPECT_NEAR(reading.before.at(channel), 255 - reading.after.at(channel), 1) << y;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, DeinterlaceConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
