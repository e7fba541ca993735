#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "tests/core/api/video_fixture.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

template <class MemoryFixture>
using VideoReading = VideoFixture<MemoryFixture>;
TYPED_TEST_SUITE(VideoReading, HostAndDevice, );

std::filesystem::path odd_clip(const std::string& pixel_format) {
  return make_clip(fmt::format("api-{}.mkv", pixel_format),
                   "-f lavfi -i testsrc=s=65x49:d=0.12 -c:v ffv1 -pix_fmt " + pixel_format);
}

TYPED_TEST(VideoReading, PlanesAreTheDecodersSamplesAndCanAllBeKept) {
  for (const auto& [clip, format] :
       {std::pair(open_gop_clip(), "nv12"), {pq_clip(), "p010le"}, {odd_clip("yuv420p"), "nv12"}}) {
    std::string samples;
    for (const auto& frame : all_frames<typename TestFixture::Planes>(clip)) {
      samples += this->samples_of(frame.picture);
      EXPECT_EQ(frame.picture.colour().peak_nits, clip == pq_clip() ? 600 : 1000);
      EXPECT_EQ(frame.picture.colour().transfer, clip == pq_clip() ? Transfer::pq : Transfer::sdr);
    }
    EXPECT_FALSE(samples.empty());
    EXPECT_TRUE(samples == raw_by_ffmpeg(clip, format)) << clip;
  }
}

TYPED_TEST(VideoReading, AListOfFramesComesInTheCallersOrderAsSeparateCopies) {
  const auto in_order = all_frames<typename TestFixture::Planes>(open_gop_clip());
  VideoReader<typename TestFixture::Planes> reader(open_gop_clip());
  reader.seek(40);
  const std::vector<std::int64_t> numbers{99, 7, 61, 7, 0, 29, 30};
  const auto frames = reader.read_frames(numbers);
  ASSERT_EQ(frames.size(), numbers.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(frames[i].info, in_order.at(numbers[i]).info);
    EXPECT_TRUE(this->samples_of(frames[i].picture) ==
                this->samples_of(in_order.at(numbers[i]).picture))
        << numbers[i];
  }
  if constexpr (TestFixture::is_on_host) {
    EXPECT_NE(frames[1].picture.y().data, frames[3].picture.y().data);
  } else {
    EXPECT_NE(frames[1].picture.y().address(), frames[3].picture.y().address());
  }
  EXPECT_EQ(read_frame(reader).info.number, 40);
  EXPECT_TRUE(reader.read_frames({}).empty());
  EXPECT_THROW(reader.read_frames({3, 100}), std::invalid_argument);
}

TYPED_TEST(VideoReading, RgbaIsTheViewersPictureAcrossAChangeOfSize) {
  for (const auto& clip : {resizing_clip(), odd_clip("yuv444p"), odd_clip("bgra")}) {
    FrameReader decoder(clip, {});
    VideoReader<typename TestFixture::Rgba> reader(clip);
    FrameNumber number = 0;
    for (; const std::optional<Frame> decoded = decoder.read(number); ++number) {
      const auto frame = read_frame(reader);
      EXPECT_EQ(frame.info.number, number);
      ASSERT_TRUE(agrees(this->fetch(frame.picture), as_mat(reference::convert(*decoded)), 1))
          << clip;
    }
    EXPECT_FALSE(reader.read());
    EXPECT_EQ(reader.why_not_nvdec().empty(), !TestFixture::is_on_host && clip == resizing_clip());
  }
}

TYPED_TEST(VideoReading, OtherFormatsBecomeNv12) {
  for (const std::string format : {"yuv444p", "bgra", "gray"}) {
    const auto clip =
        make_clip(fmt::format("api-flat-{}.mkv", format),
                  "-f lavfi -i color=red:s=66x50:d=0.04 -c:v ffv1 -pix_fmt " + format);
    const auto planes = all_frames<typename TestFixture::Planes>(clip).at(0).picture;
    const bool is_grey = format == "gray";
    const int luma = planes.colour().range == Range::full ? 76 : 81;
    EXPECT_TRUE(agrees(this->fetch(planes.y()), cv::Mat(50, 66, CV_8UC1, cv::Scalar(luma)), 1))
        << format;
    EXPECT_TRUE(
        agrees(this->fetch(planes.uv()),
               cv::Mat(25, 33, CV_8UC2, is_grey ? cv::Scalar(128, 128) : cv::Scalar(90, 240)), 1))
        << format;
  }
}

TYPED_TEST(VideoReading, ADeepTypeGivesTheSourcesOwnValues) {
  struct Source {
    const char* format;
    int type;
    int depth;
  };
  for (const auto& [format, type, depth] : {Source{"gray", CV_8UC1, 8},
                                            {"gray16le", CV_16UC1, 16},
                                            {"bgr48le", CV_16UC3, 16},
                                            {"rgba64le", CV_16UC4, 16},
                                            {"grayf32le", CV_32FC1, 32}}) {
    SCOPED_TRACE(format);
    const cv::Mat values = noise_mat({9, 5}, type, 1);
    const auto file =
        write_file(fmt::format("values.{}", format), std::string(values.datastart, values.dataend));
    const auto read_as = [&, raw_format = format](int wanted) {
      return VideoReader<typename TestFixture::Rgba>(
          file, {.type = wanted, .raw_size = values.size(), .raw_format = raw_format});
    };
    auto unchanged = read_as(ReaderOptions::unchanged);
    EXPECT_EQ(unchanged.bit_depth(), depth);
    EXPECT_TRUE(agrees(this->fetch(read_frame(unchanged).picture), values));
    for (const int float_depth : {CV_16F, CV_32F}) {
      auto floats = read_as(CV_MAKETYPE(float_depth, values.channels()));
      EXPECT_TRUE(agrees(this->fetch(read_frame(floats).picture),
                         at_depth_of(float_depth, fractions_of(values)),
                         tolerance_for(float_depth)));
    }
  }
}

TYPED_TEST(VideoReading, HdrIsToneMappedIn8BitsAndTaggedInMore) {
  VideoReader<typename TestFixture::Rgba> as_shown(pq_clip());
  const auto shown = read_frame(as_shown);
  EXPECT_TRUE(
      agrees(this->fetch(shown.picture),
             as_mat(reference::convert(FrameReader(pq_clip(), {}).read(0).value_or(Frame{}))), 1));
  EXPECT_EQ(shown.info.codes, tone_mapped_codes);
  EXPECT_FALSE(shown.info.colour);

  VideoReader<typename TestFixture::Rgba> as_signal(pq_clip(), {.type = CV_32FC3});
  const auto signal = read_frame(as_signal);
  const ColourTags tags = signal.info.colour.value_or(ColourTags{});
  EXPECT_EQ(std::tie(tags.transfer, tags.peak_nits), std::tuple(Transfer::pq, 600));
  EXPECT_EQ(signal.info.codes.transfer, 16);
  Filters none(std::vector<std::string>{});
  const auto target = this->put(cv::Mat(signal.picture.size(), CV_8UC4));
  this->run(none, signal.picture, target);
  EXPECT_TRUE(agrees(this->fetch(target), this->fetch(shown.picture), 1));
}

TYPED_TEST(VideoReading, PlanesKeepTheSourcesDepth) {
  VideoReader<typename TestFixture::Planes> twelve(odd_clip("yuv420p12le"));
  EXPECT_EQ(read_frame(twelve).picture.depth(), 12);

  const auto clip = make_clip("api-flat-422.mkv",
                              "-f lavfi -i nullsrc=s=16x8:d=0.04,format=yuv422p10le,"
                              "geq=lum=401:cb=498:cr=531 -c:v ffv1");
  VideoReader<typename TestFixture::Planes> by_default(clip);
  EXPECT_EQ(read_frame(by_default).picture.depth(), 8);
  VideoReader<typename TestFixture::Planes> deep(clip, {.type = ReaderOptions::unchanged});
  const auto planes = read_frame(deep).picture;
  EXPECT_TRUE(agrees(this->fetch(planes.y()), cv::Mat(8, 16, CV_16UC1, cv::Scalar(401 << 6))));
  EXPECT_TRUE(
      agrees(this->fetch(planes.uv()), cv::Mat(4, 8, CV_16UC2, cv::Scalar(498 << 6, 531 << 6))));
}

TYPED_TEST(VideoReading, SeeksToTheExactFrame) {
  VideoReader<typename TestFixture::Rgba> reader(counting_clip());
  for (const int number : {73, 5, 99, 0}) {
    reader.seek(number);
    const auto frame = read_frame(reader);
    EXPECT_EQ(frame_number_from_level(this->fetch(frame.picture).data[0]), number);
    EXPECT_EQ(frame.info.time, number * 40ms);
  }
  EXPECT_THAT([&] { reader.seek(100); }, is_refused_for("there is no frame 100; the last is 99"));
}

TYPED_TEST(VideoReading, ReportsItsLengthAndSeeksByTime) {
  // Ten frames of 40 ms, and then ten of 120 ms.
  const auto clip = make_clip("slowing.mkv", "-i " + quoted(counting_clip()) +
                                                 " -vf 'select=lt(n\\,10)+not(mod(n-10\\,3))' "
                                                 "-frames:v 20 -fps_mode vfr -qp 1");
  VideoReader<typename TestFixture::Rgba> reader(clip);
  EXPECT_EQ(reader.size(), cv::Size(320, 240));
  EXPECT_EQ(reader.read().value().info.number, 0);  // NOLINT(*-optional-access): it would throw
  EXPECT_EQ(reader.frame_count(), 20);
  const auto number_at = [&](auto time) {
    reader.seek(time);
    return reader.read().value().info.number;  // NOLINT(*-optional-access)
  };
  EXPECT_EQ(number_at(0s), 0);
  EXPECT_EQ(number_at(0.04s * 7), 7);
  EXPECT_EQ(number_at(519ms), 10);
  EXPECT_EQ(number_at(520ms), 11);
  EXPECT_EQ(number_at(reader.duration() - 1ms), 19);
  EXPECT_THAT([&] { reader.seek(reader.duration()); }, is_refused_for("there is no frame at"));
  EXPECT_THAT([&] { reader.seek(-1s); }, is_refused_for("there is no frame at -1 s"));

  const VideoReader<typename TestFixture::Rgba> steady(counting_clip());
  EXPECT_EQ(steady.frame_rate(), 25);
  EXPECT_EQ(steady.duration(), 4s);
}

TYPED_TEST(VideoReading, ReadsBgrAndGreyAndTakesTheInputOptions) {
  const auto first_picture = [this](const std::filesystem::path& file,
                                    const ReaderOptions& options) {
    VideoReader<typename TestFixture::Rgba> reader(file, options);
    return this->fetch(reader.read().value().picture);  // NOLINT(*-optional-access)
  };
  const cv::Mat rgba = first_picture(open_gop_clip(), {});
  for (const auto& [type, code] :
       {std::pair(CV_8UC3, cv::COLOR_RGBA2BGR), {CV_8UC1, cv::COLOR_RGBA2GRAY}}) {
    cv::Mat expected;
    cv::cvtColor(rgba, expected, code);
    EXPECT_TRUE(agrees(first_picture(open_gop_clip(), {.type = type}), expected));
  }
  EXPECT_FALSE(agrees(first_picture(open_gop_clip(), {.matrix = Matrix::bt2020}), rgba, 5));

  const auto raw = write_file("two frames.raw", std::string(8, '\x10') + std::string(8, '\x80'));
  const ReaderOptions as_grey{
      .type = CV_8UC1, .raw_size = {4, 2}, .raw_format = "gray", .rate = 10, .range = Range::full};
  EXPECT_TRUE(agrees(first_picture(raw, as_grey), cv::Mat(2, 4, CV_8UC1, cv::Scalar(16))));
  EXPECT_EQ(VideoReader<typename TestFixture::Rgba>(raw, as_grey).duration(), 200ms);

  make_clip("read%d.png", test_source(16, 16, 3));
  EXPECT_EQ(
      VideoReader<typename TestFixture::Rgba>(scratch_folder() / "read1.png", {.sequence = true})
          .frame_count(),
      3);

  EXPECT_THAT([&] { first_picture(raw, {.raw_size = {4, 2}, .raw_format = "yuv9"}); },
              is_refused_for("no pixel format 'yuv9'"));
  EXPECT_THAT([&] { first_picture(raw, {.rate = 0}); }, is_refused_for("a frame rate is"));
  EXPECT_THAT([&] { first_picture(raw, {.type = CV_64F}); }, is_refused_for("a reader's type"));
}

TEST(VideoReaderApi, NamesAFileThatItCannotOpen) {
  EXPECT_THAT([] { VideoReader<cv::Mat>("absent.mp4"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("absent.mp4")));
}

TEST(VideoDamage, IsReportedToTheCaller) {
  const auto whole = make_clip("api-whole.avi", pictures_for(1) + "-c:v mjpeg");
  const auto read_through = [](const std::filesystem::path& file,
                               std::vector<std::int64_t>& damaged) {
    VideoReader<cv::Mat> reader(file);
    while (const auto frame = reader.read()) {
      if (frame->info.is_damaged) {
        damaged.push_back(frame->info.number);
      }
    }
    return reader.damage();
  };
  std::vector<std::int64_t> damaged;
  EXPECT_EQ(read_through(whole, damaged), "");
  EXPECT_EQ(read_through(with_blank_packets(whole, 4, 2), damaged),
            "it is damaged near frame 4, and stops at frame 24");
  EXPECT_EQ(damaged, (std::vector<std::int64_t>{4, 5}));
  EXPECT_TRUE(read_through(cut_short(whole), damaged).starts_with("it is cut short"));
}

}  // namespace
}  // namespace blitlens::test
