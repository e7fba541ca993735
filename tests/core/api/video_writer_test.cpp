#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "tests/core/api/video_fixture.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/odd_files.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

template <class MemoryFixture>
class VideoWriting : public VideoFixture<MemoryFixture> {
 protected:
  static void write(VideoWriter& writer, const auto& frame) {
    if constexpr (VideoFixture<MemoryFixture>::is_on_host) {
      writer.write(frame);
    } else {
      writer.write(frame, nullptr);
    }
  }

  static std::filesystem::path output(const std::string& name) {
    return scratch_folder() / fmt::format("{} {}", MemoryFixture::strategy_id, name);
  }
};
TYPED_TEST_SUITE(VideoWriting, HostAndDevice, );

TYPED_TEST(VideoWriting, WhatIsWrittenLosslesslyReadsBack) {
  const auto file = this->output("lossless.mov");
  const auto source = all_frames<typename TestFixture::Planes>(resizing_clip());
  VideoWriter writer(file, {.codec = "h264", .qp = 0});
  std::string written;
  std::vector<FrameInfo> infos;
  for (auto time = 0ms; const auto duration : {40ms, 120ms, 40ms}) {
    const auto number = std::ssize(infos);
    infos.push_back({number, time, duration, 270, false, {4, 3}, {9, 14, 6}});
    this->write(writer,
                VideoFrame<typename TestFixture::Planes>{source[number].picture, infos.back()});
    written += this->samples_of(source[number].picture);
    time += duration;
  }
  EXPECT_THAT([&] { this->write(writer, source[1]); }, is_refused_for("times have to increase"));
  EXPECT_FALSE(std::filesystem::exists(file));
  writer.finish();
  EXPECT_THAT(writer.encoder(), testing::HasSubstr("264"));

  std::string read;
  for (const auto& [picture, info] : all_frames<typename TestFixture::Planes>(file)) {
    read += this->samples_of(picture);
    EXPECT_EQ(picture.colour().matrix, source[0].picture.colour().matrix);
    EXPECT_TRUE(info == infos.at(info.number)) << info.number << ": " << info.time.count() << ' '
                                               << info.duration.count() << ' ' << info.rotation;
  }
  EXPECT_TRUE(read == written);
}

TYPED_TEST(VideoWriting, RgbaIsWrittenExactlyAndOnlyWhenFinished) {
  const auto file = this->output("rgba.mkv");
  const cv::Mat pixels = noise_mat({33, 21}, CV_8UC4, 1) | cv::Scalar(0, 0, 0, 255);
  const VideoFrame<typename TestFixture::Rgba> frame{this->put(pixels), {.duration = 40ms}};
  {
    VideoWriter abandoned(file, {.codec = "ffv1"});
    this->write(abandoned, frame);
  }
  VideoWriter writer(file, {.codec = "ffv1"});
  this->write(writer, frame);
  writer.finish();
  EXPECT_TRUE(agrees(all_frames<cv::Mat>(file).at(0).picture, pixels));
  EXPECT_THAT([&] { VideoWriter{file}; },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("exists")));
}

TYPED_TEST(VideoWriting, PlainImagesAreWrittenAtASteadyRateWithTheirColours) {
  const auto file = this->output("plain.mkv");
  const cv::Mat bgr = noise_mat({320, 240}, CV_8UC3, 1);
  VideoReader<typename TestFixture::Rgba> source(open_gop_clip());
  const auto readers_rgba = source.read().value().picture;  // NOLINT(*-optional-access)
  VideoWriter writer(file, {.codec = "ffv1", .fps = 12.5});
  this->write(writer, this->put(bgr));
  this->write(writer, readers_rgba);
  writer.finish();

  VideoReader<cv::Mat> reader(file, {.type = CV_8UC3});
  EXPECT_EQ(reader.duration(), 160ms);
  EXPECT_TRUE(agrees(reader.read().value_or(VideoFrame<cv::Mat>{}).picture, bgr));
  const VideoFrame<cv::Mat> second = reader.read().value_or(VideoFrame<cv::Mat>{});
  EXPECT_EQ(second.info.time, 80ms);
  cv::Mat expected;
  cv::cvtColor(this->fetch(readers_rgba), expected, cv::COLOR_RGBA2BGR);
  EXPECT_TRUE(agrees(second.picture, expected));

  VideoWriter untimed(this->output("untimed.mkv"));
  EXPECT_THAT([&] { this->write(untimed, this->put(bgr)); }, is_refused_for("WriterOptions::fps"));
}

TYPED_TEST(VideoWriting, DeepImagesAreWrittenWithEveryBit) {
  for (const int type : deep_types) {
    SCOPED_TRACE(cv::typeToString(type));
    const cv::Mat pixels = noise_mat({19, 7}, type, 1);
    const bool is_float = pixels.depth() != CV_16U;
    const auto file = this->output(fmt::format("deep {}.{}", type, is_float ? "tif" : "mkv"));
    VideoWriter writer(file, {.codec = is_float ? "" : "ffv1", .fps = 25});
    this->write(writer, VideoFrame<typename TestFixture::Rgba>{this->put(pixels)});
    writer.finish();
    EXPECT_THAT(writer.take_notices(), testing::IsEmpty());
    VideoReader<cv::Mat> reader(file, {.type = ReaderOptions::unchanged});
    EXPECT_TRUE(agrees(read_frame(reader).picture, is_float ? fractions_of(pixels) : pixels));
  }
}

TYPED_TEST(VideoWriting, HdrIsWrittenAsHdrUnlessItIsToneMapped) {
  const auto written = [this](const std::string& name, const auto& frame, WriterOptions options) {
    options.codec = "ffv1";
    VideoWriter writer(this->output(name), options);
    this->write(writer, frame);
    writer.finish();
    return all_frames<typename TestFixture::Planes>(this->output(name)).at(0).picture;
  };
  VideoReader<typename TestFixture::Planes> as_planes(pq_clip());
  const auto planes = read_frame(as_planes);
  const auto kept = written("pq.mkv", planes, {});
  EXPECT_TRUE(this->samples_of(kept) == this->samples_of(planes.picture));
  EXPECT_EQ(kept.colour(), planes.picture.colour());

  const auto mapped = written("sdr.mkv", planes, {.pixel_format = "yuv420p", .tone_map = true});
  EXPECT_EQ(std::tuple(mapped.depth(), mapped.colour().transfer), std::tuple(8, Transfer::sdr));

  VideoReader<typename TestFixture::Rgba> as_signal(pq_clip(), {.type = CV_16UC3});
  auto copy = read_frame(as_signal);
  copy.picture = this->put(this->fetch(copy.picture));  // only the FrameInfo has the tags now
  const ColourTags tags = written("pq rgb.mkv", copy, {}).colour();
  EXPECT_EQ(std::tie(tags.transfer, tags.peak_nits), std::tuple(Transfer::pq, 600));
}

TEST(VideoWriterApi, TakesThreePlanesAndReportsALossOfDepth) {
  const cv::Mat y = noise_mat({16, 8}, CV_8UC1, 1);
  const cv::Mat u = noise_mat({8, 4}, CV_8UC1, 2);
  const cv::Mat v = noise_mat({8, 4}, CV_8UC1, 3);
  const auto file = scratch_folder() / "i420.mkv";
  VideoWriter writer(file, {.codec = "ffv1", .fps = 25});
  writer.write({YuvPlanes<cv::Mat>::planar(y, u, v), {}});
  writer.finish();
  std::string samples;
  for (const cv::Mat& plane : {y, u, v}) {
    samples.append(plane.datastart, plane.dataend);
  }
  EXPECT_TRUE(raw_by_ffmpeg(file, "yuv420p") == samples);

  VideoWriter lossy(scratch_folder() / "depth.mp4", {.fps = 25});
  lossy.write(noise_mat({16, 16}, CV_16UC1, 4));
  EXPECT_THAT(lossy.take_notices(), testing::Contains(testing::HasSubstr("16")));
  EXPECT_THAT([] { VideoWriter(scratch_folder() / "typo.mkv", {.pixel_format = "yuv42p"}); },
              is_refused_for("yuv42p"));
}

TEST(VideoWriterApi, RefusesTimesThatAnAviWouldStretch) {
  VideoWriter writer(scratch_folder() / "stretched.avi");
  VideoFrame<cv::Mat> frame{cv::Mat::zeros(8, 8, CV_8UC4), {.duration = 40ms}};
  EXPECT_THAT(
      [&] {
        for (; frame.info.time < 200ms; frame.info.time += 10ms) {
          writer.write(frame);
        }
      },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("faster than the steady 25")));
}

}  // namespace
}  // namespace blitlens::test
