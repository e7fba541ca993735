#include "core/media/decode/frame_pool.hpp"

#include <atomic>
#include <cstdlib>

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

class FramePoolTest : public testing::Test {
 protected:
  /// An allocator of ordinary memory that counts its allocations.
  PinnedAllocator allocator(Memory device) {
    return {device, [this](std::size_t bytes) {
              ++allocations;
              ++alive;
              return std::shared_ptr<std::uint8_t>(static_cast<std::uint8_t*>(std::aligned_alloc(
                                                       4096, bytes + 4096 - (bytes % 4096))),
                                                   [this](std::uint8_t* start) {
                                                     --alive;
                                                     std::free(start);
                                                   });
            }};
  }

  /// Checks that each pooled frame equals a plain reader's. Returns the device that each was pinned
  /// for.
  std::vector<std::optional<Memory>> read_all(const std::filesystem::path& clip,
                                              const std::function<void(FrameNumber)>& before = {}) {
    FrameReader pooled(clip, {.pool = pool});
    FrameReader plain(clip, {});
    std::vector<std::optional<Memory>> devices;
    for (FrameNumber n = 0; const std::optional<Frame> expected = plain.read(n); ++n) {
      if (before) {
        before(n);
      }
      const Frame frame = pooled.read(n).value_or(Frame{});
      EXPECT_TRUE(samples_of(frame) == samples_of(*expected)) << clip << " frame " << n;
      devices.push_back(frame.pinned_for);
    }
    return devices;
  }

  std::atomic<int> allocations = 0;
  std::atomic<int> alive = 0;
  std::shared_ptr<FramePool> pool = std::make_shared<FramePool>();
};

TEST_F(FramePoolTest, EveryCodecDecodesTheSameIntoThePool) {
  pool->use(allocator(Memory::cuda));
  for (const auto& [name, codec] : {std::pair("h264.mp4", "libx264 -bf 3"),
                                    {"hevc.mp4", "libx265 -pix_fmt yuv422p10le"},
                                    {"vp9.webm", "libvpx-vp9"},
                                    {"vp8.webm", "libvpx"},
                                    {"mpeg2.ts", "mpeg2video -bf 2"},
                                    {"mpeg4.avi", "mpeg4"},
                                    {"mjpeg.avi", "mjpeg"},
                                    {"ffv1.mkv", "ffv1 -pix_fmt gray"},
                                    {"prores.mov", "prores"},
                                    {"repacked.mov", "png -pix_fmt rgb24"},
                                    {"repacked.gif", "gif"}}) {
    const auto clip =
        make_clip(std::string("pooled-") + name, test_source(162, 98, 8) + "-c:v " + codec);
    EXPECT_EQ(read_all(clip), std::vector<std::optional<Memory>>(8, Memory::cuda)) << name;
  }
}

TEST_F(FramePoolTest, OutsideMediaDecodeTheSameIntoThePool) {
  if (external_media().empty()) {
    GTEST_SKIP() << "BLITLENS_TEST_MEDIA is not set";
  }
  pool->use(allocator(Memory::cuda));
  for (const auto& file : external_media()) {
    if (const int frames = frames_by_ffmpeg(file); frames > 0) {
      EXPECT_EQ(read_all(file).size(), frames) << file;
    }
  }
}

TEST_F(FramePoolTest, ReusesItsMemoryAndGivesItBack) {
  pool->use(allocator(Memory::cuda));
  EXPECT_EQ(read_all(open_gop_clip()).size(), 100);
  EXPECT_LT(allocations, 50);
  pool->use(std::nullopt);
  EXPECT_EQ(alive, 0);
}

TEST_F(FramePoolTest, TheAllocatorCanChangeWhileTheDecoderRuns) {
  const auto change = [this](FrameNumber n) {
    if (n % 25 == 1) {
      pool->use(n == 51 ? std::nullopt
                        : std::optional(allocator(n == 1 ? Memory::cuda : Memory::opencl)));
    }
  };
  // These decoders go wrong if a reference frame has another pitch, which depends on the width.
  for (const std::string codec : {"libx264", "libx264 -pix_fmt yuv420p10le", "mpeg2video -bf 2"}) {
    for (const int width : {320, 202}) {
      pool->use(std::nullopt);
      const auto devices = read_all(make_clip(fmt::format("{} {}.mkv", codec, width),
                                              test_source(width, 96, 100) + "-g 300 -c:v " + codec),
                                    change);
      EXPECT_EQ(devices.at(0), std::nullopt);
      EXPECT_EQ(devices.at(25), Memory::cuda);
      EXPECT_EQ(devices.at(75), std::nullopt);
      EXPECT_EQ(devices.at(99), Memory::opencl);
    }
  }
}

TEST_F(FramePoolTest, DecodesIntoOrdinaryMemoryAndSaysSoWhenPinningFails) {
  pool->use(PinnedAllocator{Memory::cuda, [](std::size_t) -> std::shared_ptr<std::uint8_t> {
                              throw Error("out of memory");
                            }});
  EXPECT_EQ(read_all(open_gop_clip()), std::vector<std::optional<Memory>>(100));
}

}  // namespace
}  // namespace blitlens::test
