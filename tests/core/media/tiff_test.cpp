#include <algorithm>
#include <cmath>
#include <functional>

#include <gmock/gmock.h>
#include <tiffio.h>

#include "core/base/ownership.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

namespace blitlens::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

struct TiffPage {
  Size size;
  int channels = 1;
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  std::string data;  ///< row by row; with separate planes, one plane after the other
  std::vector<std::pair<int, int>> tags;
  std::function<void(TIFF*)> set_more;
};

/// Writes a page in tiles if it has a tile width, and otherwise in strips.
void write_tiff_page(TIFF* tiff, const TiffPage& page) {
  std::vector<std::pair<int, int>> tags{
      {TIFFTAG_IMAGEWIDTH, page.size.width},    {TIFFTAG_IMAGELENGTH, page.size.height},
      {TIFFTAG_SAMPLESPERPIXEL, page.channels}, {TIFFTAG_BITSPERSAMPLE, page.bits},
      {TIFFTAG_PHOTOMETRIC, page.photometric},  {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}};
  tags.insert(tags.end(), page.tags.begin(), page.tags.end());
  for (const auto& [tag, value] : tags) {
    ASSERT_EQ(TIFFSetField(tiff, tag, value), 1) << tag;
  }
  if (page.set_more) {
    page.set_more(tiff);
  }
  const auto [width, height] = page.size;
  const std::size_t row_bytes = TIFFScanlineSize(tiff);
  const auto rows = static_cast<int>(page.data.size() / row_bytes);
  for (int row = 0; row < rows; ++row) {
    const auto plane = static_cast<std::uint16_t>(row / height);
    if (TIFFIsTiled(tiff) == 0) {
      std::string line = page.data.substr(row * row_bytes, row_bytes);
      ASSERT_EQ(TIFFWriteScanline(tiff, line.data(), row % height, plane), 1);
      continue;
    }
    const std::size_t pixel_bytes = row_bytes / width;
    for (int x = 0; row % height % 16 == 0 && x < width; x += 16) {
      std::string tile;
      for (int y = 0; y < 16; ++y) {
        tile += page.data.substr((std::min(row + y, rows - 1) * row_bytes) + (x * pixel_bytes),
                                 16 * pixel_bytes);
        tile.resize(pixel_bytes * 16 * (y + 1));
      }
      ASSERT_GT(TIFFWriteTile(tiff, tile.data(), x, row % height, 0, plane), 0);
    }
  }
  ASSERT_EQ(TIFFWriteDirectory(tiff), 1);
}

std::filesystem::path write_tiff(const std::vector<TiffPage>& pages, const char* mode = "w") {
  std::filesystem::path path = scratch_folder() / "written.tif";
  const Owned<TIFF, TIFFClose> tiff(TIFFOpen(path.c_str(), mode));
  for (const TiffPage& page : pages) {
    write_tiff_page(tiff.get(), page);
  }
  return path;
}

std::function<void(TIFF*)> with_extra_sample(std::uint16_t kind) {
  return [kind](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind); };
}

std::function<void(TIFF*)> with_palette(const std::array<std::uint16_t, 6>& entries) {
  return [entries](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_COLORMAP, entries.data(), &entries[2], &entries[4]);
  };
}

TEST(Tiff, EveryLayoutGivesTheSameSamples) {
  constexpr Size size{21, 19};
  std::vector<std::uint16_t> interleaved(size.area() * 3);
  std::vector<std::uint16_t> planar(interleaved.size());
  for (std::size_t i = 0; i < interleaved.size(); ++i) {
    interleaved[i] = planar[(i % 3 * size.area()) + (i / 3)] = static_cast<std::uint16_t>(i * 53);
  }
  for (const char* mode : {"wl", "wb", "w8"}) {  // both byte orders, and BigTIFF
    for (const bool is_planar : {false, true}) {
      for (std::vector<std::pair<int, int>> tags :
           {std::vector{std::pair(TIFFTAG_ROWSPERSTRIP, 4)},
            {{TIFFTAG_COMPRESSION, COMPRESSION_LZW}, {TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL}},
            {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}}}) {
        tags.emplace_back(TIFFTAG_PLANARCONFIG,
                          is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        const Frame frame = frame_of(write_tiff(
            {{size, 3, 16, PHOTOMETRIC_RGB, bytes_of(is_planar ? planar : interleaved), tags}},
            mode));
        EXPECT_EQ(values_of(frame), std::vector<double>(interleaved.begin(), interleaved.end()))
            << mode << ", planar " << is_planar << ", tag " << tags[0].first;
      }
    }
  }
}

TEST(Tiff, EveryKindOfSampleHasItsValue) {
  struct Case {
    TiffPage page;
    std::string format;
    std::vector<double> values;
  };
  constexpr int grey = PHOTOMETRIC_MINISBLACK;
  constexpr int white = PHOTOMETRIC_MINISWHITE;
  constexpr int rgb = PHOTOMETRIC_RGB;
  const std::pair is_float(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  const std::pair is_signed(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
  const std::pair is_fax(TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
  const auto bytes = bytes_of<std::uint8_t>;
  const auto words = bytes_of<std::uint16_t>;
  const auto floats = bytes_of<float>;
  const auto straight = with_extra_sample(EXTRASAMPLE_UNASSALPHA);
  const auto premultiplied = with_extra_sample(EXTRASAMPLE_ASSOCALPHA);
  const std::string grey_float = "grey 32-bit float";
  const std::vector<Case> cases{
      {{{2, 2}, 1, 1, grey, bytes({0x80, 0x40})}, "grey 8-bit", {255, 0, 0, 255}},
      {{{2, 2}, 1, 1, white, bytes({0x80, 0x40}), {is_fax}}, "grey 8-bit", {0, 255, 255, 0}},
      {{{3, 1}, 1, 2, grey, bytes({0x6C})}, "grey 8-bit", {85, 170, 255}},
      {{{2, 1}, 1, 4, white, bytes({0x1F})}, "grey 8-bit", {238, 0}},
      {{{2, 1}, 1, 12, grey, bytes({0x12, 0x3F, 0xFF})}, "grey 12-bit", {0x123, 0xFFF}},
      {{{1, 1}, 1, 11, grey, bytes({0xFF, 0xE0})}, "grey 16-bit", {65535}},
      {{{2, 1}, 1, 16, grey, words({291, 694})}, "grey 16-bit", {291, 694}},
      {{{1, 1}, 1, 16, white, words({5})}, "grey 16-bit", {65530}},
      {{{1, 1}, 1, 16, grey, words({0xFC18}), {is_signed}}, grey_float, {-1000}},
      {{{1, 1}, 1, 32, grey, bytes_of<std::uint32_t>({100000})}, grey_float, {100000}},
      {{{1, 1}, 1, 16, grey, words({0xC780}), {is_float}}, grey_float, {-7.5}},
      {{{2, 1}, 1, 32, grey, floats({7.5F, -HUGE_VALF}), {is_float}}, grey_float, {7.5, -HUGE_VAL}},
      {{{1, 1}, 1, 64, grey, bytes_of<double>({-3}), {is_float}}, grey_float, {-3}},
      {{{1, 1}, 3, 32, rgb, floats({-1, 2, 300}), {is_float}}, "RGB 32-bit float", {-1, 2, 300}},
      {{{1, 1}, 2, 16, grey, words({7, 9}), {}, straight}, "RGBA 16-bit", {7, 7, 7, 9}},
      {{{1, 1}, 2, 32, grey, floats({7, 1}), {is_float}, straight},
       "RGBA 32-bit float",
       {7, 7, 7, 1}},
      {{{1, 1}, 4, 8, rgb, bytes({8, 9, 10, 51}), {}, straight}, "RGBA 8-bit", {8, 9, 10, 51}},
      {{{2, 1}, 4, 8, rgb, bytes({8, 9, 10, 51, 0, 0, 0, 0}), {}, premultiplied},
       "RGBA 8-bit",
       {40, 45, 50, 51, 0, 0, 0, 0}},
      {{{1, 1}, 4, 8, PHOTOMETRIC_SEPARATED, bytes({255, 0, 55, 51})}, "RGB 8-bit", {0, 204, 160}},
      {{{2, 1},
        1,
        1,
        PHOTOMETRIC_PALETTE,
        bytes({0x80}),
        {},
        with_palette({0, 65535, 257, 0, 514, 0})},
       "RGB 8-bit",
       {255, 0, 0, 0, 1, 2}},
      {{{1, 1}, 1, 1, PHOTOMETRIC_PALETTE, bytes({0}), {}, with_palette({1000, 0, 2000, 0, 3, 0})},
       "RGB 16-bit",
       {1000, 2000, 3}}};
  for (int index = 0; const Case& each : cases) {
    SCOPED_TRACE(index++);
    const Frame frame = frame_of(write_tiff({each.page}));
    EXPECT_EQ(describe(frame.format().pixel), each.format);
    EXPECT_EQ(values_of(frame), each.values);
  }
}

TEST(Tiff, YCbCrIsBt601AtAnySize) {
  std::string flat;
  for (int i = 0; i < 1280 * 16; ++i) {
    flat += bytes_of<std::uint8_t>({40, 180, 70});
  }
  const auto from_rgb = [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  };
  for (const auto& file :
       {write_tiff({{{1280, 16},
                     3,
                     8,
                     PHOTOMETRIC_YCBCR,
                     flat,
                     {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}, {TIFFTAG_JPEGQUALITY, 100}},
                     from_rgb}}),
        make_clip("hd.tif", "-f lavfi -i color=0x28B446:s=1280x16 -frames:v 1 -pix_fmt yuv420p")}) {
    std::vector<double> values = values_of(frame_of(file));
    values.resize(3);
    EXPECT_THAT(values, Pointwise(DoubleNear(2), {40, 180, 70})) << file;
  }
}

TEST(Tiff, EachPageIsAFrameWithItsOwnTags) {
  const std::string profile = profile_bytes("GRAY");
  const auto with_profile = [&](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<int>(profile.size()), profile.data());
  };
  constexpr int grey = PHOTOMETRIC_MINISBLACK;
  FrameReader reader(
      write_tiff({{{1, 1}, 1, 8, grey, "t", {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}},
                  {{2, 1}, 1, 8, grey, "\1\2", {}, with_profile},
                  {{1, 1}, 3, 8, PHOTOMETRIC_RGB, "\3\4\5"},
                  {{1, 1}, 1, 16, grey, "\6\1"}}),
      {});
  ASSERT_EQ(reader.index_now(), 3);
  const auto page = [&](int number) { return reader.read(number).value_or(Frame{}); };
  EXPECT_THAT(values_of(page(2)), ElementsAre(262));
  EXPECT_THAT(values_of(page(0)), ElementsAre(1, 2));
  EXPECT_THAT(values_of(page(1)), ElementsAre(3, 4, 5));
  EXPECT_EQ(profile_of(page(0)), profile);
  EXPECT_EQ(profile_of(page(1)), "");
}

TEST(Tiff, EveryOrientationComesOutUpright) {
  // The stored picture is "abc" over "def". Each text is the upright picture, row by row.
  for (int tag = 0; const std::string expected : {"abcdef", "cbafed", "fedcba", "defabc", "adbecf",
                                                  "daebfc", "fcebda", "cfbead"}) {
    const Frame frame = frame_of(write_tiff(
        {{{3, 2}, 1, 8, PHOTOMETRIC_MINISBLACK, "abcdef", {{TIFFTAG_ORIENTATION, ++tag}}}}));
    const std::vector<double> values = upright_values_of(frame);
    EXPECT_EQ(values, std::vector<double>(expected.begin(), expected.end())) << tag;
  }
}

TEST(Tiff, SignedIntegersThatFitAreCodes) {
  const Frame frame = frame_of(write_tiff({{{2, 1},
                                            1,
                                            32,
                                            PHOTOMETRIC_MINISBLACK,
                                            bytes_of<std::int32_t>({3, 1234}),
                                            {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}}}));
  EXPECT_EQ(describe(frame.format().pixel), "grey 16-bit");
  EXPECT_THAT(values_of(frame), testing::ElementsAre(3, 1234));
}

TEST(Tiff, WhatIsLeftOutOrRefusedIsNamed) {
  constexpr int grey = PHOTOMETRIC_MINISBLACK;
  EXPECT_THAT(FrameReader(write_tiff({{{1, 1}, 6, 8, grey, "123456"}}), {}).info().warning,
              HasSubstr("only the first 3 of its 6 channels"));
  EXPECT_THAT(refusal_of(write_tiff({{{1, 1},
                                      1,
                                      64,
                                      grey,
                                      "12345678",
                                      {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXIEEEFP}}}})),
              testing::EndsWith("TIFF with 64-bit complex samples is not supported"));
  EXPECT_THAT(refusal_of(write_tiff({{{20000, 1}, 1, 8, grey, std::string(20000, 'x')}})),
              HasSubstr("a 20000x1 picture is beyond the limit"));

  const TiffPage page{{100, 10}, 1, 8, grey, std::string(1000, 'x')};
  const std::string whole = read_file(write_tiff({page, page, page}));
  EXPECT_THAT(refusal_of(write_file("headless.tif", whole.substr(0, 500))),
              HasSubstr("cut short or damaged"));
  FrameReader cut(write_file("two-pages.tif", whole.substr(0, 2800)), {});
  EXPECT_EQ(cut.index_now(), 2);
  EXPECT_THAT(cut.info().warning, HasSubstr("its last pages are missing"));
}

}  // namespace
}  // namespace blitlens::test
