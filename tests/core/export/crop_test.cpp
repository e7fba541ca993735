#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "core/image/mat.hpp"
#include "core/image/region.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Image part_of_image(Image whole, const Rect& area) {
  Image part(area.size);
  as_mat(whole.view())(cv::Rect({area.x, area.y}, cv_size(area.size))).copyTo(as_mat(part.view()));
  return part;
}

/// The Y, U and V that cover each pixel of an area of the upright picture, for 8-bit planes.
std::vector<int> codes_in(const Frame& frame, std::optional<Rect> area = {}) {
  const auto& picture = std::get<HostPicture>(frame.picture);
  const PictureFormat& format = picture.format;
  const Orientation orientation = frame.presentation.orientation;
  const auto [left, top, size] = area.value_or(Rect{.size = orientation.upright(format.size)});
  std::vector<int> codes;
  for (int down = top; down < top + size.height; ++down) {
    for (int across = left; across < left + size.width; ++across) {
      const auto [x, y] = orientation.stored_point({across, down}, format.size);
      const Size block = format.pixel.subsampling;
      const int row = format.has_field_chroma() ? (y / 4 * 2) + (y % 2) : y / block.height;
      codes.insert(codes.end(),
                   {picture.planes[0].row(y)[x], picture.planes[1].row(row)[x / block.width],
                    picture.planes[2].row(row)[x / block.width]});
    }
  }
  return codes;
}

std::filesystem::path turned_small_clip() {
  return rotated_clip("crop-turned.mp4", small_clip(), 90);
}

TEST(ExportCrop, LosslessKeepsEachPixelsSamplesAtAnyOffsetAndOrientation) {
  for (const Orientation orientation :
       {Orientation{}, {false, true, false}, {true, false, true}, {true, true, false}}) {
    for (const auto& [crop, is_even] : {std::pair(Rect{4, 2, {10, 6}}, true),
                                        {{3, 2, {10, 6}}, false},
                                        {{4, 5, {10, 6}}, false},
                                        {{4, 2, {9, 7}}, false},
                                        {{17, 15, {1, 1}}, false}}) {
      SCOPED_TRACE(fmt::format("{}, transposed {}, flipped {} {}", rect_text(crop),
                               orientation.transpose, orientation.flip_x, orientation.flip_y));
      Frame frame = next_frame({yuv420p, {24, 20}});
      frame.presentation.orientation = orientation;
      const auto path = fresh("crop.mkv");
      FrameWriter writer(path, {"ffv1"}, nullptr, {.stream = {.crop = crop}});
      writer.write(frame);
      writer.finish();
      const Frame saved = frames_of(path).at(0);
      EXPECT_EQ(codes_in(saved), codes_in(frame, crop));
      if (is_even) {
        EXPECT_EQ(saved.coding.pixel_format, "yuv420p");
        EXPECT_THAT(writer.take_notices(), testing::IsEmpty());
      }
    }
  }
}

TEST(ExportCrop, AgreesWithFfmpegAndSaysWhatTheEncoderCannotHold) {
  ExportSetup setup{.input = small_clip(), .encoding = {"ffv1"}, .crop = Rect{6, 4, {40, 30}}};
  EXPECT_TRUE(bytes_by_ffmpeg(export_to("even.mkv", setup).path) ==
              bytes_by_ffmpeg(small_clip(), "-vf crop=40:30:6:4"));

  setup.crop = {7, 5, {41, 31}};
  setup.to = 0;
  EXPECT_THAT(export_to("odd.mkv", setup).notices, HasSubstr("4:2:0 is stored as YUV 4:4:4"));
  setup.encoding.pixel_format = "yuv420p";
  EXPECT_THAT(export_to("odd.mkv", setup).notices, HasSubstr("so they are resampled"));
  setup.encoding = {};
  EXPECT_THAT(export_to("odd.mp4", setup).notices, HasSubstr("41x31 is padded to 42x32"));
}

TEST(ExportCrop, ComesAfterTheFiltersAndBeforeScalingOnEveryBackend) {
  const Rect crop{5, 9, {30, 42}};
  const auto deep =
      make_clip("crop-deep.mkv", test_source(64, 64, 1) + "-pix_fmt yuv420p10 -c:v ffv1");
  for (const char* id : {"cpu-upload", "opencl-pinned", "cuda-pinned"}) {
    const Strategy* strategy = find_strategy(id);
    if (shared_pipeline().prober().refusal_of(*strategy)) {
      continue;  // the conformance suite reports a missing backend
    }
    for (const auto& clip : {turned_small_clip(), deep}) {
      SCOPED_TRACE(fmt::format("{} on {}", clip.string(), id));
      ExportSetup setup{.input = clip,
                        .to = 0,
                        .backend = backend_of(strategy),
                        .filters = {Filter::parse("gaussian:size=5")}};
      const auto image = [&] {
        return as_seen(frames_of(export_to("crop.png", setup).path).at(0));
      };
      const Image expected = part_of_image(image(), crop);
      setup.crop = crop;
      EXPECT_TRUE(is_within(0, image(), expected));

      setup.encoding.size = {15, 21};
      Image halved({15, 21});
      Image copy = expected;
      cv::resize(as_mat(copy.view()), as_mat(halved.view()), {15, 21}, 0, 0, cv::INTER_AREA);
      EXPECT_TRUE(is_within(1, image(), halved));
    }
  }
}

TEST(ExportCrop, ChromaStaysInPlaceWhenAnOddOffsetIsEncodedAs420) {
  // Chroma rises by 4 codes a pixel, so that a shift of one pixel would show.
  const auto ramps = make_clip(
      "crop-ramps.mkv",
      "-f lavfi -i color=s=24x24:d=0.04,format=yuv420p,geq=lum=128:cb=80+8*X:cr=80+8*Y -c:v ffv1");
  const Rect crop{3, 5, {16, 16}};
  const Frame saved =
      frames_of(export_to("ramps.mp4", {.input = ramps, .encoding = {.qp = 1}, .crop = crop}).path)
          .at(0);
  EXPECT_EQ(saved.coding.pixel_format, "yuv420p");
  EXPECT_TRUE(is_within(3, part_of_image(as_seen(saved), {2, 2, {12, 12}}),
                        part_of_image(as_seen(frames_of(ramps).at(0)), {5, 7, {12, 12}})));
}

TEST(ExportCrop, FilteredLosslessYuvIsThePartOfTheWholeExport) {
  ExportSetup setup{.input = turned_small_clip(),
                    .encoding = {"ffv1"},
                    .to = 0,
                    .filters = {Filter::parse("invert")}};
  const Frame whole = frames_of(export_to("whole.mkv", setup).path).at(0);
  for (const Rect crop : {Rect{2, 4, {20, 30}}, Rect{3, 5, {21, 31}}}) {
    setup.crop = crop;
    EXPECT_EQ(codes_in(frames_of(export_to("part.mkv", setup).path).at(0)), codes_in(whole, crop));
  }
}

TEST(ExportCrop, KeepsEachFieldsChromaAndFollowsTheFieldOrder) {
  const auto clip = interlaced_clip("yuv420p", "tff");
  const Frame source = frames_of(clip).at(0);
  ASSERT_TRUE(source.format().has_field_chroma());
  for (const int y : {4, 2, 1}) {
    const Rect crop{8, y, {32, 32}};
    const Frame saved =
        frames_of(
            export_to("fields.mkv", {.input = clip, .encoding = {"ffv1"}, .to = 0, .crop = crop})
                .path)
            .at(0);
    EXPECT_EQ(codes_in(saved), codes_in(source, crop)) << y;
    EXPECT_EQ(saved.coding.pixel_format, y == 4 ? "yuv420p" : "yuv444p");
    EXPECT_EQ(saved.scan(), y == 1 ? Scan::bottom_field_first : Scan::top_field_first) << y;
  }
}

TEST(ExportCrop, KeepsTheRotationTagAndThePixelAspect) {
  const auto wide =
      rotated_clip("crop-wide-turned.mp4",
                   make_clip("crop-wide.mp4", test_source(64, 48, 1) + "-vf setsar=2"), 90);
  const Rect crop{6, 10, {20, 40}};
  const Frame saved =
      frames_of(export_to("wide.mp4", {.input = wide, .encoding = {.qp = 0}, .crop = crop}).path)
          .at(0);
  const Frame source = frames_of(wide).at(0);
  EXPECT_EQ(codes_in(saved), codes_in(source, crop));
  EXPECT_EQ(saved.presentation.orientation, source.presentation.orientation);
  EXPECT_EQ(saved.presentation.pixel_aspect, (Ratio{2, 1}));

  const Exported gif = export_to("wide.gif", {.input = wide, .crop = crop});
  EXPECT_EQ(gif.report.size, (Size{20, 80}));
  EXPECT_THAT(gif.notices, HasSubstr("GIF has square pixels"));
}

TEST(ExportCrop, FollowsAChangeOfSizeInProportion) {
  ExportSetup setup{.input = resizing_clip(), .encoding = {"ffv1"}, .from = 19, .to = 20};
  const Image whole = as_seen(frames_of(export_to("resized.mkv", setup).path).at(1));
  setup.crop = {160, 120, {160, 120}};
  const Image part = as_seen(frames_of(export_to("resized.mkv", setup).path).at(1));
  EXPECT_LT(mean_difference(part, part_of_image(whole, *setup.crop)), 1);
}

TEST(SnapshotCrop, SavesPartOfTheUprightPictureAtATimeAsPngOrJpeg) {
  const std::string snapshot =
      "snapshot " + quoted(turned_small_clip()) + " --strategy cpu-upload ";
  const Image expected =
      part_of_image(as_seen(frames_of(turned_small_clip()).at(5)), {3, 21, {41, 33}});
  const std::string crop = "--crop 41x33+3+21 --frame 0.21s ";
  EXPECT_EQ(blitlens(snapshot + crop + "-o part%d.png").out, "part5.png\n");
  EXPECT_TRUE(is_within(1, as_seen(frames_of(scratch_folder() / "part5.png").at(0)), expected));

  EXPECT_EQ(blitlens(snapshot + crop + "--quality 100 -o part.JPG").err, "");
  EXPECT_THAT(probe(scratch_folder() / "part.JPG", "stream=codec_name,width,pix_fmt"),
              ElementsAre("mjpeg,41,yuvj444p"));
  EXPECT_LT(mean_difference(as_seen(frames_of(scratch_folder() / "part.JPG").at(0)), expected), 1);

  expect_failure(blitlens(snapshot + "--frame 0 --crop 49x8+0+0 -o outside.png"), 1,
                 "reaches outside the 48x64 picture");
  EXPECT_FALSE(exists(scratch_folder() / "outside.png"));
}

}  // namespace
}  // namespace blitlens::test
