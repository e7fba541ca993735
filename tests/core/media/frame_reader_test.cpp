#include "core/media/index/frame_reader.hpp"

#include <gmock/gmock.h>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

Frame first_frame(const fs::path& clip) {
  return FrameReader(clip, {}).read(0).value_or(Frame{});
}

std::string error_from(const fs::path& file, const DecoderOptions& options = {}) {
  try {
    FrameReader(file, options).read(0);
    return "none";
  } catch (const Error& error) {
    return error.what();
  }
}

/// One flat colour, which ffmpeg takes to YUV with `matrix` and `range`.
fs::path flat_clip(const std::string& name, const std::string& size, const std::string& matrix,
                   const std::string& range, const std::string& options) {
  return make_clip(name,
                   fmt::format("-f lavfi -i color=0xc83c28:s={},format=rgb24 -frames:v 1 "
                               "-vf scale=out_color_matrix={}:out_range={}:flags=accurate_rnd {}",
                               size, matrix, range, options));
}

testing::AssertionResult has_the_flat_colour(const fs::path& clip) {
  const Image image = reference::convert(first_frame(clip));
  Image expected(image.size());
  for (int y = 0; y < image.size().height; ++y) {
    for (int x = 0; x < image.size().width; ++x) {
      std::ranges::copy(std::array<std::uint8_t, 4>{0xc8, 0x3c, 0x28, 0xff},
                        expected.at(x, y).begin());
    }
  }
  return is_within(2, image, expected) << " in " << clip;  // a round trip through 8-bit YUV
}

TEST(FrameReader, GivesTheSamplesThatFfmpegDoes) {
  const std::string raw = read_file(make_clip("raw.yuv", "-i " + quoted(open_gop_clip())));
  FrameReader reader(open_gop_clip(), {});
  std::string ours;
  for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); ++n) {
    const std::vector<std::uint8_t> samples = samples_of(*frame);
    ours.append(samples.begin(), samples.end());
  }
  EXPECT_EQ(reader.count(), 100);
  EXPECT_TRUE(ours == raw);
}

TEST(FrameReader, GoesBackWithoutAnIndexAndGivesUpWhenTold) {
  FrameReader reader(open_gop_clip(), {});
  const auto samples = [&](FrameNumber n) { return samples_of(reader.read(n).value_or(Frame{})); };
  const auto early = samples(7);
  EXPECT_FALSE(reader.read(90, [] { return true; }).has_value());
  EXPECT_NE(samples(50), early);
  EXPECT_EQ(samples(7), early);
}

TEST(FrameReader, StartsFromAKeyframeWhenItHasAnIndex) {
  for (const std::string container : {"mp4", "mkv", "ts", "avi", "h264"}) {
    const fs::path clip =
        make_clip("copy." + container, "-i " + quoted(open_gop_clip()) + " -c copy");
    FrameReader reader(clip, {});
    reader.use_index(index_of(clip));
    int decoded = 0;
    EXPECT_TRUE(reader.read(92, [&] { return ++decoded < 0; }).has_value());
    EXPECT_EQ(decoded, 3) << container;  // 90, 91 and 92
  }
}

TEST(FrameReader, SeeksByAnIncompleteIndexAndReadsOnBeyondIt) {
  const SharedIndex whole = index_of(open_gop_clip());
  auto so_far = std::make_shared<FrameIndex>();
  for (FrameNumber n = 0; n < 70; ++n) {
    const SeekPoint key = whole->seek_point_for(n).value_or(SeekPoint{});
    so_far->append(whole->packet_of(n), whole->time_of(n), whole->time_of(1),
                   key.number == n ? &key.packet : nullptr);
  }
  so_far->is_complete = false;

  FrameReader reader(open_gop_clip(), {});
  reader.use_index(so_far);
  EXPECT_FALSE(reader.count().has_value());
  EXPECT_EQ(reader.start_for(95), 60);
  EXPECT_EQ(samples_of(reader.read(95).value_or(Frame{})),
            samples_of(FrameReader(open_gop_clip(), {}).read(95).value_or(Frame{})));
}

TEST(FrameReader, ALostFrameKeepsItsNumberAndTimeAndShowsThePictureBefore) {
  const fs::path whole = make_clip("whole-jpeg.avi", pictures_for(1) + "-c:v mjpeg");
  FrameReader intact(whole, {});
  FrameReader reader(with_blank_packets(whole, 10, 5), {});
  for (FrameNumber n = 0; n < 25; ++n) {
    const bool is_lost = n >= 10 && n < 15;
    const Frame frame = reader.read(n).value_or(Frame{});
    EXPECT_EQ(samples_of(frame), samples_of(intact.read(is_lost ? 9 : n).value_or(Frame{}))) << n;
    EXPECT_EQ(frame.presentation.time, n * std::chrono::milliseconds(40));
    EXPECT_EQ(frame.coding.integrity, is_lost ? Integrity::lost : Integrity::intact) << n;
  }
  EXPECT_EQ(describe(reader.damage()), "it is damaged near frame 10, and stops at frame 24");
}

TEST(FrameReader, TheIndexKnowsOfAPacketWithABrokenLength) {
  EXPECT_EQ(describe(index_of(damaged_clip(0))->damage),
            "it is damaged near frame 10, and stops at frame 99");
}

TEST(FrameReader, RawFramesNeedNoMemoryForTheirIndex) {
  Input raw(write_file("vast.yuv", "x"));
  constexpr FrameNumber count = 1'000'000'000;  // the file is sparse
  fs::resize_file(raw.path, count * 6);
  raw.raw = RawFormat{{2, 2}};
  FrameReader reader(raw, {});
  EXPECT_EQ(reader.index_now(), count);
  EXPECT_EQ(reader.read(count - 1).value_or(Frame{}).presentation.time,
            (count - 1) * std::chrono::milliseconds(40));
}

TEST(FrameReader, ATiffIsIndependentOfThePreviousImage) {
  // FFmpeg's decoder would keep the previous image's subsampling, which the last image does not
  // state.
  const fs::path second = make_clip("unlike2.tif", test_source(32, 32, 1) + "-pix_fmt rgb24");
  make_clip("unlike1.tif", test_source(32, 32, 1) + "-pix_fmt yuv420p");
  make_clip("unlike0.tif", test_source(32, 32, 1) + "-pix_fmt pal8 -compression_algo lzw");
  FrameReader reader(scratch_folder() / "unlike%d.tif", {});
  EXPECT_EQ(samples_of(reader.read(2).value_or(Frame{})), samples_of(first_frame(second)));
}

TEST(FrameReader, UntaggedGreyIsFullRange) {
  for (const std::string format : {"gray", "ya8"}) {
    const fs::path clip = make_clip(
        format + ".nut",
        "-f lavfi -i color=0x202020:s=16x16,format=rgb24 -frames:v 1 -c:v rawvideo -pix_fmt " +
            format);
    EXPECT_NEAR(reference::convert(first_frame(clip)).at(0, 0)[0], 0x20, 1) << format;
  }
}

TEST(FrameReader, TakesMatrixAndRangeFromTheTags) {
  for (const auto& [matrix, tag] : {std::pair("bt601", "smpte170m"), std::pair("bt709", "bt709"),
                                    std::pair("bt2020", "bt2020nc")}) {
    for (const std::string range : {"tv", "pc"}) {
      EXPECT_TRUE(has_the_flat_colour(flat_clip(
          fmt::format("{}-{}.mkv", matrix, range), "64x48", matrix, range,
          fmt::format("-c:v libx264 -qp 0 -pix_fmt yuv420p -colorspace {} -color_range {}", tag,
                      range))));
    }
  }
}

TEST(FrameReader, AssumesTheMatrixFromTheSize) {
  const std::string untagged =
      "-c:v libx264 -qp 0 -pix_fmt yuv420p -bsf:v h264_metadata=matrix_coefficients=2";
  EXPECT_TRUE(has_the_flat_colour(flat_clip("sd.mp4", "720x576", "bt601", "tv", untagged)));
  EXPECT_TRUE(has_the_flat_colour(flat_clip("hd.mp4", "1280x16", "bt709", "tv", untagged)));
  EXPECT_TRUE(first_frame(scratch_folder() / "hd.mp4").format().colour.matrix_is_assumed);
}

TEST(FrameReader, TakesChromaSitingFromTheTags) {
  const fs::path clip = make_clip(
      "sited.mp4", test_source(64, 48, 1) + "-bsf:v h264_metadata=chroma_sample_loc_type=2");
  EXPECT_EQ(first_frame(clip).format().colour.siting, Siting::top_left);
}

TEST(FrameReader, RepacksOnlyWhatTheBackendsCannotRead) {
  const auto raw = [](const std::string& format) {
    return flat_clip(format + ".nut", "66x34", "bt601", "tv", "-c:v rawvideo -pix_fmt " + format);
  };
  for (const char* format :
       {"yuv420p", "yuv422p10le", "yuv444p16le", "yuv411p", "nv12", "rgba", "yuva420p", "gbrp"}) {
    EXPECT_TRUE(has_the_flat_colour(raw(format)));
    EXPECT_FALSE(first_frame(raw(format)).repack_time.has_value()) << format;
  }
  for (const char* format : {"yuyv422", "nv21", "yuv420p10be", "bgr24", "rgb48le", "rgba64be"}) {
    EXPECT_TRUE(has_the_flat_colour(raw(format)));
    EXPECT_TRUE(first_frame(raw(format)).repack_time.has_value()) << format;
  }
}

TEST(FrameReader, TakesFileNamesLiterally) {
  for (const char* name : {"http:clip.mp4", "100% é %d.mp4", "wrong.txt", "no extension"}) {
    fs::copy_file(counting_clip(), scratch_folder() / name);
    EXPECT_EQ(error_from(scratch_folder() / name), "none");
  }
  fs::copy_file(make_clip("still.png", test_source(33, 17, 1)), scratch_folder() / "still%d.png");
  EXPECT_EQ(first_frame(scratch_folder() / "still%d.png").format().size, (Size{33, 17}));
}

TEST(FrameReader, NamesTheFileAndWhatIsWrongWithIt) {
  make_clip("sound.wav", "-f lavfi -i sine=d=0.1");
  make_clip("one-key.ts", test_source(320, 240, 50) + "-c:v libx264");
  ASSERT_EQ(run("tail -c +9401 one-key.ts > keyless.ts").status, 0);
  ASSERT_EQ(
      run("touch empty.mp4; seq 5000 > notes.txt; cp notes.txt notes.mp4; cp notes.txt notes.h264; "
          "mkdir folder; head -c 3000 " +
          quoted(open_gop_clip()) + " > headless.mp4")
          .status,
      0);
  for (const auto& [name, cause] :
       {std::pair("absent.mp4", "no such file"),
        {"empty.mp4", "the file is empty"},
        {"folder", "is a folder"},
        {"notes.txt", "not a video file"},
        {"notes.mp4", "not a video file"},
        {"headless.mp4", "not a video file, or a damaged one (moov atom"},
        {"notes.h264", "not a video file"},
        {"keyless.ts", "no frame of its h264 stream can be decoded"},
        {"sound.wav", "has no video stream"}}) {
    const fs::path file = scratch_folder() / name;
    EXPECT_THAT(error_from(file), StartsWith(file.string() + ": " + cause));
  }
}

class Nvdec : public testing::Test {
 protected:
  void SetUp() override { insisting = nvdec_or_skip(backends); }

  Backends backends;
  DecoderOptions insisting;
};

TEST_F(Nvdec, LetsEightFramesBeHeldEvenWithSixteenReferences) {
  FrameReader reader(make_clip("refs.mp4", test_source(320, 240, 60) + "-x264-params ref=16"),
                     insisting);
  std::array<Frame, 8> held;
  for (FrameNumber n = 0; n < 60; ++n) {
    held.at(n % held.size()) = reader.read(n).value_or(Frame{});
    EXPECT_EQ(held.at(n % held.size()).memory(), Memory::cuda);
  }
}

TEST_F(Nvdec, LeavesAPictureBeyondItsLimitsToSoftware) {
  FrameReader reader(make_clip("big.mp4", test_source(6240, 4160, 2) + "-preset ultrafast"),
                     {.nvdec = insisting.nvdec});
  EXPECT_EQ(reader.read(1).value_or(Frame{}).format().size, (Size{6240, 4160}));
  EXPECT_THAT(reader.decoder().why_not_nvdec, HasSubstr("NVDEC does not take h264 at 6240x4160"));
}

TEST_F(Nvdec, LeavesAlphaAndStillFilesToSoftware) {
  for (const auto& [name, reason] :
       {std::pair("alpha.webm", "does not decode alpha"), {"alpha.tif", "is not used for tiff"}}) {
    FrameReader reader(make_clip(name, test_source(320, 240, 1) + "-vf format=rgba"),
                       {.nvdec = insisting.nvdec});
    EXPECT_TRUE(reader.read(0).value_or(Frame{}).format().pixel.has_alpha_plane);
    EXPECT_THAT(reader.decoder().why_not_nvdec, HasSubstr(reason));
  }
}

TEST_F(Nvdec, FallsBackToSoftwareAtTheSameFrameOrFailsIfRequired) {
  make_clip("taken.h264", test_source(320, 240, 10));
  const fs::path refused =
      make_clip("refused.h264", test_source(320, 240, 10) + "-pix_fmt yuv444p");
  ASSERT_EQ(run("cat taken.h264 refused.h264 > both.h264").status, 0);
  EXPECT_THAT(error_from(refused, insisting), HasSubstr("NVDEC does not take h264"));

  FrameReader software(scratch_folder() / "both.h264", {});
  FrameReader reader(scratch_folder() / "both.h264", {.nvdec = insisting.nvdec});
  EXPECT_EQ(reader.read(0).value_or(Frame{}).memory(), Memory::cuda);
  EXPECT_EQ(samples_of(reader.read(12).value_or(Frame{})),
            samples_of(software.read(12).value_or(Frame{})));
  EXPECT_FALSE(reader.decoder().is_nvdec);
  EXPECT_THAT(reader.decoder().why_not_nvdec, HasSubstr("yuv444p"));
}

}  // namespace
}  // namespace blitlens::test
