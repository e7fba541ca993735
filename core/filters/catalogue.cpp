#include "core/filters/catalogue.hpp"

#include <array>

namespace blitlens {
namespace {

using Arguments = std::span<const double>;

constexpr auto threshold_types =
    std::to_array<std::string_view>({"binary", "binary_inv", "trunc", "tozero", "tozero_inv"});

int whole(double value) {
  return static_cast<int>(value);
}

/// Prepares the filter of kernels/stencils.h that has this kernels::Stencil number.
template <int Number>
Operation as_stencil(Arguments values) {
  return ops::StencilKernel::make(Number, values);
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
       "Box blur: the mean of a square window",
       {{"size", Values::odd, 5, 3, ops::Box::max_size}},
       [](Arguments a) -> Operation { return ops::Box::make(whole(a[0])); }},
      {"median",
       "Median of a square window, which removes speckle noise",
       {{"size", Values::odd, 3, 3, 5}},
       [](Arguments a) -> Operation { return ops::Median{whole(a[0])}; }},
      {"bilateral",
       "Edge-preserving blur",
       {{"size", Values::odd, 9, 3, ops::Bilateral::max_size},
        {"sigma_color", Values::real, 50, 1, 255},
        {"sigma_space", Values::real, 3, 0.1, 100}},
       [](Arguments a) -> Operation { return ops::Bilateral{whole(a[0]), a[1], a[2]}; }},
      {"pixelate",
       "Fills square blocks with their mean, which hides detail",
       {{"size", Values::whole, 16, 2, ops::Pixelate::max_size}},
       [](Arguments a) -> Operation { return ops::Pixelate{whole(a[0])}; }},
      {"sharpen",
       "Sharpens edges",
       {{"amount", Values::real, 1, 0, 4}},
       [](Arguments a) -> Operation { return ops::Sharpen{static_cast<float>(a[0])}; }},
      {"sobel",
       "Gradient magnitude of each colour channel",
       {{"gain", Values::real, 1, 0, 8}},
       [](Arguments a) -> Operation { return ops::Sobel{static_cast<float>(a[0])}; }},
      {"laplacian",
       "Second derivative of each colour channel, which shows what is in focus",
       {{"gain", Values::real, 1, 0, 32}},
       as_stencil<kernels::laplacian_stencil>},
      {"dilate",
       "Maximum of a square window",
       {{"size", Values::odd, 3, 3, ops::Morphology::max_size}},
       [](Arguments a) -> Operation { return ops::Morphology{whole(a[0]), false}; }},
      {"erode",
       "Minimum of a square window",
       {{"size", Values::odd, 3, 3, ops::Morphology::max_size}},
       [](Arguments a) -> Operation { return ops::Morphology{whole(a[0]), true}; }},
      {"levels",
       "Brightness, contrast, gamma and saturation",
       {{"brightness", Values::real, 0, -255, 255},
        {"contrast", Values::real, 1, 0, 4},
        {"gamma", Values::real, 1, 0.1, 5},
        {"saturation", Values::real, 1, 0, 4}},
       [](Arguments a) -> Operation { return ops::PointOp::levels({a[0], a[1], a[2], a[3]}); }},
      {"threshold",
       "Applies a threshold to each colour channel",
       {{"level", Values::real, 127, 0, 255},
        {"maximum", Values::real, 255, 0, 255},
        {"type", Values::whole, 0, 0, threshold_types.size() - 1, "", threshold_types}},
       [](Arguments a) -> Operation {
         return ops::PointOp::threshold(a[0], a[1], static_cast<ops::Threshold>(whole(a[2])));
       }},
      {"grayscale",
       "Luma with BT.601 weights",
       {},
       [](Arguments) -> Operation { return ops::PointOp::grayscale(); }},
      {"invert",
       "Negative of each colour channel",
       {},
       [](Arguments) -> Operation { return ops::PointOp::invert(); }},
      {"difference",
       "Absolute difference from the previous frame",
       {{"gain", Values::real, 1, 0, 32}},
       [](Arguments a) -> Operation { return ops::PointOp::difference(a[0]); },
       true},
  };
  return catalogue;
}

}  // namespace blitlens
