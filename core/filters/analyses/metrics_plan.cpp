// PSNR and SSIM: one kernel for each component, which reads both pictures in their own layouts.
#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>

#include "core/base/error.hpp"
#include "core/filters/analyses/plans.hpp"
#include "core/image/metrics.hpp"

namespace blitlens {
namespace {

constexpr std::size_t words_in_slot = 2 * std::size_t{kernels::sum_words};

struct ComponentPlace {
  int plane = 0;
  int channel = 0;
};

/// Components are numbered as in Metrics::components, and alpha is always 3.
ComponentPlace place_of_component(const PixelFormat& pixel, int component) {
  const bool is_alpha = component == alpha_plane;
  if (pixel.is_packed()) {
    return {0, pixel.is_blue_first() && !is_alpha ? 2 - component : component};
  }
  if (pixel.layout == Layout::semi_planar && component > 0) {
    return {1, component - 1};
  }
  return {pixel.layout == Layout::gbr && !is_alpha ? (component + 2) % 3 : component, 0};
}

/// The factor that takes a stored integer to a code of `depth` bits, once it is rounded down.
float gain_to_depth(const PictureFormat& format, int component, int depth) {
  const PixelFormat& pixel = format.pixel;
  const int added = depth - pixel.depth;
  const bool fills_range =
      pixel.is_packed() || component == alpha_plane ||
      (format.colour.range == Range::full && (pixel.is_rgb() || component == 0));
  const float repeated = fills_range && added > 0 ? std::ldexp(1.0F, added - pixel.depth) : 0;
  return std::ldexp(std::ldexp(1.0F, added) + repeated, -pixel.shift);
}

AnalysisPlan::Launch launch_for_component(const AnalysedFrame& frame, int component,
                                          std::size_t first_word) {
  const PictureFormat& one = frame.first;
  const PictureFormat& other = frame.second;
  const auto image_of = [](const PictureFormat& format, int plane) {
    return format.pixel.is_packed() ? FloatImage::of(format.pixel, format.size)
                                    : FloatImage::of_plane(format, plane);
  };
  const ComponentPlace in_one = place_of_component(one.pixel, component);
  const ComponentPlace in_other = place_of_component(other.pixel, component);
  const FloatImage image = image_of(one, in_one.plane);
  const Size items{divide_up(image.size.width, kernels::ssim_block),
                   divide_up(image.size.height, kernels::ssim_block * kernels::compared_blocks)};
  FloatCall call = float_call::analyse(kernels::comparing_kernel, image, items);
  call.arguments.other = image_of(other, in_other.plane).storage;

  constexpr int fewest_slots = 32;         // so that atomic additions seldom wait for each other
  constexpr int most_additions = 1 << 16;  // that one sum can take
  const int depth = std::max(one.pixel.depth, other.pixel.depth);
  call.arguments.comparing = {
      .source = {in_one.channel, gain_to_depth(one, component, depth)},
      .other = {in_other.channel, gain_to_depth(other, component, depth)},
      .peak = one.pixel.is_float ? 1 : std::ldexp(1.0F, depth) - 1,
      .first_word = static_cast<int>(first_word),
      .slot_count = std::max(fewest_slots, divide_up(items.width * items.height, most_additions))};
  return {call, in_one.plane, in_other.plane};
}

/// The total of one of the two sums that kernels/float/metrics.h keeps in each slot.
double total_of_slots(std::span<const std::uint32_t> words, const kernels::Comparing& comparing,
                      std::size_t which) {
  double total = 0;
  for (int word = 0; word < kernels::sum_words; ++word) {
    const std::size_t first = comparing.first_word + (which * kernels::sum_words) + word;
    double units = 0;
    for (int slot = 0; slot < comparing.slot_count; ++slot) {
      units += words[first + (slot * words_in_slot)];
    }
    total += std::ldexp(units, (16 * word) - 149);
  }
  return total;
}

Metrics::Component component_in(std::span<const std::uint32_t> words,
                                const kernels::FloatArguments& given, char name) {
  const std::size_t samples = Size{given.width, given.height}.area();
  const double peak = given.comparing.peak;
  Metrics::Component component{
      name, samples,
      total_of_slots(words, given.comparing, 0) / (peak * peak * static_cast<double>(samples))};
  const Size windows{(given.width / kernels::ssim_block) - 1,
                     (given.height / kernels::ssim_block) - 1};
  if (name != 'a' && windows.width > 0 && windows.height > 0) {
    component.ssim =
        1 - (total_of_slots(words, given.comparing, 1) / static_cast<double>(windows.area()));
  }
  return component;
}

}  // namespace

AnalysisPlan plan_metrics(const AnalysedFrame& frame) {
  const PictureFormat& one = frame.first;
  const PictureFormat& other = frame.second;
  if (!has_same_samples(one, other)) {
    throw Error("{}x{} {} cannot be compared sample by sample with {}x{} {}", one.size.width,
                one.size.height, describe(one.pixel), other.size.width, other.size.height,
                describe(other.pixel));
  }
  const bool is_grey = one.pixel.layout == Layout::grey || other.pixel.layout == Layout::grey;
  const bool has_alpha = one.pixel.has_alpha() && other.pixel.has_alpha();
  const std::string_view all_names = one.pixel.is_rgb() ? "rgba" : "yuva";
  const std::string_view names = all_names.substr(0, is_grey ? 1 : 3 + (has_alpha ? 1 : 0));

  AnalysisPlan plan;
  for (int component = 0; component < std::ssize(names); ++component) {
    plan.launches.push_back(launch_for_component(frame, component, plan.words));
    plan.words += plan.launches.back().call.arguments.comparing.slot_count * words_in_slot;
  }
  plan.read = [names, launches = plan.launches](std::span<const std::uint32_t> words,
                                                AnalysisResults& results) {
    Metrics metrics;
    for (std::size_t index = 0; index < names.size(); ++index) {
      metrics.components.push_back(
          component_in(words, launches[index].call.arguments, names[index]));
    }
    results.metrics = std::make_shared<Metrics>(std::move(metrics));
  };
  return plan;
}

}  // namespace blitlens
