#include "core/filters/resampling.hpp"

#include <algorithm>
#include <cmath>

namespace blitlens {
namespace {

double catmull_rom(double distance) {
  const double d = std::abs(distance);
  return d < 1 ? (((1.5 * d) - 2.5) * d * d) + 1 : (((((-0.5 * d) + 2.5) * d) - 4) * d) + 2;
}

/// Appends the taps that scale one axis from `from` to `to` pixels. Returns the taps per pixel.
int add_axis(std::vector<kernels::Tap>& taps, int from, int to, bool flips) {
  const bool grows = to > from;
  const int straddled = from % to == 0 ? 0 : 1;
  const int count = grows ? 4 : divide_up(from, to) + straddled;
  for (int pixel = 0; pixel < to; ++pixel) {
    const double begin = static_cast<double>(pixel) * from / to;
    const double end = (pixel + 1.0) * from / to;
    const double centre = ((begin + end) / 2) - 0.5;
    const int first = static_cast<int>(std::floor(grows ? centre - 1 : begin));
    for (int i = first; i < first + count; ++i) {
      const double covered = std::clamp(i + 1.0, begin, end) - std::clamp<double>(i, begin, end);
      const int index = std::clamp(i, 0, from - 1);
      taps.push_back(
          {flips ? from - 1 - index : index,
           static_cast<float>(grows ? catmull_rom(i - centre) : covered / (end - begin))});
    }
  }
  return count;
}

}  // namespace

Resampling::Resampling(Size source, Orientation turn, Size target)
    : source_(source), turn_(turn), target_(target) {
  const Size turned = turn.upright(source);
  layout_.per_column = add_axis(*taps_, turned.width, target.width, turn.flip_x);
  layout_.per_row = add_axis(*taps_, turned.height, target.height, turn.flip_y);
  layout_.transposes = turn.transpose ? 1 : 0;
}

}  // namespace blitlens
