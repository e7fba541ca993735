// NumPy arrays and PFM, and through them what all StillFiles share: sequences, seeking and checks.
#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "core/base/error.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The bytes 0, 1, 2 and so on.
std::string counting_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  std::iota(bytes.begin(), bytes.end(), '\0');
  return bytes;
}

std::string with_swapped_bytes(std::string bytes, std::ptrdiff_t sample_bytes) {
  for (auto sample = bytes.begin(); sample != bytes.end(); sample += sample_bytes) {
    std::reverse(sample, sample + sample_bytes);
  }
  return bytes;
}

TEST(Npy, EveryTypeKeepsItsValuesInBothByteOrders) {
  struct Case {
    std::string type;
    std::string data;
    std::vector<double> values;
    std::string format = "grey 32-bit float";
  };
  for (int version = 0;
       const auto& [type, data, values, format] :
       std::vector<Case>{{"b1", {0, 1}, {0, 1}},
                         {"u1", bytes_of<std::uint8_t>({3, 255}), {3, 255}, "grey 8-bit"},
                         {"u2", bytes_of<std::uint16_t>({291, 65535}), {291, 65535}, "grey 16-bit"},
                         {"u4", bytes_of<std::uint32_t>({70000, 1U << 31U}), {70000, 1U << 31U}},
                         {"u8", bytes_of<std::uint64_t>({5, 1ULL << 63U}), {5, 0x1p63}},
                         {"i1", bytes_of<std::int8_t>({-128, 127}), {-128, 127}},
                         {"i2", bytes_of<std::int16_t>({-1000, 3071}), {-1000, 3071}},
                         {"i4", bytes_of<std::int32_t>({-1, 1 << 24}), {-1, 1 << 24}},
                         {"i8", bytes_of<std::int64_t>({-100, 20}), {-100, 20}},
                         {"i2", bytes_of<std::int16_t>({0, 1234}), {0, 1234}, "grey 16-bit"},
                         {"i8", bytes_of<std::int64_t>({1, 65535}), {1, 65535}, "grey 16-bit"},
                         {"u4", bytes_of<std::uint32_t>({1, 65536}), {1, 65536}},
                         {"f2", bytes_of<std::uint16_t>({0xC780, 0x7C00}), {-7.5, HUGE_VAL}},
                         {"f4", bytes_of<float>({-0.25F, 0x1p100F}), {-0.25, 0x1p100}},
                         {"f8", bytes_of<double>({1.5, -HUGE_VAL}), {1.5, -HUGE_VAL}}}) {
    for (const auto& [order, stored] :
         {std::pair("<", data), {">", with_swapped_bytes(data, std::ssize(data) / 2)}}) {
      SCOPED_TRACE(order + type);
      FrameReader reader(
          write_npy("type.npy", order + type, "(1, 2)", stored, false, 1 + (version++ % 3)), {});
      const Frame frame = reader.read(0).value_or(Frame{});
      EXPECT_EQ(describe(frame.format().pixel), format);
      EXPECT_EQ(frame.format().colour.range, Range::full);
      EXPECT_EQ(values_of(frame), values);
      const bool is_carried = (type[0] == 'i' || type[0] == 'u') && format.ends_with("float");
      EXPECT_EQ(reader.info().warning,
                is_carried
                    ? "its integers are carried as floats, because some lie outside 0 to 65535"
                    : "");
    }
  }
}

TEST(Npy, AStackOfIntegersHasOneFormatUnlessAnUnseenPictureDoesNotFit) {
  for (const auto& [values, floats] : {std::pair(std::vector{1, 2, 3, 4, 5}, "....."),
                                       {{1, 2, 3, 4, -5}, "fffff"},
                                       {{1, 2, 70000, 4, 5}, "fffff"},
                                       {{1, -2, 3, 4, 5}, ".f..."}}) {
    FrameReader reader(write_npy("labels.npy", "<i4", "(5, 1, 1, 1)", bytes_of(values)), {});
    std::string found;
    for (int number = 0; const int value : values) {
      const Frame frame = reader.read(number++).value_or(Frame{});
      EXPECT_THAT(values_of(frame), ElementsAre(value));
      found += frame.format().pixel.is_float ? 'f' : '.';
    }
    EXPECT_EQ(found, floats);
    EXPECT_EQ(reader.info().warning.empty(), found.front() == '.');
  }
}

TEST(Npy, RoundingGetsANotice) {
  for (const auto& [type, data] : {std::pair("<f8", bytes_of<double>({0.1})),
                                   {"<i4", bytes_of<std::int32_t>({(1 << 24) + 1})}}) {
    EXPECT_THAT(FrameReader(write_npy("wide.npy", type, "(1, 1)", data), {}).info().warning,
                HasSubstr("rounded to 32-bit floats"));
  }
}

TEST(Npy, TheShapeAndOrderPlaceEverySample) {
  struct Case {
    std::string shape;
    bool is_fortran_order;
    int frames;
    int channels;
    std::array<int, 4> strides;  // of frames, rows, columns and channels
  };
  for (const auto& [shape, is_fortran_order, frames, channels, strides] :
       std::vector<Case>{{"(2, 5)", false, 1, 1, {0, 5, 1}},
                         {"(2L, 5L)", true, 1, 1, {0, 1, 2}},
                         {"(2, 5, 1)", false, 1, 1, {0, 5, 1}},
                         {"(2, 5, 3)", false, 1, 3, {0, 15, 3, 1}},
                         {"(2, 5, 4)", true, 1, 4, {0, 1, 2, 10}},
                         {"(3, 2, 5)", false, 1, 3, {0, 5, 1, 10}},
                         {"(3, 2, 5)", true, 1, 3, {0, 3, 6, 1}},
                         {"(4, 2, 5)", false, 4, 1, {10, 5, 1}},
                         {"(4, 2, 5)", true, 4, 1, {1, 4, 8}},
                         {"(1, 6, 2, 5)", false, 6, 1, {10, 5, 1}},
                         {"(2, 2, 5, 3)", false, 2, 3, {30, 15, 3, 1}},
                         {"(2, 2, 5, 3)", true, 2, 3, {1, 2, 4, 20}},
                         {"(2, 3, 2, 5)", false, 2, 3, {30, 5, 1, 10}}}) {
    SCOPED_TRACE(shape + (is_fortran_order ? " in Fortran order" : ""));
    FrameReader reader(write_npy("shape.npy", "|u1", shape, counting_bytes(60), is_fortran_order),
                       {});
    ASSERT_EQ(reader.index_now(), frames);
    for (int number = frames - 1; number >= 0; --number) {
      std::vector<double> expected(10UL * channels);
      for (int i = 0; double& value : expected) {
        const std::array place{number, i / channels / 5, i / channels % 5, i % channels};
        value = std::inner_product(place.begin(), place.end(), strides.begin(), 0);
        ++i;
      }
      const Frame frame = reader.read(number).value_or(Frame{});
      EXPECT_EQ(frame.format().size, (Size{5, 2}));
      EXPECT_EQ(values_of(frame), expected);
    }
  }
  // Frame 1 of a 2x4 stack is element (0, 1), which Fortran order stores third.
  EXPECT_THAT(
      values_of(frame_of(write_npy("2x4.npy", "|u1", "(2, 4, 1, 5)", counting_bytes(40), true), 1)),
      ElementsAre(2, 10, 18, 26, 34));
  EXPECT_THAT(values_of(frame_of(write_npy("flow.npy", "|u1", "(1, 2, 2)", counting_bytes(4)))),
              ElementsAre(0, 1, 0, 2, 3, 0));
}

TEST(Npy, ARefusalNamesItsCauseAndCallsNoValidFileDamaged) {
  for (const auto& [type, shape, cause] :
       {std::tuple("<c8", "(2, 2)", "the NumPy type <c8 is not supported"),
        {"|O", "(2, 2)", "the NumPy type |O is not supported"},
        {"|u1", "(9,)", "an array of shape (9,) is no picture"},
        {"|u1", "(0, 5)", "its array is empty"},
        {"|u1", "(2, 20000)", "a 20000x2 picture is beyond the limit"},
        {"|u1", "(50, 50)", "it is cut short"}}) {
    EXPECT_THAT(refusal_of(write_npy("refused.npy", type, shape, counting_bytes(99))),
                testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("damaged"))));
  }
  EXPECT_THAT(refusal_of(write_npy("garbled.npy", "|u1", "(2, x)", "1234")), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(write_file("arrays.npz", "PK\3\4" + std::string(200, 'x'))),
              testing::EndsWith("in a supported format"));
}

TEST(Npy, AStackThatIsCutShortKeepsItsWholePictures) {
  FrameReader reader(write_npy("short.npy", "|u1", "(9, 2, 5)", counting_bytes(25)), {});
  EXPECT_EQ(reader.index_now(), 2);
  EXPECT_THAT(reader.info().warning, HasSubstr("holds 2 of its 9 pictures"));
}

TEST(Pfm, IsUprightWithItsTrueValues) {
  const std::string data = bytes_of<float>({7.5F, NAN, -2, 0.0625F, 1, HUGE_VALF});
  for (const auto& [scale, stored] :
       {std::pair("-1.0\n", data), {"-0.003922\r\n", data}, {"1\n", with_swapped_bytes(data, 4)}}) {
    const Frame grey = frame_of(write_file("grey.pfm", std::string("Pf\n3 2\n") + scale + stored));
    EXPECT_THAT(values_of(grey), ElementsAre(0.0625, 1, HUGE_VAL, 7.5, testing::IsNan(), -2));
    EXPECT_EQ(grey.format().colour.range, Range::full);
    EXPECT_EQ(grey.format().colour.transfer, Transfer::sdr);
    const Frame rgb = frame_of(write_file("rgb.pfm", std::string("PF\n1 2\n") + scale + stored));
    EXPECT_EQ(describe(rgb.format().pixel), "RGB 32-bit float");
    EXPECT_THAT(values_of(rgb), ElementsAre(0.0625, 1, HUGE_VAL, 7.5, testing::IsNan(), -2));
  }
}

TEST(StillFiles, MakeASequenceThatIsReadInAnyOrder) {
  for (char number = 0; number < 12; ++number) {
    write_npy(fmt::format("arrays/a{:d}.npy", number), "|u1", "(2, 1, 1, 1)", {number, 99});
  }
  Input folder(scratch_folder() / "arrays");
  folder.rate = {10, 1};
  FrameReader reader(folder, {});
  EXPECT_THAT(reader.info().warning, HasSubstr("a0.npy holds 2 pictures"));
  ASSERT_EQ(reader.index_now(), 12);
  for (const int number : {0, 1, 2, 3, 4, 9, 10, 11, 2, 3, 3, 1}) {
    const Frame frame = reader.read(number).value_or(Frame{});
    EXPECT_THAT(values_of(frame), ElementsAre(number));
    EXPECT_EQ(frame.presentation.time, number * std::chrono::milliseconds(100));
  }
  EXPECT_FALSE(reader.read(12));

  write_file("arrays/a7.npy", "not an array");
  EXPECT_THAT(refusal_of(folder.path), HasSubstr("frame 7 (a7.npy) cannot be decoded"));
  make_clip("arrays/image.png", test_source(16, 16, 1));
  EXPECT_EQ(frame_of(folder.path).format().size, (Size{16, 16})) << "arrays are now sidecars";
}

TEST(StillFiles, AChangedFileIsNoticedAndADeletedOnePlaysOn) {
  const auto stack = [](char value) {
    return write_npy("changing.npy", "|u1", "(9, 2, 5)", std::string(90, value));
  };
  FrameReader deleted(stack(1), {});
  std::filesystem::remove(deleted.info().input.path);
  EXPECT_EQ(values_of(deleted.read(3).value_or(Frame{})).at(0), 1);

  FrameReader overwritten(stack(2), {});
  last_write_time(stack(3), std::filesystem::file_time_type::clock::now() + std::chrono::hours(1));
  EXPECT_THAT([&] { overwritten.read(3); },
              testing::ThrowsMessage<Error>(HasSubstr("has changed since it was opened")));
}

}  // namespace
}  // namespace blitlens::test
