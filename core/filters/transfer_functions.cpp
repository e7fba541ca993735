#include "core/filters/transfer_functions.hpp"

#include <algorithm>
#include <cmath>

#include "core/filters/gamut.hpp"

namespace blitlens {
namespace {

namespace pq {

constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 3424.0 / 4096;
constexpr double c2 = 2413.0 / 128;
constexpr double c3 = 2392.0 / 128;

}  // namespace pq

}  // namespace

double pq_nits(double signal) {
  const double root = std::pow(std::clamp(signal, 0.0, 1.0), 1 / pq::m2);
  return 10000 * std::pow(std::max(root - pq::c1, 0.0) / (pq::c2 - (pq::c3 * root)), 1 / pq::m1);
}

double pq_signal(double nits) {
  const double power = std::pow(nits / 10000, pq::m1);
  return std::pow((pq::c1 + (pq::c2 * power)) / (1 + (pq::c3 * power)), pq::m2);
}

double hlg_scene_light(double signal) {
  constexpr double a = 0.17883277;
  constexpr double b = 0.28466892;
  constexpr double c = 0.55991073;
  signal = std::clamp(signal, 0.0, 1.0);
  return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - c) / a) + b) / 12;
}

double srgb_light(double signal) {
  return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

double srgb_signal(double light) {
  return light <= 0.0031308 ? 12.92 * light : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
}

std::optional<double> luminance_nits(const std::array<double, 3>& signal, const Colour& colour) {
  if (!colour.is_tone_mapped()) {
    return std::nullopt;
  }
  const auto in_light = [&](const auto& curve) {
    return cv::Vec3d(curve(signal[0]), curve(signal[1]), curve(signal[2]));
  };
  cv::Vec3d nits = in_light(pq_nits);
  if (colour.transfer == Transfer::hlg) {
    const cv::Vec3d scene = in_light(hlg_scene_light);
    nits = scene * hlg_peak_nits *
           std::pow(scene.dot(cv::Vec3d(bt2020_luminance.data())), hlg_gamma - 1);
  }
  return (to_xyz(shown_primaries(colour)) * nits)[1];
}

}  // namespace blitlens
