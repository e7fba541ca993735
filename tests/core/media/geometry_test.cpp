// Crops and orientations that FFmpeg 5.1 does not apply, or applies to one frame only.
#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;

/// A lossless 96x64 clip.
fs::path padded_clip(const std::string& extension, const std::string& options = "") {
  return make_clip("padded." + extension, test_source(96, 64, 3) + "-c:v libx264 -qp 0 " + options);
}

/// The padded clip with a `clap` box. `half_offsets` locates the aperture's centre, in half pixels.
fs::path with_clean_aperture(Size size, Point half_offsets) {
  std::string box = big_endian(40) + "clap";
  for (const int field : {size.width, 1, size.height, 1, half_offsets.x, 2, half_offsets.y, 2}) {
    box += big_endian(field);
  }
  return write_file(fmt::format("clap{}{}.mp4", half_offsets.x, half_offsets.y),
                    with_h264_entry_box(padded_clip("mp4"), box));
}

/// Checks that the file's middle frame equals ffmpeg's crop of the padded clip.
void expect_cropped(const fs::path& file, const Rect& kept, bool compares_chroma = true) {
  FrameReader reader(file, {});
  const Frame frame = reader.read(1).value_or(Frame{});
  ASSERT_EQ(frame.format().size, kept.size);
  EXPECT_EQ(reader.info().streams.at(0).size, kept.size);
  const std::string area =
      fmt::format("{}:{}:{}:{}", kept.size.width, kept.size.height, kept.x, kept.y);
  const std::string expected =
      read_file(make_clip(fmt::format("cropped-{}-{}.yuv", kept.x, kept.y),
                          fmt::format("-i {} -vf trim=start_frame=1,crop={}:exact=1 -frames:v 1",
                                      quoted(padded_clip("mp4")), area)));
  const std::vector<std::uint8_t> samples = samples_of(frame);
  const std::size_t count = compares_chroma ? expected.size() : kept.size.area();
  EXPECT_TRUE(std::string(samples.begin(), samples.end()).substr(0, count) ==
              expected.substr(0, count));
}

TEST(ContainerCrop, ACleanApertureIsApplied) {
  expect_cropped(with_clean_aperture({64, 48}, {0, 0}), {16, 8, {64, 48}});
  expect_cropped(with_clean_aperture({64, 48}, {-24, 8}), {4, 12, {64, 48}});
}

TEST(ContainerCrop, ACropBetweenChromaSamplesUpsamplesChroma) {
  const fs::path file = with_clean_aperture({64, 48}, {2, -2});
  expect_cropped(file, {17, 7, {64, 48}}, false);
  EXPECT_EQ(FrameReader(file, {}).read(0).value_or(Frame{}).format().pixel.subsampling,
            (Size{1, 1}));
}

TEST(ContainerCrop, ACropBeyondThePictureIsIgnored) {
  EXPECT_EQ(FrameReader(with_clean_aperture({64, 48}, {200, 0}), {})
                .read(0)
                .value_or(Frame{})
                .format()
                .size,
            (Size{96, 64}));
}

TEST(ContainerCrop, MatroskasPixelCropIsApplied) {
  // The crop elements overwrite the 16 bytes of the track's Colour element.
  std::string bytes = read_file(
      padded_clip("mkv",
                  "-write_crc32 0 -vf "
                  "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"));
  const std::size_t colour = bytes.find("\x55\xB0", bytes.find("V_MPEG4"));
  const std::size_t room = 3 + (static_cast<std::uint8_t>(bytes.at(colour + 2)) & 0x7FU);
  std::string elements = "\x54\xCC\x81\x0A\x54\xDD\x81\x16\x54\xBB\x81\x06\x54\xAA\x81\x0A";
  // A Void element as padding.
  elements += {'\xEC', static_cast<char>(0x80U | (room - elements.size() - 2))};
  const fs::path file =
      write_file("pixel-crop.mkv", bytes.replace(colour, elements.size(), elements));
  expect_cropped(file, {10, 6, {64, 48}});
  EXPECT_EQ(FrameReader(file, {}).read(0).value_or(Frame{}).presentation.pixel_aspect.value(), 1);
}

TEST(StreamOrientation, HoldsForEveryFrame) {
  const fs::path plain = make_clip("unturned.ts", pictures_for(0.6) + "-c:v libx264 -g 6");
  const auto turned = [&](const std::string& name, const std::string& options) {
    return make_clip(name,
                     fmt::format("-i {} -c copy -bsf:v h264_metadata=display_orientation=insert:{}",
                                 quoted(plain), options));
  };
  for (const auto& [file, expected] :
       {std::pair(turned("sei-90.mp4", "rotate=90"), Orientation{true, false, true}),
        {turned("sei-180.h264", "rotate=180"), {false, true, true}},
        {turned("sei-mirror.mkv", "rotate=90:flip=horizontal"), {true, false, false}}}) {
    FrameReader reader(file, {});
    reader.index_now();
    for (const FrameNumber number : {14, 3, 0, 1, 8}) {
      EXPECT_EQ(reader.read(number).value_or(Frame{}).presentation.orientation, expected)
          << file << " frame " << number;
    }
  }
}

TEST(StreamOrientation, EndsWhereAnotherRecordingBegins) {
  const fs::path plain = make_clip("unturned.h264", pictures_for(0.6) + "-g 6");
  const fs::path turned = make_clip(
      "turned.h264",
      "-i " + quoted(plain) + " -c copy -bsf:v h264_metadata=display_orientation=insert:rotate=90");
  FrameReader reader(joined("turned-then-not.h264", {turned, plain}), {});
  EXPECT_TRUE(reader.read(14).value_or(Frame{}).presentation.orientation.transpose);
  EXPECT_FALSE(reader.read(15).value_or(Frame{}).presentation.orientation.transpose);
}

}  // namespace
}  // namespace blitlens::test
