// Checks that every strategy converts every pixel format to the same RGBA.
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"

namespace blitlens::test {
namespace {

class ColourConformance : public EachStrategyOnNoise {};

TEST_P(ColourConformance, ConvertsEveryMatrixAndRange) {
  using enum Matrix;
  for (const Matrix matrix : {bt601, bt709, bt2020, smpte240m, fcc, ycgco}) {
    for (const Range range : {Range::limited, Range::full}) {
      EXPECT_TRUE(converts({nv12, {66, 34}, {matrix, range}}));
    }
  }
}

TEST_P(ColourConformance, ConvertsEveryLayoutAndDepth) {
  using enum Layout;
  constexpr auto formats = std::to_array<PixelFormat>({{planar, {2, 2}},
                                                       {planar, {2, 1}},
                                                       {planar, {1, 1}},
                                                       {planar, {1, 2}},
                                                       {planar, {4, 1}},
                                                       {planar, {4, 4}},
                                                       {planar, {2, 2}, 10},
                                                       {planar, {2, 1}, 12},
                                                       {planar, {1, 1}, 16},
                                                       {planar, {1, 1}, 10, 6},
                                                       {semi_planar, {2, 2}},
                                                       {semi_planar, {1, 1}},
                                                       {semi_planar, {2, 2}, 10, 6},
                                                       {semi_planar, {2, 2}, 16},
                                                       {planar, {2, 2}, 8, 0, true},
                                                       {planar, {1, 1}, 12, 0, true},
                                                       {gbr},
                                                       {gbr, {1, 1}, 16, 0, true},
                                                       {grey},
                                                       {grey, {1, 1}, 10}});
  for (const PixelFormat& pixel : formats) {
    for (const Range range : {Range::limited, Range::full}) {
      EXPECT_TRUE(converts({pixel, {67, 35}, {.range = range}}, 6));
    }
  }
}

TEST_P(ColourConformance, ToneMapsPqAndHlg) {
  constexpr PixelFormat ten_bits{Layout::semi_planar, {2, 2}, 10, 6};
  const auto hdr = [](Transfer transfer, Primaries primaries, int peak_nits) {
    return Colour{.matrix = Matrix::bt2020,
                  .transfer = transfer,
                  .primaries = primaries,
                  .peak_nits = peak_nits};
  };
  for (const Colour& colour :
       {hdr(Transfer::pq, Primaries::bt2020, 1000), hdr(Transfer::pq, Primaries::unknown, 10000),
        hdr(Transfer::pq, Primaries::p3, 400), hdr(Transfer::pq, Primaries::bt709, 150),
        hdr(Transfer::hlg, Primaries::bt2020, 1000)}) {
    EXPECT_TRUE(converts({ten_bits, {131, 67}, colour}, 6)) << colour.peak_nits;
    EXPECT_TRUE(converts({{Layout::gbr, {1, 1}, 16, 0, true}, {67, 35}, colour}))
        << colour.peak_nits;
  }
  EXPECT_TRUE(converts({{Layout::grey}, {67, 35}, {.transfer = Transfer::pq}}));
}

TEST_P(ColourConformance, ShowsAFilesFlatPatchInEachMatrixAndRange) {
  // The code values of pure red in BT.601, BT.709 and BT.2020, in limited and in full range.
  for (const auto& [tags, codes] : {std::pair("smpte170m:range=tv", "81:cb=90:cr=240"),
                                    {"bt709:range=tv", "63:cb=102:cr=240"},
                                    {"bt2020nc:range=tv", "74:cb=97:cr=240"},
                                    {"smpte170m:range=pc", "76:cb=85:cr=255"},
                                    {"bt709:range=pc", "54:cb=99:cr=255"},
                                    {"bt2020nc:range=pc", "67:cb=92:cr=255"}}) {
    const auto clip = make_clip(fmt::format("red {}.mp4", tags),
                                fmt::format("-f lavfi -i color=s=64x48,geq=lum={} -vf "
                                            "setparams=colorspace={} -frames:v 1 -qp 1",
                                            codes, tags));
    FrameReader reader(clip, pipeline().decoder_options(DecoderChoice::automatic));
    const Rgba shown = render(reader.read(0).value_or(Frame{})).pixel({30, 20});
    EXPECT_GE(shown[0], 254) << tags;
    EXPECT_LE(std::max(shown[1], shown[2]), 1) << tags;
  }
}

TEST_P(ColourConformance, AppliesTheUsersColourOverrides) {
  for (const ColourOverride& wanted :
       {ColourOverride{Matrix::bt601, Range::full}, ColourOverride{.transfer = Transfer::sdr},
        ColourOverride{.isolated = Yuv::y}, ColourOverride{.isolated = Yuv::v}}) {
    pipeline().configure({.strategy = GetParam(), .colour = wanted});
    const Frame frame = next_frame({nv12, {66, 34}, {.transfer = Transfer::hlg}});
    Frame as_meant = frame;
    as_meant.format().colour = {.matrix = wanted.matrix.value_or(Matrix::bt709),
                                .range = wanted.range.value_or(Range::limited),
                                .transfer = wanted.transfer.value_or(Transfer::hlg),
                                .isolated = wanted.isolated};
    EXPECT_TRUE(is_within(1, render(frame), reference::convert(as_meant)));
  }
}

TEST_P(ColourConformance, InterpolatesChromaFromWhereItIsSited) {
  using enum Siting;
  for (const Siting siting : {left, centre, top_left, top, bottom_left, bottom}) {
    for (const Size subsampling : {Size{2, 2}, Size{2, 1}, Size{4, 4}}) {
      EXPECT_TRUE(converts({{Layout::planar, subsampling}, {67, 35}, {.siting = siting}}))
          << name(siting);
    }
  }
}

TEST_P(ColourConformance, ConvertsOddSizesWithPaddedPitch) {
  for (const Size size : awkward_sizes) {
    for (const std::size_t padding : {0, 1, 61}) {
      EXPECT_TRUE(converts({nv12, size}, padding));
      EXPECT_TRUE(converts({yuv420p, size}, padding));
    }
  }
}

TEST_P(ColourConformance, PassesRgbaThroughExactly) {
  for (const Size size : awkward_sizes) {
    const Frame frame = next_frame({rgba, size}, 20);
    EXPECT_TRUE(is_within(0, render(frame), reference::convert(frame)));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ColourConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
