// The formulae of BT.2100 and BT.2390 as published, with the gamut conversion derived from the
// chromaticities.
#include <algorithm>
#include <cmath>

#include "tests/support/reference.hpp"

namespace blitlens::test::reference {
namespace {

using Triple = std::array<double, 3>;
using Columns = std::array<Triple, 3>;

double pq_to_nits(double e) {
  const double p = std::pow(e, 1 / 78.84375);
  return 1e4 *
         std::pow(std::max(p - 0.8359375, 0.0) / (18.8515625 - (18.6875 * p)), 1 / 0.1593017578125);
}

double nits_to_pq(double nits) {
  const double y = std::pow(nits / 1e4, 0.1593017578125);
  return std::pow((0.8359375 + (18.8515625 * y)) / (1 + (18.6875 * y)), 78.84375);
}

Triple hlg_to_nits(Triple e) {
  constexpr double a = 0.17883277;
  for (double& each : e) {
    each = each <= 0.5 ? each * each / 3
                       : (std::exp((each - (0.5 - (a * std::log(4 * a)))) / a) + 1 - (4 * a)) / 12;
  }
  const double gain = 1000 * std::pow((0.2627 * e[0]) + (0.6780 * e[1]) + (0.0593 * e[2]), 0.2);
  return {gain * e[0], gain * e[1], gain * e[2]};
}

double eetf(double nits, double peak) {
  const double e1 = nits_to_pq(std::min(nits, peak)) / nits_to_pq(peak);
  const double max_lum = nits_to_pq(203) / nits_to_pq(peak);
  const double ks = (1.5 * max_lum) - 0.5;
  if (peak <= 203 || e1 < ks) {
    return std::min(nits, 203.0);
  }
  const double t = (e1 - ks) / (1 - ks);
  const double e2 = (((2 * t * t * t) - (3 * t * t) + 1) * ks) +
                    (((t * t * t) - (2 * t * t) + t) * (1 - ks)) +
                    (((-2 * t * t * t) + (3 * t * t)) * max_lum);
  return pq_to_nits(e2 * nits_to_pq(peak));
}

double determinant(const Columns& m) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    sum += m[0].at(i) * ((m[1].at(j) * m[2].at(k)) - (m[1].at(k) * m[2].at(j)));
  }
  return sum;
}

/// Solves m * x = result for x, by Cramer's rule.
Triple solve(const Columns& m, const Triple& result) {
  Triple amounts{};
  for (std::size_t i = 0; i < 3; ++i) {
    Columns replaced = m;
    replaced.at(i) = result;
    amounts.at(i) = determinant(replaced) / determinant(m);
  }
  return amounts;
}

/// The XYZ of each primary, scaled so that the three add up to D65 white.
Columns xyz_of(Primaries primaries) {
  const auto at = [](double x, double y) { return Triple{x / y, 1, (1 - x - y) / y}; };
  Columns m{at(0.708, 0.292), at(0.170, 0.797), at(0.131, 0.046)};
  if (primaries == Primaries::bt709) {
    m = {at(0.64, 0.33), at(0.30, 0.60), at(0.15, 0.06)};
  } else if (primaries == Primaries::p3) {
    m = {at(0.680, 0.320), at(0.265, 0.690), at(0.150, 0.060)};
  }
  const Triple amounts = solve(m, at(0.3127, 0.3290));
  for (std::size_t i = 0; i < 9; ++i) {
    m.at(i / 3).at(i % 3) *= amounts.at(i / 3);
  }
  return m;
}

}  // namespace

Triple tone_map(const Triple& signal, const Colour& colour) {
  const bool is_hlg = colour.transfer == Transfer::hlg;
  const Triple nits =
      is_hlg ? hlg_to_nits(signal)
             : Triple{pq_to_nits(signal[0]), pq_to_nits(signal[1]), pq_to_nits(signal[2])};
  const double brightest = std::ranges::max(nits);
  const double gain =
      brightest > 0 ? eetf(brightest, is_hlg ? 1000 : colour.peak_nits) / brightest / 203 : 0;

  const Columns source = xyz_of(colour.primaries);
  Triple xyz{};
  for (std::size_t i = 0; i < 9; ++i) {
    xyz.at(i % 3) += source.at(i / 3).at(i % 3) * nits.at(i / 3) * gain;
  }
  Triple rgb = solve(xyz_of(Primaries::bt709), xyz);
  for (double& each : rgb) {
    each = each <= 0.0031308 ? 12.92 * each : (1.055 * std::pow(each, 1 / 2.4)) - 0.055;
    each = std::clamp(each, 0.0, 1.0);
  }
  return rgb;
}

}  // namespace blitlens::test::reference
