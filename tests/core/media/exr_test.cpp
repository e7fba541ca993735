#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

namespace blitlens::test {
namespace {

/// A channel of a picture of one pixel.
struct OneSample {
  std::string name;
  int type = 0;
  std::string bytes;
  int sampling = 1;
};

OneSample exr_integer(const std::string& name, std::uint32_t value) {
  return {name, 0, bytes_of<std::uint32_t>({value})};
}

OneSample exr_half_of_two(const std::string& name) {
  return {name, 1, bytes_of<std::uint16_t>({0x4000})};
}

OneSample exr_float(const std::string& name, float value) {
  return {name, 2, bytes_of<float>({value})};
}

/// The samples are stored as they are, as any compression does with a block that it cannot shrink.
std::string exr_bytes(const std::vector<OneSample>& channels, char compression = 0, int flags = 0) {
  const auto numbers = bytes_of<int>;
  std::string list;
  std::string row;
  for (const auto& [name, type, bytes, sampling] : channels) {
    list += name + '\0' + numbers({type, 0, sampling, sampling});
    row += bytes;
  }
  std::string file = numbers({20000630, 2 + flags});
  const auto add = [&](const std::string& name, const std::string& type, const std::string& value) {
    file += name + '\0' + type + '\0' + numbers({static_cast<int>(value.size())}) + value;
  };
  add("channels", "chlist", list + '\0');
  add("compression", "compression", {compression});
  add("dataWindow", "box2i", numbers({0, 0, 0, 0}));
  add("displayWindow", "box2i", numbers({0, 0, 0, 0}));
  add("lineOrder", "lineOrder", {'\0'});
  add("pixelAspectRatio", "float", bytes_of<float>({1}));
  file += '\0';
  return file + numbers({static_cast<int>(file.size()) + 8, 0, 0, static_cast<int>(row.size())}) +
         row;
}

TEST(Exr, ChannelsOfAnyNameAndTypeKeepTheirValues) {
  struct Case {
    std::vector<OneSample> channels;
    std::vector<double> values;
    std::string warning;
  };
  const auto f = exr_float;
  for (const auto& [channels, values, warning] : std::vector<Case>{
           {{f("Z", 900)}, {900}},
           {{f("Depth.V", 7.5)}, {7.5}},
           {{exr_half_of_two("depth")}, {2}},
           {{f("G", -2), f("R", 1.5)}, {1.5, -2, 0}},
           {{f("A", 0.5), f("Y", 3)}, {3, 3, 3, 0.5}},
           {{f("N.X", 1), f("N.Y", 2), f("N.Z", 3)}, {1, 2, 3}},
           {{exr_half_of_two("A"), f("B", 5), f("G", 4), f("R", 3)}, {3, 4, 5, 2}},
           {{f("B", 5), exr_half_of_two("G"), f("R", 3)}, {3, 2, 5}},
           {{exr_integer("B", 1U << 24U), exr_integer("G", 70000), exr_integer("R", 7)},
            {7, 70000, 1 << 24},
            "its integers are carried as floats"},
           {{exr_integer("id", 7)}, {7}, "its integers are carried as floats"},
           {{f("B", 3), f("G", 2), f("R", 1), f("Z", 9)},
            {1, 2, 3},
            "of its channels it shows B, G, R, and leaves out Z"},
           {{f("V.AO.B", 9), f("V.AO.G", 9), f("V.AO.R", 9), f("V.Combined.B", 3),
             f("V.Combined.G", 2), f("V.Combined.R", 1)},
            {1, 2, 3},
            "of its channels it shows V.Combined.B, V.Combined.G, V.Combined.R, and leaves out "
            "V.AO.B, V.AO.G, V.AO.R"}}) {
    SCOPED_TRACE(channels.front().name);
    FrameReader reader(write_file("channels.exr", exr_bytes(channels)), {});
    EXPECT_EQ(values_of(reader.read(0).value_or(Frame{})), values);
    EXPECT_EQ(reader.info().warning, warning);
  }
}

TEST(Exr, ARefusalNamesItsCause) {
  const std::string whole = exr_bytes({exr_float("Z", 1)});
  for (const auto& [file, cause] :
       {std::pair(exr_bytes({exr_float("Z", 1)}, 0, 0x800), "deep data is not supported"),
        {exr_bytes({exr_float("Z", 1)}, 8), "DWA compression is not supported"},
        {exr_bytes({exr_integer("id", 1)}, 5), "not supported with PXR24"},
        {exr_bytes({{"RY", 1, "12", 2}}), "subsampled channel (RY) is not supported"},
        {whole.substr(0, whole.size() - 2), "cut short"},
        {whole.substr(0, 40), "header is damaged"}}) {
    EXPECT_THAT(refusal_of(write_file("refused.exr", file)), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace blitlens::test
