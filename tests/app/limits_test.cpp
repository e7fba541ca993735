// Checks that input at the documented limits works, and that input beyond them is refused quickly
// and with little memory.
#include <bitset>

#include <QImage>
#include <fmt/ranges.h>

#include "blitlens/filters.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

/// Runs the program. Returns the outcome and the peak resident memory in MiB, which is higher under
/// a sanitizer.
std::pair<Outcome, int> run_with_peak_memory(const std::string& arguments) {
  const Outcome outcome = blitlens(arguments, "env time -q -f %M -o kibibytes timeout 20");
  return {outcome, std::stoi(read_file(scratch_folder() / "kibibytes")) / 1024};
}

void expect_cheap_refusal(const std::string& arguments, int status, const std::string& cause) {
  // H.264's tables take 110 MiB, and the smallest of the huge pictures would take 340 MiB.
  constexpr int allowance_mib = 160;
  static const int usual_mib = run_with_peak_memory("info absent.mp4 --decoder software").second;
  const auto [outcome, mib] = run_with_peak_memory(arguments + " --decoder software");
  expect_failure(outcome, status, cause);
  EXPECT_GT(usual_mib, 0);
  EXPECT_LT(mib, usual_mib + allowance_mib) << arguments;
}

/// The bytes of a small PNG file whose header claims `size`.
std::string png_claiming(Size size) {
  std::string bytes = read_file(make_clip("claim.png", test_source(16, 16, 1)));
  for (int i = 0; i < 4; ++i) {
    bytes.at(19 - i) = static_cast<char>(size.width >> (8 * i));
    bytes.at(23 - i) = static_cast<char>(size.height >> (8 * i));
  }
  return bytes;
}

std::string y4m_claiming(Size size) {
  return fmt::format("YUV4MPEG2 W{} H{} F25:1 C420\nFRAME\n{:1000}", size.width, size.height, "");
}

std::string h264_claiming(Size size) {
  const auto golomb = [](unsigned value) {
    const std::string bits = fmt::format("{:b}", value + 1);
    return std::string(bits.size() - 1, '0') + bits;
  };
  const auto unit = [](char header, std::string bits) {
    std::string bytes{0, 0, 0, 1, header};
    for (bits += "10000000"; bits.size() >= 8; bits.erase(0, 8)) {
      bytes += static_cast<char>(std::bitset<8>(bits).to_ulong());
    }
    return bytes;
  };
  // A Baseline profile SPS and PPS, and the start of an IDR slice.
  return unit('\x67', "010000101100000000011110110110100" + golomb((size.width / 16) - 1) +
                          golomb((size.height / 16) - 1) + "1100") +
         unit('\x68', "1100111000111000") + unit('\x65', "10001000100001001101010101010101");
}

std::string preset_of(int steps) {
  return fmt::format(R"({{"version": 1, "filters": [{}]}})",
                     fmt::join(std::vector<std::string>(steps, R"({"name": "dilate"})"), ","));
}

TEST(Limits, ASmallFileThatClaimsAHugePictureIsRefused) {
  // FFmpeg refuses the first size without giving a reason, and would allocate the second.
  for (const Size size : {Size{30000, 30000}, Size{30000, 8000}}) {
    for (const auto& [name, bytes] : {std::pair("huge.png", png_claiming(size)),
                                      {"huge.y4m", y4m_claiming(size)},
                                      {"huge.h264", h264_claiming(size)}}) {
      write_file(name, bytes);
      expect_cheap_refusal(fmt::format("info {}", name), 1,
                           fmt::format("{}: a {}x{} picture is beyond the limit of 16384x16384",
                                       name, size.width, size.height));
    }
  }
  write_file("square.y4m", y4m_claiming({16384, 16384}));
  expect_cheap_refusal(
      "info square.y4m", 1,
      "square.y4m: a 16384x16384 picture is beyond FFmpeg's limit of 264 megapixels");
}

TEST(Limits, AHugePictureLaterInASequenceIsRefused) {
  make_clip("late%d.png", test_source(16, 16, 2));
  write_file("late3.png", png_claiming({30000, 8000}));
  expect_cheap_refusal("info late%d.png", 1, "a 30000x8000 picture is beyond the limit");
}

TEST(Limits, AHugeSizeInAnOptionIsRefused) {
  write_file("tiny.yuv", "bytes");
  expect_cheap_refusal("info tiny.yuv --raw-size 16385x2", 2,
                       "tiny.yuv: a 16385x2 picture is beyond the limit of 16384x16384");
  expect_cheap_refusal("export tiny.yuv -o huge.mkv --size 30000x30000", 2,
                       "huge.mkv: the width has to be from 1 to 16384");
  expect_cheap_refusal("export tiny.yuv -o huge.mkv --size 16384x16384", 2, "264 megapixels");
}

TEST(Limits, TheLongestSideIsShownAndExported) {
  for (const Size size : {Size{16384, 2}, Size{2, 16384}}) {
    const auto still =
        make_clip(fmt::format("long-{}.png", size.width),
                  fmt::format("-f lavfi -i color=red:s={}x{},format=rgb24 -frames:v 1", size.width,
                              size.height));
    const Outcome outcome =
        blitlens((size.width > 2 ? "snapshot --frame 0 " : "export --force ") + quoted(still) +
                 " --strategy cpu-upload --filter invert -o long.png");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const QImage image((scratch_folder() / "long.png").c_str());
    EXPECT_EQ(image.pixelColor(size.width - 1, size.height - 1), Qt::cyan);
  }
}

TEST(Limits, AChainHasAtMost64Filters) {
  // Each filter in the chain widens the white area by one column.
  const auto still = make_clip(
      "edge.png",
      "-f lavfi -i color=black:s=80x4,format=rgb24,drawbox=w=1:c=white:t=fill -frames:v 1");
  write_file("63.json", preset_of(63));
  write_file("64.json", preset_of(64));
  const std::string snapshot = "snapshot " + quoted(still) + " --frame 0 -o 64.png ";
  const Outcome outcome =
      blitlens(snapshot + "--strategy cpu-upload --preset 63.json --filter dilate");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const QImage image((scratch_folder() / "64.png").c_str());
  EXPECT_EQ(image.pixelColor(64, 0), Qt::white);
  EXPECT_EQ(image.pixelColor(65, 0), Qt::black);

  const std::string too_long = "a chain of 65 filters is beyond the limit of 64";
  expect_failure(blitlens(snapshot + "--preset 64.json --filter invert"), 2, too_long);
  EXPECT_NO_THROW(Filters::from_preset(scratch_folder() / "64.json"));
  EXPECT_THAT([] { Filters::from_preset(write_file("65.json", preset_of(65))); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("65.json: " + too_long)));
  EXPECT_THAT([] { Filters(std::vector<std::string>(65, "invert")); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr(too_long)));
}

TEST(Limits, AKernelOrPresetIsAtMostOneMebibyte) {
  EXPECT_NO_THROW(
      Filters::from_preset(write_file("full.json", fmt::format("{:1048576}", preset_of(1)))));
  const std::string kernel =
      write_file("full.cl", fmt::format("{:>1048576}", "// param last 1 0 2"));
  EXPECT_NO_THROW(Filters({"kernel:last=2,file=" + kernel}));

  ASSERT_EQ(run("truncate -s 1048577 over.json; truncate -s 8G over.cl; mkfifo pipe.json; "
                "ln -s /dev/zero bottomless.cl")
                .status,
            0);
  for (const auto& [option, cause] :
       {std::pair("--preset over.json", "over.json: the file is beyond the limit of 1 MiB"),
        {"--filter kernel:file=over.cl", "over.cl: the file is beyond the limit of 1 MiB"},
        {"--preset pipe.json", "pipe.json: is a device or pipe"},
        {"--filter kernel:file=bottomless.cl", "bottomless.cl: is a device or pipe"}}) {
    expect_cheap_refusal(fmt::format("info absent.mp4 {}", option), 1, cause);
  }
}

TEST(Limits, APresetThatIsAllNestingOrAllKeysIsRefused) {
  const std::string nested = std::string(50'000, '[') + std::string(50'000, ']');
  write_file("deep.json", R"({"filters": )" + nested + R"(, "version": 1})");
  expect_cheap_refusal("info absent.mp4 --preset deep.json", 1, "deep.json: filter 1: it must be");

  std::string keys = R"({"version": 1)";
  for (int key = 0; key < 80'000; ++key) {
    keys += fmt::format(R"(,"{}":0)", key);
  }
  write_file("broad.json", keys + "}");
  expect_cheap_refusal("info absent.mp4 --preset broad.json", 1, "broad.json: there is no key");
}

}  // namespace
}  // namespace blitlens::test
