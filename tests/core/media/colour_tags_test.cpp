// What FFmpeg decodes must reach a Frame with all of its bits, tags and alpha.
#include <bit>
#include <cmath>

#include <QColorSpace>
#include <gmock/gmock.h>

#include "core/media/decode/frame_import.hpp"
#include "core/media/decode/repacker.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

extern "C" {
#include <libavutil/crc.h>
}

namespace blitlens::test {
namespace {

using testing::ElementsAre;

std::filesystem::path flat_file(const std::string& name, const std::string& options,
                                const std::string& size = "32x16") {
  return make_clip(name,
                   fmt::format("-f lavfi -i color=0x28B446:s={} -frames:v 1 {}", size, options));
}

std::string png_chunk_of(const std::string& type, const std::string& content) {
  const std::string checked = type + content;
  return big_endian(static_cast<std::uint32_t>(content.size())) + checked +
         big_endian(~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U,
                            reinterpret_cast<const std::uint8_t*>(checked.data()), checked.size()));
}

/// Exif data that says to turn the picture 90 degrees clockwise.
std::string clockwise_exif() {
  return "MM" + big_endian(42).substr(2) + big_endian(8) + big_endian(0x10112) +
         big_endian(0x30000) + big_endian(0x10006) + std::string(6, '\0');
}

/// A 16x2 frame in which component c of pixel i has the value `sample(c, i)`.
Frame repacked(AVPixelFormat format, const std::function<std::uint32_t(int, int)>& sample) {
  ffmpeg::FramePtr frame(av_frame_alloc());
  frame->format = format;
  frame->width = 16;
  frame->height = 2;
  ffmpeg::check(av_frame_get_buffer(frame.get(), 0), "no frame");
  std::fill_n(frame->buf[0]->data, frame->buf[0]->size, 0);
  const AVPixFmtDescriptor* described = av_pix_fmt_desc_get(format);
  const int components = described->nb_components;
  for (int component = 0; component < components; ++component) {
    const int width = component % 3 == 0 ? 16 : 16 >> described->log2_chroma_w;
    std::vector<std::uint32_t> row(width);
    for (int y = 0; y < 2; ++y) {
      for (int x = 0; x < width; ++x) {
        row[x] = sample(component, (16 * y) + (x * 16 / width));
      }
      av_write_image_line2(row.data(), std::data(frame->data), std::data(frame->linesize),
                           described, 0, y, component, width, 4);
    }
  }
  return ffmpeg::import_host_frame(
      Repacker::is_needed_for(*frame) ? Repacker().repack(*frame, nullptr) : std::move(frame));
}

TEST(DeepFormats, KeepEverySample) {
  for (const char* name :
       {"rgb48be", "bgr48le", "rgba64be", "bgra64le", "gray16be", "gray12be", "ya16be", "ya16le",
        "x2rgb10le", "x2bgr10le", "gbrp12be", "gbrap16be", "ayuv64le", "y210le", "yuv444p16be",
        "grayf32be", "gbrpf32le", "gbrapf32be"}) {
    SCOPED_TRACE(name);
    const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(av_get_pix_fmt(name));
    const int depth = described.comp[0].depth;
    const auto value = [&](int component, int pixel) -> double {
      const int at = component % 3 == 0 ? pixel : pixel - (pixel % (1 << described.log2_chroma_w));
      return depth == 32 ? (at * 0.75) - component
                         : ((at * 2111) + (component * 77)) % (1 << depth);
    };
    const Frame frame = repacked(av_get_pix_fmt(name), [&](int component, int pixel) {
      const double wanted = value(component, pixel);
      return depth == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(wanted))
                         : static_cast<std::uint32_t>(wanted);
    });
    const bool is_grey_with_alpha = described.nb_components == 2;
    const int channels = is_grey_with_alpha ? 4 : described.nb_components;
    std::vector<double> expected(32UL * channels);
    for (int i = 0; double& sample : expected) {
      sample = value(i % channels / (is_grey_with_alpha ? 3 : 1), i / channels);
      ++i;
    }
    EXPECT_EQ(frame.format().pixel.depth, depth);
    EXPECT_EQ(values_of(frame), expected);
  }
}

TEST(DeepFormats, XyzBecomesLinearLightWithoutClipping) {
  // The first pixel is D65 at half the light. The second has only Y, which no RGB can show.
  const std::array<double, 6> light{0.9505 / 2, 0.5, 1.0891 / 2, 0, 1, 0};
  const Frame frame = repacked(AV_PIX_FMT_XYZ12LE, [&](int component, int pixel) {
    return static_cast<std::uint32_t>(
        std::lround(4095 * std::pow(light.at((pixel % 2 * 3) + component), 1 / 2.6)));
  });
  std::vector<double> values = values_of(frame);
  values.resize(6);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(0.002),
                                         std::vector{0.5, 0.5, 0.5, -1.537, 1.876, -0.204}));
  EXPECT_EQ(frame.format().colour.transfer, Transfer::linear);
}

TEST(DeepFormats, SdrGreyIsFullRangeWhateverItsTag) {
  const std::filesystem::path codes =
      write_file("codes.raw", bytes_of<std::uint16_t>({0, 50, 4095, 7}));
  for (const auto& [transfer, range] :
       {std::pair("bt709", Range::full), {"smpte2084", Range::limited}}) {
    const Frame frame = frame_of(
        make_clip(fmt::format("grey-{}.mkv", transfer),
                  fmt::format("-f rawvideo -s 2x2 -pix_fmt gray12le -color_range tv -color_trc {0} "
                              "-i {1} -c:v ffv1 -color_range tv -color_trc {0}",
                              transfer, quoted(codes))));
    EXPECT_THAT(values_of(frame), ElementsAre(0, 50, 4095, 7));
    EXPECT_EQ(frame.format().colour.range, range) << transfer;
  }
}

TEST(DeepFormats, ExrIsLinearLightWithItsValues) {
  const std::filesystem::path planes = write_file("exr.raw", bytes_of<float>({7.5F, -2, 0.25F}));
  for (const std::string type : {"half", "float"}) {
    const Frame frame = frame_of(make_clip(
        type + ".exr", fmt::format("-f rawvideo -s 1x1 -pix_fmt gbrpf32le -i {} -format {}",
                                   quoted(planes), type)));
    EXPECT_THAT(values_of(frame), ElementsAre(0.25, 7.5, -2)) << type;
    EXPECT_EQ(frame.format().colour.transfer, Transfer::linear);
  }
}

TEST(FileTags, NamePrimariesTransferAndMatrix) {
  const auto colour_with = [](const std::string& name, const std::string& tags) {
    return frame_of(flat_file(name, "-c:v ffv1 -vf setparams=" + tags)).format().colour;
  };
  const Colour p3 = colour_with("p3.mkv", "color_primaries=smpte432:color_trc=iec61966-2-1");
  EXPECT_EQ(p3.primaries, Primaries::p3);
  EXPECT_TRUE(p3.has_srgb_curve);
  const Colour wide = colour_with("2020.mkv", "color_primaries=bt2020:color_trc=bt2020-10");
  EXPECT_EQ(std::tuple(wide.primaries, wide.transfer, wide.has_srgb_curve),
            std::tuple(Primaries::bt2020, Transfer::sdr, false));
  const Colour ictcp = colour_with("ictcp.mkv", "colorspace=ictcp:color_trc=linear");
  EXPECT_EQ(std::tuple(ictcp.matrix, ictcp.transfer), std::tuple(Matrix::ictcp, Transfer::linear));
}

TEST(FileTags, ComeFromTheContainerIfTheBitstreamHasNone) {
  for (const auto& [name, codec] : {std::pair("hevc.mp4", "libx265 -x265-params log-level=0"),
                                    {"h264.mp4", "libx264"},
                                    {"prores.mov", "prores_ks"},
                                    {"av1.mp4", "libaom-av1 -cpu-used 8"},
                                    {"av1.mkv", "libaom-av1 -cpu-used 8"},
                                    {"vp9.webm", "libvpx-vp9"}}) {
    const auto untagged = flat_file(std::string("untagged-") + name, std::string("-c:v ") + codec);
    const Frame frame = frame_of(make_clip(
        std::string("tagged-") + name,
        "-i " + quoted(untagged) +
            " -c copy -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084"));
    const Colour& colour = frame.format().colour;
    EXPECT_EQ(std::tuple(colour.matrix, colour.primaries, colour.transfer),
              std::tuple(Matrix::bt2020, Primaries::bt2020, Transfer::pq))
        << name;
    EXPECT_EQ(frame.coding.codes, (ColourCodes{9, 16, 9})) << name;
  }
}

TEST(FileTags, RangeLightLevelAndOrientationMayBeInTheSampleEntry) {
  const std::string boxes = big_endian(19) + "colrnclx" + big_endian(0x90010) + '\0' + "\x09\x80" +
                            big_endian(12) + "clli" + big_endian((600 << 16) + 200) +
                            big_endian(9) + "irot\3";
  const Frame frame = frame_of(write_file(
      "entry-boxes.mp4", with_h264_entry_box(flat_file("bare.mp4", "-c:v libx264"), boxes)));
  const Colour& colour = frame.format().colour;
  EXPECT_EQ(std::tuple(colour.transfer, colour.range, colour.peak_nits),
            std::tuple(Transfer::pq, Range::full, 600));
  EXPECT_EQ(frame.presentation.orientation, (Orientation{true, true, false}));
}

TEST(FileTags, SomeFormatsDefineBt601AtAnySize) {
  std::vector files{flat_file("hd.jpg", "", "1280x16")};
  if (run("ffmpeg -v quiet -encoders | grep -q libtheora").status == 0) {  // conda-forge's has none
    files.push_back(flat_file("hd.ogv", "-c:v libtheora", "1280x16"));
  }
  for (const std::filesystem::path& file : files) {
    const Colour colour = frame_of(file).format().colour;
    EXPECT_EQ(colour.matrix, Matrix::bt601) << file;
    EXPECT_FALSE(colour.matrix_is_assumed) << file;
  }
}

TEST(FileTags, InterlacedChromaBelongsToTheFields) {
  const auto has_field_chroma = [](const std::string& name, const std::string& options) {
    return frame_of(flat_file(name, "-c:v mpeg2video " + options, "64x64"))
        .format()
        .has_field_chroma();
  };
  EXPECT_TRUE(has_field_chroma("two-fields.mkv", "-flags +ildct -vf setfield=tff"));
  EXPECT_FALSE(has_field_chroma("one-frame.mkv", ""));
}

TEST(ImageChunks, GiveOrientationAndProfile) {
  const std::string profile = QColorSpace(QColorSpace::DisplayP3).iccProfile().toStdString();
  const auto little_endian = [](std::size_t value) {
    return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
  };
  const auto segment = [](const std::string& marker, const std::string& content) {
    return marker + big_endian(static_cast<std::uint32_t>(content.size() + 2)).substr(2) + content;
  };
  const auto riff = [&](const std::string& type, const std::string& content) {
    return type + little_endian(content.size()) + content + std::string(content.size() % 2, '\0');
  };
  const std::string exif_prefix("Exif\0\0", 6);
  const std::string deflated = qCompress(QByteArray::fromStdString(profile)).mid(4).toStdString();

  std::string png = read_file(flat_file("bare.png", ""));
  png.insert(33, png_chunk_of("iCCP", std::string("p\0\0", 3) + deflated) +
                     png_chunk_of("eXIf", clockwise_exif()));
  std::string jpeg = read_file(flat_file("bare.jpg", ""));
  jpeg.insert(2, segment("\xFF\xE1", exif_prefix + clockwise_exif()) +
                     segment("\xFF\xE2", std::string("ICC_PROFILE\0\1\1", 14) + profile));
  const std::string vp8 = read_file(flat_file("bare.vp8", "-c:v libvpx -f rawvideo"));
  const std::string webp =
      riff("RIFF", "WEBP" + riff("VP8X", std::string("\x28\0\0\0\x1F\0\0\x0F\0\0", 10)) +
                       riff("ICCP", profile) + riff("VP8 ", vp8) +
                       riff("EXIF", exif_prefix + clockwise_exif()));
  for (const auto& [name, bytes] :
       {std::pair("chunks.png", png), {"chunks.jpg", jpeg}, {"chunks.webp", webp}}) {
    const Frame frame = frame_of(write_file(name, bytes));
    EXPECT_EQ(frame.presentation.orientation, (Orientation{true, true, false})) << name;
    EXPECT_TRUE(profile_of(frame) == profile) << name;
  }

  const std::string box =
      big_endian(static_cast<std::uint32_t>(12 + profile.size())) + "colrprof" + profile;
  const std::string movie = with_h264_entry_box(flat_file("bare.mp4", "-c:v libx264"), box);
  EXPECT_TRUE(profile_of(frame_of(write_file("profile.mp4", movie))) == profile);

  png.insert(33, png_chunk_of("cICP", std::string("\x09\x10\0\1", 4)));
  const Frame hdr = frame_of(write_file("cicp.png", png));
  EXPECT_EQ(hdr.format().colour.transfer, Transfer::pq);
  EXPECT_EQ(profile_of(hdr), "");
}

TEST(Alpha, AShallowGreyPngKeepsItsTransparentLevel) {
  // Each row is two pixels: white, which is transparent, and black.
  for (const auto& [depth, row] : {std::pair(1, '\x80'), {2, '\xC0'}, {4, '\xF0'}}) {
    const std::string header =
        big_endian(2) + big_endian(1) + std::string{static_cast<char>(depth), 0, 0, 0, 0};
    const std::string data = qCompress(QByteArray::fromStdString({0, row})).mid(4).toStdString();
    const std::string png = "\x89PNG\r\n\x1A\n" + png_chunk_of("IHDR", header) +
                            png_chunk_of("tRNS", big_endian((1 << depth) - 1).substr(2)) +
                            png_chunk_of("IDAT", data) + png_chunk_of("IEND", "");
    EXPECT_THAT(values_of(frame_of(write_file("keyed.png", png))),
                ElementsAre(255, 255, 255, 0, 0, 0, 0, 255))
        << depth;
  }
}

TEST(Alpha, AWebMKeyframeNeedsAKeyframeOfAlphaToo) {
  // The colours cut to noise, which makes a keyframe. The alpha goes on smoothly, and has none.
  const std::filesystem::path file =
      make_clip("cut-alpha.webm",
                "-f lavfi -i 'color=s=64x64:d=0.8,format=yuva420p,"
                "geq=lum=if(lt(N\\,10)\\,4*X\\,255*random(0)*eq(N\\,10)+9):cb=128:cr=128:a=2*X+N' "
                "-auto-alt-ref 0 -c:v libvpx");
  FrameReader in_order(file, {});
  for (FrameNumber number = 0; number < 20; ++number) {
    EXPECT_EQ(values_of(frame_of(file, number)), values_of(in_order.read(number).value_or(Frame{})))
        << number;
  }
}

TEST(Alpha, WebMKeepsItAfterAnySeek) {
  for (const std::string codec : {"libvpx", "libvpx-vp9"}) {
    FrameReader reader(
        make_clip(
            codec + "-alpha.webm",
            "-f lavfi -i color=s=32x32:d=0.4,format=yuva420p,geq=lum=99:cb=128:cr=128:a=63+9*N "
            "-auto-alt-ref 0 -crf 1 -b:v 1M -qmin 0 -qmax 1 -g 4 -c:v " +
                codec),
        {});
    ASSERT_EQ(reader.index_now(), 10);
    for (const int number : {0, 9, 5, 6, 2}) {
      const Frame frame = reader.read(number).value_or(Frame{});
      ASSERT_TRUE(frame.format().pixel.has_alpha()) << codec;
      EXPECT_NEAR(values_of(frame).at(3), 63 + (9 * number), 1) << codec;
    }
  }
}

}  // namespace
}  // namespace blitlens::test
