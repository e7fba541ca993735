#include "core/filters/catalogue.hpp"

#include <array>

#include "listed/formula_numbers.hpp"

namespace blitlens {
namespace {

using Arguments = std::span<const double>;

constexpr auto threshold_types =
    std::to_array<std::string_view>({"binary", "binary_inv", "trunc", "tozero", "tozero_inv"});

int whole(double value) {
  return static_cast<int>(value);
}

/// The build has a number formulas::NAME for each filters/formulas/NAME.h.
template <int Number>
Operation by_formula(Arguments values) {
  return ops::Formula::make(Number, values);
}

}  // namespace

std::span<const FilterKind> filter_catalogue() {
  static const std::vector<FilterKind> catalogue{
      {"gaussian",
       "Gaussian blur",
       {{"size", Values::odd, 15, 3, ops::Gaussian::max_size},
        {"sigma", Values::real, 0, 0, 32, "auto"}},
       [](Arguments a) -> Operation { return ops::Gaussian::make(whole(a[0]), a[1]); }},
      {"box",
       "Mean of a square",
       {{"size", Values::odd, 5, 3, ops::Box::max_size}},
       [](Arguments a) -> Operation { return ops::Box{whole(a[0])}; }},
      {"median",
       "Median of a square, which removes specks",
       {{"size", Values::odd, 3, 3, 5}},
       [](Arguments a) -> Operation { return ops::Median{whole(a[0])}; }},
      {"bilateral",
       "Blur that keeps edges",
       {{"size", Values::odd, 9, 3, ops::Bilateral::max_size},
        {"sigma_color", Values::real, 50, 1, 255},
        {"sigma_space", Values::real, 3, 0.1, 100}},
       [](Arguments a) -> Operation { return ops::Bilateral{whole(a[0]), a[1], a[2]}; }},
      {"sharpen",
       "Adds each pixel's lead over its four neighbours",
       {{"amount", Values::real, 1, 0, 4}},
       [](Arguments a) -> Operation { return ops::Sharpen{static_cast<float>(a[0])}; }},
      {"sobel",
       "Gradient magnitude of each colour channel",
       {{"gain", Values::real, 1, 0, 8}},
       [](Arguments a) -> Operation { return ops::Sobel{static_cast<float>(a[0])}; }},
      {"laplacian",
       "Second derivative of each colour channel, which shows what is in focus",
       {{"gain", Values::real, 1, 0, 32}},
       by_formula<formulas::laplacian>},
      {"dilate",
       "Maximum of a square",
       {{"size", Values::odd, 3, 3, ops::Morphology::max_size}},
       [](Arguments a) -> Operation { return ops::Morphology{whole(a[0]), false}; }},
      {"erode",
       "Minimum of a square",
       {{"size", Values::odd, 3, 3, ops::Morphology::max_size}},
       [](Arguments a) -> Operation { return ops::Morphology{whole(a[0]), true}; }},
      {"levels",
       "Brightness, contrast, gamma and saturation",
       {{"brightness", Values::real, 0, -255, 255},
        {"contrast", Values::real, 1, 0, 4},
        {"gamma", Values::real, 1, 0.1, 5},
        {"saturation", Values::real, 1, 0, 4}},
       [](Arguments a) -> Operation { return ops::Recolour::levels({a[0], a[1], a[2], a[3]}); }},
      {"threshold",
       "Tests each colour channel against a level",
       {{"level", Values::whole, 127, 0, 255},
        {"maximum", Values::whole, 255, 0, 255},
        {"type", Values::whole, 0, 0, threshold_types.size() - 1, "", threshold_types}},
       [](Arguments a) -> Operation {
         return ops::Recolour::threshold(whole(a[0]), whole(a[1]),
                                         static_cast<ops::Threshold>(whole(a[2])));
       }},
      {"grayscale",
       "Luma with BT.601 weights",
       {},
       [](Arguments) -> Operation { return ops::Recolour::grayscale(); }},
      {"invert",
       "Negative of each colour channel",
       {},
       [](Arguments) -> Operation { return ops::Recolour::invert(); }},
      {"difference",
       "What has changed since the frame before",
       {{"gain", Values::real, 1, 0, 32}},
       [](Arguments a) -> Operation { return ops::Recolour::difference(a[0]); },
       true},
  };
  return catalogue;
}

}  // namespace blitlens
