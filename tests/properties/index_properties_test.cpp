// Tests the frame index on files with random GOP structures and timing. Each picture encodes its
// own frame number.
#include <array>

#include <fmt/format.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/properties/properties.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

RC_GTEST_PROP(IndexProperties, TheSeekPointIsTheLastOneNotBeyondTheFrame, ()) {
  FrameIndex index;
  const FrameNumber wanted = any_between(-1, 30);
  FrameNumber expected = -1;
  for (FrameNumber number = 0; number < 25; ++number) {
    const PacketMark packet{.ordinal = number, .is_key = any_between(0, 4) == 0};
    index.append(number, {}, {}, packet.is_key ? &packet : nullptr);
    expected = packet.is_key && number <= wanted ? number : expected;
  }
  RC_ASSERT(index.seek_point_for(wanted).value_or(SeekPoint{-1}).number == expected);
}

/// The randomly chosen properties of a generated clip.
struct ClipSpec {
  int count = any_between(2, 40);
  int gop = any_between(1, 12);
  int slow_from = any_between(0, count);  ///< frames from here on last three times as long
  std::string options = fmt::format("-bf {} -x264-params open-gop={}:scenecut=0:b-adapt=0",
                                    any_between(0, 3), any_between(0, 1));
  std::string extension = any_of<std::string>(std::array<std::string, 3>{"mp4", "mkv", "ts"});

  Duration time_of(int frame) const {
    return std::chrono::milliseconds(40) * (frame + (2 * std::max(frame - slow_from, 0)));
  }

  std::filesystem::path make() const {
    const std::string arguments = fmt::format(
        "-f lavfi -i \"color=s=64x48:r=25,trim=end_frame={},geq=lum=20+5*N:cb=128:cr=128,"
        "setpts='N+2*max(N-{},0)'\" -fps_mode vfr -c:v libx264 -qp 1 -g {} {}",
        count, slow_from, gop, options);
    return make_clip(fmt::format("any-{}.{}", std::hash<std::string>{}(arguments), extension),
                     arguments);
  }
};

void check_any_file() {
  const ClipSpec clip_spec;
  const Input input(clip_spec.make());
  const SharedIndex index = index_by_scanning(input);
  RC_ASSERT(index != nullptr);
  RC_ASSERT(index->count() == clip_spec.count);
  RC_ASSERT(describe(index->damage).empty());
  FrameReader reader(input, {});
  for (int frame = 0; frame < clip_spec.count; ++frame) {
    const Duration time = reader.read(frame).value_or(Frame{}).presentation.time;
    RC_ASSERT(time.count() == clip_spec.time_of(frame).count());
    RC_ASSERT(index->time_of(frame).count() == time.count());
  }
  reader.use_index(index);
  for (int n = 0; n < 12; ++n) {
    const int wanted = any_between(0, clip_spec.count - 1);
    const int luma = samples_of(reader.read(wanted).value_or(Frame{})).at(0);
    RC_ASSERT((luma - 18) / 5 == wanted);
  }
  RC_ASSERT(describe(reader.damage()).empty());
}

TEST(IndexProperties, TheIndexAndReadingGiveTheFramesAndTimesThatAFileWasMadeWith) {
  rc::detail::TestParams few = rc::detail::configuration().testParams;
  few.maxSuccess /= 8;  // each case runs ffmpeg
  const auto result = rc::detail::checkTestable(check_any_file, rc::detail::TestMetadata{}, few);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
}

}  // namespace
}  // namespace blitlens::test
