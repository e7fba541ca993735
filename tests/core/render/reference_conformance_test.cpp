// Tests a frame's reference and mask on every strategy.
#include <gmock/gmock.h>

#include "core/backends/cuda/services.hpp"
#include "core/image/annotations.hpp"
#include "core/image/mat.hpp"
#include "core/source/frame_copier.hpp"
#include "tests/support/conformance.hpp"

namespace blitlens::test {
namespace {

class ReferenceConformance : public EachStrategyOnNoise {
 protected:
  struct Textures {
    Image picture;
    Image original;
    cv::Mat mask;
    FrameMetadata metadata;
  };

  static Textures textures_of(const Frame& frame) {
    pipeline().render(frame);
    Textures textures;
    pipeline().swapchain().show([&](const Swapchain::Shown& showing) {
      textures = {showing.texture.read(), showing.original.read(),
                  showing.mask != nullptr ? showing.mask->read_values() : cv::Mat(),
                  showing.metadata};
    });
    return textures;
  }

  static void filter(FilteredSides sides, std::initializer_list<std::string_view> filters,
                     Deinterlace deinterlace = Deinterlace::off) {
    Settings settings{.strategy = GetParam(), .deinterlace = deinterlace, .filtered_sides = sides};
    std::ranges::transform(filters, std::back_inserter(settings.filters), Filter::parse);
    pipeline().configure(settings);
  }

  static Frame paired(Frame a, const Frame& b) {
    a.reference = std::make_shared<Frame>(b);
    a.is_paired = true;
    return a;
  }

  /// As NVDEC would deliver the frame. Without CUDA, the frame itself.
  static Frame on_device(Frame frame) {
    if (cuda::drives_gl(pipeline().backends())) {
      const Frame copy = cuda::upload_frame(pipeline().backends(), frame);
      frame.picture = copy.picture;
      frame.owner = copy.owner;
    }
    return frame;
  }
};

TEST_P(ReferenceConformance, ShowsAndProbesTwoUnlikeVideos) {
  const Frame a = next_frame({nv12, {66, 40}}, 6);
  Frame b = next_frame({p010, {20, 33}});
  b.presentation = {.number = 7, .orientation = {.transpose = true, .flip_x = true}};
  const Image plain_a = reference::convert(a);
  const Image plain_b = reference::convert(b);
  for (const auto& [sides, frame] : {std::pair(FilteredSides::a, paired(on_device(a), b)),
                                     {FilteredSides::b, paired(a, on_device(b))},
                                     {FilteredSides::both, paired(on_device(a), on_device(b))}}) {
    filter(sides, {"invert"});
    const Textures shown = textures_of(frame);
    const bool filters_a = sides != FilteredSides::b;
    const bool filters_b = sides != FilteredSides::a;
    EXPECT_TRUE(is_within(1, shown.picture, filters_a ? reference::invert(plain_a) : plain_a));
    EXPECT_TRUE(is_within(1, shown.original, filters_b ? reference::invert(plain_b) : plain_b));
    EXPECT_EQ(shown.metadata.is_filtered, filters_a);
    EXPECT_EQ(shown.metadata.original.full_scale, 1023);

    const auto pixel = pipeline().read_pixel({65, 2}).value_or(PixelReading{}).reference;
    ASSERT_NE(pixel, nullptr);
    EXPECT_EQ(pixel->frame, 7);
    EXPECT_EQ(pixel->upright, (Point{32, 1}));
    EXPECT_EQ(pixel->is_filtered, filters_b);
    EXPECT_NEAR(pixel->before[1] * 255 / 1023, plain_b.at(1, 0)[1], 1);
    EXPECT_NEAR(pixel->after[1] * 255 / 1023, shown.original.at(1, 0)[1], 0.63);
    const auto region = pipeline().read_region({2, 4, {99, 2}}).value_or(RegionReading{}).reference;
    ASSERT_NE(region, nullptr);
    EXPECT_EQ(region->upright, (Rect{1, 2, {32, 1}}));
  }

  // The second picture's transfers count in full.
  filter(FilteredSides::both, {});
  std::uint64_t separately = 0;
  for (const Frame& frame : {a, b}) {
    render(frame);
    separately += timings().host_bytes();
  }
  render(paired(a, b));
  EXPECT_EQ(timings().host_bytes(), separately);

  Frame alone = a;
  alone.is_paired = true;
  EXPECT_FALSE(textures_of(alone).metadata.reference.has_value());
  EXPECT_EQ(pipeline().read_pixel({}).value_or(PixelReading{}).reference, nullptr);
}

TEST_P(ReferenceConformance, GivesEachVideoItsOwnHistoryFieldsAndRegion) {
  // Equal numbers and formats, so that one video's history could pass for the other's.
  std::array<Frame, 2> a{following(next_frame({nv12, {32, 16}}))};
  std::array<Frame, 2> b{following(next_frame({nv12, {32, 16}}))};
  a[1] = following(a[0]);
  b[1] = following(b[0]);
  for (const Deinterlace mode : {Deinterlace::off, Deinterlace::frame}) {
    filter(FilteredSides::both, {"difference"}, mode);
    const Textures first = textures_of(paired(a[0], b[1]));
    const Textures second = textures_of(paired(a[1], b[0]));
    for (const auto& [shown, frame] : {std::pair(first.picture, a[0]),
                                       {first.original, b[1]},
                                       {second.picture, a[1]},
                                       {second.original, b[0]}}) {
      pipeline().start_generation("file");
      EXPECT_TRUE(is_within(0, shown, textures_of(frame).picture));
    }
  }

  // A progressive video is not deinterlaced for the sake of an interlaced one.
  filter(FilteredSides::both, {}, Deinterlace::frame);
  a[0].coding.scan = Scan::top_field_first;
  const Textures mixed = textures_of(paired(a[0], b[0]));
  EXPECT_EQ(mixed.metadata.deinterlace, Deinterlace::frame);
  EXPECT_TRUE(is_within(1, mixed.original, reference::convert(b[0])));

  const Frame large = next_frame({nv12, {64, 32}});
  filter(FilteredSides::both, {"invert:region=8x4+2+6"});
  const Textures scaled = textures_of(paired(b[0], large));
  EXPECT_TRUE(is_within(0, scaled.picture, textures_of(b[0]).picture));
  filter(FilteredSides::both, {"invert:region=16x8+4+12"});
  EXPECT_TRUE(is_within(0, scaled.original, textures_of(large).picture));
}

TEST_P(ReferenceConformance, LeavesAFunctionsInputAndAMaskUnfiltered) {
  filter(FilteredSides::both, {"invert"});
  const Frame input = next_frame({nv12, {18, 10}});
  const Frame result = next_frame({rgba, {40, 24}});
  for (const PixelFormat& pixel : {PixelFormat{.layout = Layout::grey}, grey16, grey32f}) {
    const Frame mask = next_frame({pixel, {13, 7}, {.range = Range::full}});
    Frame frame = result;
    frame.reference = std::make_shared<Frame>(input);
    frame.annotations = std::make_shared<FrameAnnotations>(
        FrameAnnotations{.boxes{LabelledBox{}}, .mask = on_device(mask)});
    frame.function_time = std::chrono::milliseconds(3);
    const Textures shown = textures_of(frame);

    EXPECT_TRUE(is_within(0, shown.picture, textures_of(result).picture));
    EXPECT_TRUE(is_within(1, shown.original, reference::convert(input)));
    cv::Mat values;
    cv::extractChannel(shown.mask, values, 0);
    EXPECT_EQ(cv::norm(values, as_mat(std::get<HostPicture>(mask.picture), 0), cv::NORM_INF), 0);
    ASSERT_NE(shown.metadata.annotations, nullptr);
    EXPECT_EQ(shown.metadata.annotations->boxes.size(), 1);
    EXPECT_GE(FrameCopier::footprint(frame),
              result.format().bytes() + input.format().bytes() + mask.format().bytes());

    render(frame);
    const std::vector<StageTiming> stages = timings().stages;
    const auto function = std::ranges::find(stages, function_stage,
                                            [](const StageTiming& row) { return row.stage.name; });
    ASSERT_NE(function, stages.end());
    EXPECT_EQ(function->cpu, frame.function_time);
  }
  for (std::size_t slot = 0; slot < Swapchain::full_length; ++slot) {
    EXPECT_TRUE(textures_of(result).mask.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ReferenceConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
