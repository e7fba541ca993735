// HDR to SDR by the ITU's methods: the signal becomes display light as in BT.2100, the EETF of
// BT.2390 rolls the brightest channel off to the reference white of BT.2408, and a matrix takes the
// light to BT.709's primaries, where it is clipped, as in section 2 of BT.2407. The result is sRGB.
#include "core/filters/tone_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace blitlens {
namespace {

constexpr double white_nits = 203;
constexpr double hlg_peak_nits = 1000;
constexpr double hlg_gamma = 1.2;  // the system gamma at hlg_peak_nits

namespace pq {

constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 3424.0 / 4096;
constexpr double c2 = 2413.0 / 128;
constexpr double c3 = 2392.0 / 128;

double nits(double signal) {
  const double root = std::pow(signal, 1 / m2);
  return 10000 * std::pow(std::max(root - c1, 0.0) / (c2 - (c3 * root)), 1 / m1);
}

double signal(double nits) {
  const double power = std::pow(nits / 10000, m1);
  return std::pow((c1 + (c2 * power)) / (1 + (c3 * power)), m2);
}

}  // namespace pq

double hlg_scene_light(double signal) {
  constexpr double a = 0.17883277;
  constexpr double b = 0.28466892;
  constexpr double c = 0.55991073;
  return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - c) / a) + b) / 12;
}

/// The EETF's output divided by its input. The EETF is linear up to a knee, then a Hermite spline.
double roll_off_gain(double nits, double peak_nits) {
  const double top = pq::signal(peak_nits);
  const double white = pq::signal(white_nits) / top;
  const double knee = (1.5 * white) - 0.5;
  const double signal = pq::signal(nits) / top;
  if (knee >= 1 || signal <= knee) {
    return 1;
  }
  // With this knee, the spline is a plain cubic towards white.
  const double to_go = (1 - signal) / (1 - knee);
  return pq::nits(top * (white - ((white - knee) * std::pow(to_go, 3)))) / nits;
}

double srgb_level(double light) {
  return 255 * (light <= 0.0031308 ? 12.92 * light : (1.055 * std::pow(light, 1 / 2.4)) - 0.055);
}

std::array<float, 9> gamut_from(Primaries primaries) {
  switch (primaries) {
    case Primaries::bt601:
    case Primaries::bt709:
      return {1, 0, 0, 0, 1, 0, 0, 0, 1};
    case Primaries::p3:
      return {1.2249402F,  -0.2249402F, 0,  //
              -0.0420570F, 1.0420570F,  0,  //
              -0.0196376F, -0.0786360F, 1.0982736F};
    case Primaries::unknown:
    case Primaries::bt2020:
      break;
  }
  return {1.6604910F,  -0.5876411F, -0.0728499F,  //
          -0.1245505F, 1.1328999F,  -0.0083494F,  //
          -0.0181508F, -0.1005789F, 1.1187297F};
}

void tabulate(kernels::Curve& curve, const auto& function) {
  for (double step = 0; float& value : curve.at) {
    value = static_cast<float>(function(std::min(step++ / double{kernels::curve_steps}, 1.0)));
  }
}

SharedToneMap make_tone_map(const Colour& colour) {
  auto map = std::make_shared<kernels::ToneMap>();
  double peak_nits = colour.peak_nits;
  if (colour.transfer == Transfer::hlg) {
    peak_nits = hlg_peak_nits;
    tabulate(map->light, hlg_scene_light);
    tabulate(map->ootf, [](double root) {
      return hlg_peak_nits / white_nits * std::pow(root, 4 * (hlg_gamma - 1));
    });
    std::ranges::copy(std::array{0.2627F, 0.6780F, 0.0593F}, std::begin(map->luminance));
  } else {
    tabulate(map->light, [](double e) { return pq::nits(e) / white_nits; });
    tabulate(map->ootf, [](double /*root*/) { return 1; });
  }
  tabulate(map->roll_off,
           [&](double root) { return roll_off_gain(root * root * peak_nits, peak_nits); });
  tabulate(map->level, [](double root) { return srgb_level(root * root); });
  map->inverse_peak = static_cast<float>(white_nits / peak_nits);
  std::ranges::copy(gamut_from(colour.primaries), std::begin(map->gamut));
  return map;
}

}  // namespace

SharedToneMap tone_map_for(const Colour& colour) {
  if (!colour.is_tone_mapped()) {
    return nullptr;
  }
  thread_local Colour made_for;
  thread_local SharedToneMap map;
  if (!map || colour != made_for) {
    map = make_tone_map(colour);
    made_for = colour;
  }
  return map;
}

}  // namespace blitlens
