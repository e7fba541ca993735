#include "core/export/frame_writer.hpp"

#include <gmock/gmock.h>

#include "core/backends/cuda/services.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

Frame timed(Frame frame, int number) {
  constexpr Duration period(33'366'667);
  frame.presentation.time = number * period;
  frame.presentation.duration = period;
  return frame;
}

/// Its parameter says whether the frames are on the device.
class ExportWriter : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) {
      skip_if_refused("cuda-pinned",
                      shared_pipeline().prober().refusal_of(*find_strategy("cuda-pinned")));
    }
  }

  static std::vector<Frame> written(const std::string& name, const EncodingOptions& options,
                                    const std::vector<Frame>& frames) {
    const auto path = fresh(name);
    FrameWriter writer(path, options);
    for (int number = 0; const Frame& frame : frames) {
      writer.write(timed(
          GetParam() ? cuda::upload_frame(shared_pipeline().backends(), frame) : frame, number++));
    }
    EXPECT_FALSE(exists(path));
    EXPECT_TRUE(writer.finish());
    return frames_of(path);
  }
};

TEST_P(ExportWriter, RgbaComesBackExactlyWithItsAlpha) {
  const std::vector frames{next_frame({rgba, {67, 65}}, 20), next_frame({rgba, {67, 65}})};
  EXPECT_TRUE(std::ranges::equal(written("rgba.mkv", {.codec = "ffv1"}, frames), frames, {},
                                 as_seen, as_seen));
  EXPECT_TRUE(std::ranges::equal(written("rgba/%d.png", {}, frames), frames, {}, as_seen, as_seen));
}

TEST_P(ExportWriter, Nv12ReachesTheEncoderUntouchedWithItsTags) {
  const Colour colour{Matrix::bt2020, Range::full, Siting::top_left};
  for (const Size size : {Size{34, 18}, {33, 17}}) {
    const Frame frame = next_frame({nv12, size, colour}, 6);
    Frame back = written("nv12.mp4", {.codec = "libx264", .qp = 0}, {frame}).at(0);
    EXPECT_EQ(back.format().colour, colour);
    back.format().size = size;
    EXPECT_TRUE(is_within(0, as_seen(back), as_seen(frame)));
  }
}

TEST_P(ExportWriter, OtherFormatsAreConverted) {
  const Frame frame = next_frame({{Layout::semi_planar, {2, 2}, 10, 6}, {32, 16}});
  EXPECT_TRUE(
      is_within(1, as_seen(written("p010.mkv", {.codec = "ffv1"}, {frame}).at(0)), as_seen(frame)));
}

TEST_P(ExportWriter, TheFirstFrameSetsTheOrientationAndLaterOnesAreTurnedToFit) {
  Frame frame = next_frame({{Layout::grey}, {16, 16}});
  std::vector<Frame> frames;
  for (int bits = 0; bits < 8; ++bits) {
    frame.presentation.orientation = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    frames.push_back(frame);
  }
  for (int first = 0; first < 8; ++first) {
    frames.push_back(frames.front());
    frames.erase(frames.begin());
    const std::vector<Frame> back = written("turns.mp4", {.codec = "libx264", .qp = 0}, frames);
    EXPECT_EQ(back.at(0).presentation.orientation, frames[0].presentation.orientation);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      EXPECT_TRUE(is_within(1, as_seen(back.at(i)), as_seen(frames[i])));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Export, ExportWriter, testing::Bool(),
                         [](const auto& each) { return each.param ? "cuda" : "host"; });

TEST(ExportWriting, TheRateComesFromTheFirstDurationAndTimesHaveToIncrease) {
  const auto path = fresh("times.mp4");
  FrameWriter writer(path, {});
  const Frame frame = next_frame({rgba, {16, 16}});
  EXPECT_THROW(writer.write(timed(frame, -1)), Error);
  writer.write(timed(frame, 0));
  writer.write(timed(frame, 1));
  EXPECT_THAT(
      [&] { writer.write(timed(frame, 1)); },
      testing::ThrowsMessage<Error>(testing::HasSubstr("times.mp4: times have to increase")));
  writer.write(timed(frame, 2));
  writer.finish();
  EXPECT_THAT(describe(writer.encoder()), testing::StartsWith("libx264, in software: "));
  EXPECT_THAT(probe(path, "stream=avg_frame_rate,nb_frames"), testing::ElementsAre("30000/1001,3"));
  EXPECT_THROW(writer.write(timed(frame, 3)), Error);
}

TEST(ExportWriting, NothingIsLeftWithoutFinishOrWithoutFrames) {
  const auto path = fresh("unfinished/out.mp4");
  FrameWriter(path, {}).write(timed(next_frame({rgba, {16, 16}}), 0));
  EXPECT_THROW(FrameWriter(path, {}).finish(), Error);
  EXPECT_THAT(names_in_folder(path.parent_path()), testing::IsEmpty());
}

TEST(ExportWriting, AFileThatAppearsMeanwhileIsNotReplaced) {
  const auto path = fresh("meanwhile/%d.png");
  FrameWriter writer(path, {});
  for (int number = 0; number < 3; ++number) {
    writer.write(timed(next_frame({rgba, {4, 4}}), number));
  }
  const auto other = write_file("exported/meanwhile/2.png", "theirs");
  EXPECT_THROW(writer.finish(), FileExists);
  EXPECT_THAT(names_in_folder(path.parent_path()), testing::ElementsAre("2.png"));
  EXPECT_EQ(read_file(other), "theirs");
}

}  // namespace
}  // namespace blitlens::test
