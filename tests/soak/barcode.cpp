#include "tests/soak/barcode.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

constexpr int bars = Barcode().size();
constexpr int rate = 50;

Barcode plain_code(unsigned clip, FrameNumber number) {
  return {static_cast<unsigned>(number) + (clip << 6U) + (1U << 9U)};
}

/// The ffmpeg input arguments that generate `frames` of a barcode clip. `then` is appended to the
/// filter graph.
std::string bars_source(unsigned clip, FrameRange frames, Size size, const std::string& then = "") {
  return fmt::format(
      "-f lavfi -i \"color=s={0}x2:r={6},trim=end_frame={1},format=gray,"
      "geq='255*gt(bitand({2}+N,pow(2,floor(X/2))),0)',scale={3}:{4}:flags=neighbor,setsar=1{5}\" ",
      2 * bars, frames.last - frames.first + 1, plain_code(clip, frames.first).to_ulong(),
      size.width, size.height, then, rate);
}

/// A point in the middle of a bar. The heights differ, so that a torn picture is detected.
Point sample_of(int bar, Size picture) {
  return {((2 * bar) + 1) * picture.width / (2 * bars),
          (picture.height / 2) + (((bar % 3) - 1) * picture.width / 5)};
}

/// Whether the point is inside the rectangle. Empty if it is so near the edge that blurs and
/// scaling mix both sides.
std::optional<bool> is_inside(Point point, const Rect& rect) {
  const auto is_within = [&](int margin) {
    return Rect{rect.x - margin,
                rect.y - margin,
                {rect.size.width + (2 * margin), rect.size.height + (2 * margin)}}
        .contains(point);
  };
  constexpr int edge = 11;
  return is_within(edge) == is_within(-edge) ? std::optional(is_within(0)) : std::nullopt;
}

/// Whether a bar is white after `steps`. Empty if that cannot be told.
std::optional<bool> filtered_bar(bool now, bool before, Point sample,
                                 std::span<const BarcodeStep> steps) {
  for (const auto& [name, region, is_on] : steps) {
    const std::optional<bool> applies = region ? is_inside(sample, *region) : true;
    const bool changes_bars = name.empty() || name == "invert" || name == "difference";
    if (!is_on || !changes_bars || applies == false) {
      continue;
    }
    if (!applies || name.empty()) {
      return std::nullopt;
    }
    now = name == "invert" ? !now : now != before;
    before = !before;  // matters only for inverts that come before the one difference
  }
  return now;
}

}  // namespace

FrameNumber BarcodeClip::frame_after(FrameNumber from, int seconds) const {
  const auto tick = [this](FrameNumber number) { return number + (number / pauses_every); };
  FrameNumber found = frames - 1;
  while (found > 0 && tick(found) > tick(from) + (FrameNumber{rate} * seconds)) {
    --found;
  }
  return found;
}

std::vector<BarcodeClip> barcode_clips() {
  constexpr FrameRange all{0, BarcodeClip::frames - 1};
  const std::string h264 = "-c:v libx264 -preset fast -pix_fmt yuv420p ";
  const auto first = make_clip("first.h264", bars_source(4, {0, 29}, {352, 176}) + h264 + "-g 8");
  const auto second = make_clip(
      "second.h264", bars_source(4, {30, all.last}, BarcodeClip::smallest) + h264 + "-g 8");
  run("mkdir -p clips");
  const std::string two_tracks = "-f lavfi -i sine=d=1.2 -map 0 -map 1 -map 1 -c:a aac ";
  return {
      {0,
       make_clip("clips/0-closed.mp4",
                 bars_source(0, all, {384, 192}) + two_tracks + h264 + "-g 12 -bf 2"),
       0, true, true},
      {1, make_clip("clips/1-open.ts", bars_source(1, all, {320, 160}) + h264 +
                                           "-g 20 -bf 3 -x264-params open-gop=1:scenecut=0")},
      {2,
       make_clip("clips/2-odd.webm",
                 bars_source(2, all, {298, 149}) +
                     "-c:v libvpx-vp9 -deadline realtime -g 25 -pix_fmt yuv420p"),
       0, false},
      {3,
       make_clip("clips/3-deep.mkv",
                 bars_source(3, all, {400, 200}, ",setpts='(N+floor(N/7))/50/TB'") +
                     "-fps_mode vfr -c:v libx265 -preset ultrafast -pix_fmt "
                     "yuv420p10le -x265-params keyint=16:log-level=none"),
       0, true, false, 7},
      {4, write_file("clips/4-resizing.h264", read_file(first) + read_file(second)), 30},
  };
}

std::span<const char* const> barcode_filters() {
  static constexpr std::array names{"invert",    "difference", "grayscale",
                                    "threshold", "gaussian",   "median"};
  return names;
}

void check_barcode(const QImage& view, Size picture, const Rect& shown, const BarcodeClip& clip,
                   FrameNumber number, std::span<const BarcodeStep> steps) {
  const bool has_previous = number != 0 && number != clip.resizes_at;
  const Barcode code = plain_code(clip.id, number);
  const Barcode previous = plain_code(clip.id, has_previous ? number - 1 : number);
  const QRectF part(shown.x, shown.y, shown.size.width, shown.size.height);
  const double scale = std::min(view.width() / part.width(), view.height() / part.height());
  std::string seen;
  std::string wanted;
  for (int bar = 0; bar < bars; ++bar) {
    const Point sample = sample_of(bar, picture);
    const std::optional<bool> is_white = filtered_bar(code[bar], previous[bar], sample, steps);
    if (!is_white || is_inside(sample, shown) != true) {
      seen += '.';
      wanted += '.';
      continue;
    }
    const QPointF place = QRectF(view.rect()).center() +
                          ((QPointF(sample.x + 0.5, sample.y + 0.5) - part.center()) * scale);
    const int level = qGray(view.pixel(place.toPoint()));
    if (level > 64 && level < 192) {
      throw Error("bar {} is neither black nor white, but {}", bar, level);
    }
    seen += level > 128 ? '1' : '0';
    wanted += *is_white ? '1' : '0';
  }
  if (seen != wanted) {
    throw Error("frame {} reads {}, and should read {}", number, seen, wanted);
  }
}

}  // namespace blitlens::test
