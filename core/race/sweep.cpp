#include "core/race/sweep.hpp"

#include <cmath>

namespace blitlens {

std::optional<Size> Sweep::Line::crossover() const {
  constexpr double tallest = 100'000;
  const double height = std::sqrt(fixed_ms / ms_per_megapixel * 1e6 * 9 / 16);
  if (ms_per_megapixel == 0 || height > tallest) {
    return std::nullopt;
  }
  return Size{static_cast<int>(std::lround(height * 16 / 9)),
              static_cast<int>(std::lround(height))};
}

Sweep::Line Sweep::fit() const {
  // Least squares for fixed * a + slope * b = 1, where a = 1 / ms and b = megapixels / ms.
  double sum_a = 0;
  double sum_b = 0;
  double sum_aa = 0;
  double sum_ab = 0;
  double sum_bb = 0;
  for (const auto& [size, median] : points) {
    const double a = 1 / in_ms(median);
    const double b = a * static_cast<double>(size.area()) / 1e6;
    sum_a += a;
    sum_b += b;
    sum_aa += a * a;
    sum_ab += a * b;
    sum_bb += b * b;
  }
  const double determinant = (sum_aa * sum_bb) - (sum_ab * sum_ab);
  const Line line{((sum_a * sum_bb) - (sum_b * sum_ab)) / determinant,
                  ((sum_b * sum_aa) - (sum_a * sum_ab)) / determinant};
  if (line.ms_per_megapixel < 0) {
    return {sum_a / sum_aa, 0};
  }
  return line.fixed_ms < 0 ? Line{0, sum_b / sum_bb} : line;
}

}  // namespace blitlens
