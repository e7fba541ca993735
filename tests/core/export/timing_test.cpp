// An export keeps its input's times, whatever the encoder makes of them.
#include <atomic>

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "core/media/io/ffmpeg.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/shell.hpp"

namespace {

std::atomic<int>& packets_stamped_as_by_nvenc() {
  static std::atomic<int> count = -1;  // which leaves the encoder as it is
  return count;
}

}  // namespace

/// Takes the place of FFmpeg's for the library, to make libx264 stand in for FFmpeg 5.1's NVENC.
/// That gives packet N the time of frame N as its dts, less one tick for each frame of delay.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int avcodec_receive_packet(AVCodecContext* encoder, AVPacket* packet) {
  static const auto real = reinterpret_cast<decltype(&avcodec_receive_packet)>(
      dlsym(RTLD_NEXT, "avcodec_receive_packet"));
  const int status = real(encoder, packet);
  if (status >= 0 && packets_stamped_as_by_nvenc() >= 0) {
    packet->dts = av_rescale_q(packets_stamped_as_by_nvenc()++, av_inv_q(encoder->framerate),
                               encoder->time_base) -
                  encoder->has_b_frames;
  }
  return status;
}

namespace blitlens::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

double length_of(const std::filesystem::path& file) {
  const Presentation last = frames_of(file).back().presentation;
  return in_seconds(last.time + last.duration);
}

TEST(ExportTimes, AnEncodersOwnDecodingTimesAreNotTrusted) {
  const auto clip = make_clip("many-b.mp4", test_source(64, 48, 30));
  packets_stamped_as_by_nvenc() = 0;
  const std::optional<Refusal> failure =
      refusal_from([&] { export_to("stand-in.mp4", {.input = clip}); });
  EXPECT_EQ(packets_stamped_as_by_nvenc().exchange(-1), 30);
  ASSERT_EQ(failure, std::nullopt);
  const auto path = scratch_folder() / "exported/stand-in.mp4";
  EXPECT_THAT(probe(path, "frame=pict_type"), testing::Contains("B"));
  EXPECT_THAT(packet_times(path), Pointwise(DoubleNear(1e-4), packet_times(clip)));
}

TEST(ExportTimes, AHeldLastFrameIsHeld) {
  for (const auto& [name, codec] :
       {std::pair("held.mp4", "h264"), {"held.mov", "hevc"}, {"held.mkv", "h264"}}) {
    const auto path =
        export_to(name, {.input = clip_with_a_held_last_frame(), .encoding = {codec}}).path;
    EXPECT_DOUBLE_EQ(length_of(path), 5.2) << name;
    EXPECT_THAT(probe(path, "format=duration"), testing::ElementsAre("5.200000")) << name;
    EXPECT_DOUBLE_EQ(in_seconds(index_of(path)->length()), 5.2) << name;
  }
}

TEST(ExportTimes, AFileWithoutCompositionOffsetsKeepsItsPace) {
  const auto path = export_to("offsets.mp4", {.input = clip_without_composition_offsets()}).path;
  EXPECT_DOUBLE_EQ(length_of(path), 3.92);
  EXPECT_DOUBLE_EQ(packet_times(path).at(50), 2);
}

TEST(ExportTimes, ATimeLapseKeepsItsPace) {
  const auto clip = make_clip("export-lapse.ts",
                              pictures_for(60, "1/15") + tone_for(60) + "-c:v libx264 -c:a aac");
  for (const char* name : {"lapse.mp4", "lapse.mkv"}) {
    const auto path = export_to(name, {.input = clip}).path;
    EXPECT_NEAR(length_of(path), 60, 0.002) << name;
    EXPECT_EQ(packet_times(path, "a:0").size(), packet_times(clip, "a:0").size()) << name;
  }
}

}  // namespace
}  // namespace blitlens::test
