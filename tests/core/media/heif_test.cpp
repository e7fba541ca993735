// HEIC and AVIF. ffmpeg encodes the pictures, so that the tests need none of libheif's encoders.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

std::string heif_box(const std::string& type, const std::string& content) {
  return big_endian(static_cast<std::uint32_t>(8 + content.size())) + type + content;
}

std::string heif_number(std::size_t value, std::size_t bytes) {
  return big_endian(static_cast<std::uint32_t>(value)).substr(4 - bytes);
}

/// One coded image, and the boxes of its properties.
struct HeifItem {
  std::string type;
  std::string data;
  std::vector<std::string> properties;
};

/// A lossless 64x32 picture whose luma is `luma`, an expression of X and Y, with neutral chroma.
HeifItem coded_item(bool is_hevc, const std::string& format, const std::string& luma) {
  const std::string neutral = format.ends_with("10") ? "512" : "128";
  const std::string movie = read_file(make_clip(
      fmt::format("item-{}-{}-{}.mp4", is_hevc, format, luma),
      fmt::format("-f lavfi -i 'color=s=64x32,format={0},geq=lum={1}:cb={2}:cr={2},"
                  "setparams=range=pc' -frames:v 1 {3}",
                  format, luma, neutral,
                  is_hevc ? "-c:v libx265 -x265-params lossless=1:log-level=0:info=0 -tag:v hvc1"
                          : "-c:v libaom-av1 -cpu-used 8 -crf 0 -aom-params lossless=1")));
  const auto box = [&](std::size_t type_at) {
    const auto byte = [&](std::size_t back) {
      return static_cast<std::uint8_t>(movie[type_at - back]);
    };
    return movie.substr(type_at - 4, (byte(2) * 256U) + byte(1));
  };
  return {is_hevc ? "hvc1" : "av01",
          box(movie.find("mdat")).substr(8),
          {box(movie.rfind(is_hevc ? "hvcC" : "av1C")),
           heif_box("ispe", big_endian(0) + big_endian(64) + big_endian(32))}};
}

std::string nclx_box(int primaries, int transfer, int matrix) {
  return heif_box("colr", "nclx" + heif_number(primaries, 2) + heif_number(transfer, 2) +
                              heif_number(matrix, 2) + "\x80");
}

/// Writes a file whose first item is its primary image. With `has_alpha`, the second is its alpha.
std::filesystem::path write_heif(std::vector<HeifItem> items, bool has_alpha = false) {
  const std::string version(4, '\0');
  std::string references;
  if (has_alpha) {
    items.at(1).properties.push_back(
        heif_box("auxC", version + "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha" + '\0'));
    references =
        heif_box("iref", version + heif_box("auxl", heif_number(2, 2) + big_endian(0x10001)));
  }
  const std::string brand = items.front().type == "av01" ? "avif" : "heic";
  const std::string start = heif_box("ftyp", brand + version + "mif1" + brand);
  std::string data;
  std::string places = version + heif_number(0x4400, 2) + heif_number(items.size(), 2);
  std::string types = version + heif_number(items.size(), 2);
  std::string uses = version + heif_number(items.size(), 4);
  std::string properties;
  std::size_t property_count = 0;
  for (int number = 0; const HeifItem& item : items) {
    const std::string id = heif_number(++number, 2);
    places += id + big_endian(1) + heif_number(start.size() + 8 + data.size(), 4) +
              heif_number(item.data.size(), 4);
    data += item.data;
    types += heif_box("infe", big_endian(0x2000000) + id + heif_number(0, 2) + item.type + '\0');
    uses += id + heif_number(item.properties.size(), 1);
    for (const std::string& property : item.properties) {
      properties += property;
      uses += heif_number(0x80 + ++property_count, 1);
    }
  }
  const std::string meta = version +
                           heif_box("hdlr", version + version + "pict" + std::string(13, '\0')) +
                           heif_box("pitm", version + heif_number(1, 2)) +
                           heif_box("iloc", places) + heif_box("iinf", types) + references +
                           heif_box("iprp", heif_box("ipco", properties) + heif_box("ipma", uses));
  return write_file("written." + brand, start + heif_box("mdat", data) + heif_box("meta", meta));
}

/// A channel of the upright picture's first row. The first is luma or red, which are equal in grey.
std::vector<double> first_row_of(const Frame& frame, std::size_t channel = 0) {
  const std::vector<double> values = upright_values_of(frame);
  const std::size_t channels = values.size() / frame.format().size.area();
  std::vector<double> row(frame.presentation.orientation.upright(frame.format().size).width);
  for (std::size_t x = 0; x < row.size(); ++x) {
    row[x] = values.at((x * channels) + channel);
  }
  return row;
}

std::vector<double> ramp_of(std::size_t count, double first, double step) {
  std::vector<double> ramp(count);
  for (double& value : ramp) {
    value = std::exchange(first, first + step);
  }
  return ramp;
}

TEST(Heif, KeepsDepthAndTags) {
  for (const bool is_hevc : {true, false}) {
    SCOPED_TRACE(is_hevc ? "HEIC" : "AVIF");
    HeifItem item = coded_item(is_hevc, "yuv420p10", "300+X+2*Y");
    item.properties.push_back(nclx_box(9, 16, 9));
    item.properties.push_back(heif_box("clli", heif_number(600, 2) + heif_number(200, 2)));
    const Frame frame = frame_of(write_heif({item}));
    const Colour& colour = frame.format().colour;
    EXPECT_EQ(frame.format().pixel.depth, 10);
    EXPECT_EQ(first_row_of(frame), ramp_of(64, 300, 1));
    EXPECT_EQ(std::tuple(colour.primaries, colour.transfer, colour.range, colour.peak_nits),
              std::tuple(Primaries::bt2020, Transfer::pq, Range::full, 600));
  }
}

TEST(Heif, EachImageIsAFrameWithItsOwnProfile) {
  HeifItem first = coded_item(false, "yuv420p10", "300+X+2*Y");
  first.properties.push_back(heif_box("colr", "prof" + profile_bytes()));
  const std::filesystem::path file = write_heif({first, coded_item(false, "gray10", "9*X")});
  EXPECT_EQ(profile_of(frame_of(file)), profile_bytes());
  EXPECT_EQ(profile_of(frame_of(file, 1)), "");
  EXPECT_EQ(first_row_of(frame_of(file, 1)), ramp_of(64, 0, 9));
}

TEST(Heif, ColoursAndAlphaTurnTogether) {
  struct Case {
    std::vector<std::string> turns;
    std::vector<double> colour;
    std::vector<double> alpha;
  };
  const auto turn = [](const char* type, int value) {
    return heif_box(type, heif_number(value, 1));
  };
  for (const Case& each : std::vector<Case>{
           {{}, ramp_of(64, 300, 1), ramp_of(64, 0, 9)},
           {{turn("irot", 1)}, ramp_of(32, 363, 2), ramp_of(32, 567, 0)},
           {{turn("irot", 3)}, ramp_of(32, 362, -2), ramp_of(32, 0, 0)},
           {{turn("imir", 0)}, ramp_of(64, 362, 1), ramp_of(64, 0, 9)},
           {{turn("imir", 1)}, ramp_of(64, 363, -1), ramp_of(64, 567, -9)},
           {{turn("irot", 1), turn("imir", 1)}, ramp_of(32, 425, -2), ramp_of(32, 567, 0)}}) {
    HeifItem item = coded_item(false, "yuv420p10", "300+X+2*Y");
    item.properties.push_back(nclx_box(1, 13, 6));
    item.properties.insert(item.properties.end(), each.turns.begin(), each.turns.end());
    const Frame frame = frame_of(write_heif({item, coded_item(false, "gray10", "9*X")}, true));
    ASSERT_TRUE(frame.format().pixel.has_alpha());
    EXPECT_EQ(first_row_of(frame), each.colour);
    EXPECT_EQ(first_row_of(frame, 3), each.alpha);
  }
}

TEST(Heif, AHugePictureIsRefusedBeforeItIsDecoded) {
  HeifItem item = coded_item(false, "gray10", "9*X");
  item.properties.back() = heif_box("ispe", big_endian(0) + big_endian(20000) + big_endian(32));
  EXPECT_THAT(refusal_of(write_heif({item})), HasSubstr("a 20000x32 picture is beyond the limit"));
}

TEST(Heif, AnAnimationHasItsAlphaTrackAfterAnySeek) {
  FrameReader reader(
      make_clip("animated.avif",
                "-f lavfi -i color=s=32x32:d=0.24,format=yuv420p,geq=lum=50+N:cb=128:cr=128 "
                "-f lavfi -i color=s=32x32:d=0.24,format=gray,geq=lum=100+9*N -map 0 -map 1 "
                "-c:v libaom-av1 -cpu-used 8 -crf 0 -aom-params lossless=1 -g:v:0 2 -g:v:1 3"),
      {});
  ASSERT_EQ(reader.index_now(), 6);
  for (const int number : {0, 1, 5, 2, 4}) {
    std::vector<double> values = values_of(reader.read(number).value_or(Frame{}));
    values.resize(4);
    EXPECT_THAT(values, testing::ElementsAre(50 + number, 128, 128, 100 + (9 * number)));
  }
}

}  // namespace
}  // namespace blitlens::test
