#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

namespace blitlens::test {
namespace {

TEST(Netpbm, SamplesKeepTheirStoredValues) {
  using namespace std::string_literals;
  struct Case {
    std::string file;
    int depth;
    std::vector<double> values;
    std::string range;  // that the notice names
  };
  const auto pam = [](int channels, int maxval) {
    return fmt::format("P7\nWIDTH 1\nHEIGHT 1\nDEPTH {}\nMAXVAL {}\nTUPLTYPE X\nENDHDR\n", channels,
                       maxval);
  };
  for (const auto& [file, depth, values, range] :
       std::vector<Case>{{"P5\n3 1\n4095\n\0\1\1\xF4\x0F\xA0"s, 12, {1, 500, 4000}},
                         {"P5\n# 7 labels\n2 1 20\n\1\2", 8, {1, 2}, "0:20"},
                         {"P5\n2 1\n255\n\1\2", 8, {1, 2}},
                         {"P2\n2 1\n1000\n7 1000\n", 16, {7, 1000}, "0:1000"},
                         {"P3\n1 1\n15\n1 2 15\n", 8, {1, 2, 15, 255}, "0:15"},
                         {"P6\n1 1\n1023\n\0\1\0\2\3\xFF"s, 10, {1, 2, 1023}},
                         {pam(2, 20) + "\3\x14", 8, {3, 3, 3, 255}, "0:20"},
                         {pam(4, 1000) + "\0\1\0\2\0\3\3\xE8"s, 16, {1, 2, 3, 65535}, "0:1000"}}) {
    SCOPED_TRACE(file);
    FrameReader reader(write_file("stored.pnm", file), {});
    const Frame frame = reader.read(0).value_or(Frame{});
    EXPECT_EQ(frame.format().pixel.depth, depth);
    EXPECT_EQ(values_of(frame), values);
    EXPECT_EQ(reader.info().warning.empty(), range.empty());
    EXPECT_THAT(reader.info().warning, testing::HasSubstr(range));
  }
}

TEST(Netpbm, EachPictureOfAStreamOrSequenceHasItsOwnMaxval) {
  const std::vector<std::string> pictures{"P5\n1 1\n4095\n\1\1", "P5\n1 1\n1023\n\1\2",
                                          "P5\n1 1\n65535\n\1\3"};
  std::string stream;
  for (int number = 0; const std::string& picture : pictures) {
    write_file(fmt::format("maxvals/{}.pgm", number++), picture);
    stream += picture;
  }
  for (const auto& path : {write_file("pgm-stream", stream), write_file("stream.pgm", stream),
                           scratch_folder() / "maxvals"}) {
    FrameReader reader(path, {});
    ASSERT_EQ(reader.index_now(), 3) << path;
    for (const auto& [number, depth] : {std::pair(2, 16), {0, 12}, {1, 10}}) {
      const Frame frame = reader.read(number).value_or(Frame{});
      EXPECT_EQ(frame.format().pixel.depth, depth);
      EXPECT_THAT(values_of(frame), testing::ElementsAre(257 + number));
    }
  }
}

TEST(Netpbm, ATrailingNewlineIsNoSecondPicture) {
  for (const char* file : {"P5\n2 1\n255\n\1\2\n", "P2\n2 1\n255\n1 2\n\n"}) {
    FrameReader reader(write_file("one.pgm", file), {});
    EXPECT_EQ(reader.index_now(), 1) << file;
    EXPECT_THAT(values_of(reader.read(0).value_or(Frame{})), testing::ElementsAre(1, 2)) << file;
  }
}

}  // namespace
}  // namespace blitlens::test
