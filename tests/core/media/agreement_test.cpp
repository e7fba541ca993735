// Renders files of every kind through the pipeline, and compares the results with ffmpeg's.
#include <fstream>

#include <QImage>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using std::filesystem::path;

Image png_by_ffmpeg(const std::string& arguments) {
  const Outcome outcome = run("ffmpeg -v error -y " + arguments + " -pix_fmt rgba ffmpeg.png");
  QImage png =
      QImage((scratch_folder() / "ffmpeg.png").c_str()).convertToFormat(QImage::Format_RGBA8888);
  if (outcome.status != 0 || png.isNull()) {
    throw Error("ffmpeg made no picture: {}", outcome.err);
  }
  Image image({png.width(), png.height()});
  copy_pixels(HostPixels::packed({.size = image.size()}, png.bits()), image.view());
  return image;
}

double mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; a.size() == b.size() && i < a.bytes().size(); ++i) {
    sum += std::abs(a.bytes()[i] - b.bytes()[i]);
  }
  return a.size() == b.size() ? sum / (3.0 * static_cast<double>(a.size().area())) : 255;
}

/// The ffmpeg filters that convert this format to RGB. ffmpeg 5.1 ignores chroma siting and does
/// not assume BT.709 for large pictures, so both are given explicitly.
std::string scaler_for(const PictureFormat& format) {
  const auto [across, down] = format.pixel.subsampling;
  const Siting siting = format.colour.siting;
  const int left = siting == Siting::centre ? 128 * (across - 1) : 0;
  const int top = siting == Siting::top_left ? 0 : 128 * (down - 1);
  // Chroma is upsampled in a separate step, because libswscale's conversion to RGB takes a short
  // cut with rows.
  const std::string upsample = fmt::format(
      "scale=flags=bilinear+accurate_rnd:in_h_chr_pos={}:in_v_chr_pos={},format=yuv444p16le,", left,
      top);
  return fmt::format("{}scale=flags=accurate_rnd+full_chroma_int:in_color_matrix={}",
                     across * down > 1 ? upsample : "",
                     format.colour.matrix_is_assumed ? name(format.colour.matrix) : "auto");
}

/// Compares one frame with ffmpeg's, using the best strategy, and both the best and the software
/// decoder.
void expect_like_ffmpeg(const path& file, int frame_number = 0) {
  SCOPED_TRACE(file);
  Pipeline& pipeline = shared_pipeline();
  pipeline.configure({});
  const std::string input =
      fmt::format("-i {} -frames:v 1 -vf 'select=eq(n\\,{})", quoted(file), frame_number);
  std::optional<Image> stored;
  const Image shown = png_by_ffmpeg(input + "'");

  for (const DecoderChoice decoder : {DecoderChoice::software, DecoderChoice::automatic}) {
    FrameReader reader(file, pipeline.decoder_options(decoder));
    const Frame frame = reader.read(frame_number).value_or(Frame{});
    const PictureFormat& format = frame.format();
    // ffmpeg neither tone-maps nor encodes EXR's linear light.
    if (format.colour.is_tone_mapped() || file.extension() == ".exr") {
      pipeline.configure({.colour = {.transfer = Transfer::sdr}});
    }
    pipeline.render(frame);
    const Image ours = pipeline.read_back();
    if (!stored) {
      stored = png_by_ffmpeg("-noautorotate " + input + "," + scaler_for(format) + "'");
    }
    // libswscale stretches the chroma of an odd size by up to a pixel.
    const bool is_odd = format.size.width % format.pixel.subsampling.width != 0 ||
                        format.size.height % format.pixel.subsampling.height != 0;
    EXPECT_LT(mean_difference(ours, *stored), is_odd ? 3 : 0.8) << describe(format);
    EXPECT_LT(mean_difference(upright(ours, frame.presentation.orientation), shown), 14);
  }
}

std::string colourful(int width, int height, const std::string& matrix = "bt601") {
  return fmt::format(
      "-f lavfi -i testsrc2=s=320x240:d=0.12,format=rgba,scale={}:{}:out_color_matrix={} ", width,
      height, matrix);
}

TEST(Agreement, Codecs) {
  for (const auto& [name, options] :
       {std::pair("10-bit.mp4", "-c:v libx264 -pix_fmt yuv420p10le"),
        {"444.mp4", "-c:v libx264 -pix_fmt yuv444p"},
        {"rgb.mp4", "-c:v libx264rgb"},
        {"422.mkv", "-c:v libx265 -pix_fmt yuv422p12le"},
        {"agree-vp8.webm", "-c:v libvpx -pix_fmt yuv420p"},
        {"agree-av1.mkv", "-c:v libaom-av1 -cpu-used 8 -pix_fmt yuv420p10le"},
        {"agree.mpg", "-c:v mpeg2video -pix_fmt yuv420p"},
        {"agree-mpeg4.avi", "-c:v mpeg4"},
        {"agree-jpeg.avi", "-c:v mjpeg -pix_fmt yuvj422p"},
        {"4444.mov", "-c:v prores_ks -pix_fmt yuva444p10le -vf colorchannelmixer=aa=0.5"},
        {"16-bit.mkv", "-c:v ffv1 -pix_fmt yuv444p16le"},
        {"agree.gif", ""}}) {
    expect_like_ffmpeg(make_clip(name, colourful(320, 240) + options), 2);
  }
}

TEST(Agreement, Stills) {
  for (const auto& [name, format] : {std::pair("rgb48.png", "rgb48be"),
                                     {"rgba64.png", "rgba64be"},
                                     {"grey16.png", "gray16be"},
                                     {"grey-alpha.png", "ya16be"},
                                     {"palette.png", "pal8"},
                                     {"mono.png", "monob"},
                                     {"agree.jpg", "yuvj420p"},
                                     {"agree.tiff", "rgb24"},
                                     {"agree.bmp", "bgra"},
                                     {"agree.dpx", "gbrp10le"},
                                     {"agree.exr", "gbrpf32le"}}) {
    expect_like_ffmpeg(make_clip(name, colourful(160, 120) + "-frames:v 1 -pix_fmt " + format));
  }
}

TEST(Agreement, MatricesAndRanges) {
  for (const auto& [matrix, tag] : {std::pair("bt709", "bt709"), {"bt2020", "bt2020nc"}}) {
    for (const std::string range : {"tv", "pc"}) {
      expect_like_ffmpeg(
          make_clip(fmt::format("agree-{}-{}.mp4", matrix, range),
                    colourful(320, 240, fmt::format("{}:out_range={}", matrix, range)) +
                        fmt::format("-c:v libx265 -pix_fmt yuv420p -colorspace {} -color_range {}",
                                    tag, range)));
    }
  }
}

TEST(Agreement, AnOddSizeToItsLastRowAndColumn) {
  const path clip =
      make_clip("odd.webm",
                "-f lavfi -i color=blue:s=322x242:d=0.1,format=rgb24,crop=321:241:0:0,"
                "drawbox=x=-4:y=-4:w=326:h=246:t=5:c=red -c:v libvpx-vp9 -lossless 1 "
                "-pix_fmt yuv420p");
  expect_like_ffmpeg(clip);
  const Image ours = shared_pipeline().read_back();
  ASSERT_EQ(ours.size(), (Size{321, 241}));
  for (const Point edge : {Point{320, 100}, Point{100, 240}, Point{320, 240}}) {
    EXPECT_GT(ours.pixel(edge)[0], ours.pixel(edge)[2]) << edge.x << "," << edge.y;
  }
}

/// ffmpeg 5.1 cannot write a mirror, so the track's matrix is overwritten.
path with_display_matrix(const path& movie, std::array<int, 4> abcd) {
  std::string bytes = read_file(movie);
  const std::size_t matrix = bytes.rfind("tkhd") + 44;
  for (std::size_t i = 0; const std::size_t offset : {0, 4, 12, 16}) {
    const int value = abcd.at(i++);
    bytes.replace(matrix + offset, 2, {static_cast<char>(value >> 8), static_cast<char>(value)});
  }
  path turned = scratch_folder() / "matrix.mp4";
  std::ofstream(turned, std::ios::binary) << bytes;
  return turned;
}

TEST(Agreement, EveryRotationAndMirror) {
  const path movie = make_clip("upright.mp4", colourful(160, 120) + "-pix_fmt yuv420p");
  for (const int first : {1, -1}) {
    for (const int second : {1, -1}) {
      SCOPED_TRACE(fmt::format("{} {}", first, second));
      expect_like_ffmpeg(with_display_matrix(movie, {first, 0, 0, second}));
      expect_like_ffmpeg(with_display_matrix(movie, {0, first, second, 0}));
    }
  }
}

TEST(Agreement, OutsideMedia) {
  if (external_media().empty()) {
    GTEST_SKIP() << "BLITLENS_TEST_MEDIA is not set";
  }
  int videos = 0;
  for (const path& file : external_media()) {
    if (const int frames = frames_by_ffmpeg(file); frames > 0) {
      expect_like_ffmpeg(file, std::min(frames - 1, 8));
      ++videos;
    }
  }
  EXPECT_GT(videos, 0);
}

}  // namespace
}  // namespace blitlens::test
