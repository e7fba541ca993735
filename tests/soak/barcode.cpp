#include "tests/soak/barcode.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

constexpr int bars = Barcode().size();

Barcode plain_code(unsigned clip, FrameNumber number) {
  return {static_cast<unsigned>(number) + (clip << 6U) + (1U << 9U)};
}

/// The ffmpeg input arguments that generate `frames` of a barcode clip. `then` is appended to the
/// filter graph.
std::string bars_source(unsigned clip, FrameRange frames, Size size, const std::string& then = "") {
  return fmt::format(
      "-f lavfi -i \"color=s={0}x2:r=50,trim=end_frame={1},format=gray,"
      "geq='255*gt(bitand({2}+N,pow(2,floor(X/2))),0)',scale={3}:{4}:flags=neighbor,setsar=1{5}\" ",
      2 * bars, frames.last - frames.first + 1, plain_code(clip, frames.first).to_ulong(),
      size.width, size.height, then);
}

}  // namespace

Barcode BarcodeClip::expected(FrameNumber number, const FilterChain& filters) const {
  const bool has_previous = number != 0 && number != resizes_at;
  Barcode code = plain_code(id, number);
  Barcode previous = plain_code(id, has_previous ? number - 1 : number);
  for (const Filter& filter : filters) {
    if (filter.name() == "invert") {
      code.flip();
      previous.flip();
    } else if (filter.name() == "difference") {
      code ^= previous;
    }
  }
  return code;
}

std::vector<BarcodeClip> barcode_clips() {
  constexpr FrameRange all{0, BarcodeClip::frames - 1};
  const std::string h264 = "-c:v libx264 -preset fast -pix_fmt yuv420p ";
  const auto first = make_clip("first.h264", bars_source(4, {0, 29}, {352, 176}) + h264 + "-g 8");
  const auto second =
      make_clip("second.h264", bars_source(4, {30, all.last}, {288, 144}) + h264 + "-g 8");
  return {
      {0, make_clip("closed.mp4", bars_source(0, all, {384, 192}) + h264 + "-g 12 -bf 2")},
      {1, make_clip("open.ts", bars_source(1, all, {320, 160}) + h264 +
                                   "-g 20 -bf 3 -x264-params open-gop=1:scenecut=0")},
      {2,
       make_clip("odd.webm", bars_source(2, all, {298, 149}) +
                                 "-c:v libvpx-vp9 -deadline realtime -g 25 -pix_fmt yuv420p"),
       0, false},
      {3, make_clip("deep.mkv", bars_source(3, all, {400, 200}, ",setpts='(N+floor(N/7))/50/TB'") +
                                    "-fps_mode vfr -c:v libx265 -preset ultrafast -pix_fmt "
                                    "yuv420p10le -x265-params keyint=16:log-level=none")},
      {4, write_file("resizing.h264", read_file(first) + read_file(second)), 30},
  };
}

std::span<const char* const> barcode_filters() {
  static constexpr std::array names{"invert",    "difference", "grayscale",
                                    "threshold", "gaussian",   "median"};
  return names;
}

Barcode read_barcode(const QImage& view) {
  const int width = std::min(view.width(), 2 * view.height());
  const int left = (view.width() - width) / 2;
  Barcode code;
  for (int bar = 0; bar < bars; ++bar) {
    // Sample the bars at different heights, so that a torn picture is detected.
    const int y = (view.height() / 2) + (((bar % 3) - 1) * width / 5);
    const int level = qGray(view.pixel(left + (((2 * bar) + 1) * width / (2 * bars)), y));
    if (level > 64 && level < 192) {
      throw Error("bar {} is neither black nor white, but {}", bar, level);
    }
    code[bar] = level > 128;
  }
  return code;
}

}  // namespace blitlens::test
