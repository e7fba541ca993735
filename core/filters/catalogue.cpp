#include "core/filters/catalogue.hpp"

namespace blitlens {

std::span<const FilterKind> filter_catalogue() {
  using Arguments = std::span<const double>;
  static const std::vector<FilterKind> catalogue{
      {ops::Gaussian::name,
       "Gaussian blur",
       {{"size", Values::odd, 15, 3, ops::Gaussian::max_size},
        {"sigma", Values::real, 0, 0, 32, "auto"}},
       [](Arguments a) -> Operation { return ops::Gaussian::make(static_cast<int>(a[0]), a[1]); }},
      {ops::Sobel::name,
       "Gradient magnitude of each colour channel",
       {{"gain", Values::real, 1, 0, 8}},
       [](Arguments a) -> Operation { return ops::Sobel{static_cast<float>(a[0])}; }},
      {ops::Grayscale::name,
       "Luma with BT.601 weights",
       {},
       [](Arguments) -> Operation { return ops::Grayscale{}; }},
      {ops::Invert::name,
       "Negative of each colour channel",
       {},
       [](Arguments) -> Operation { return ops::Invert{}; }},
  };
  return catalogue;
}

}  // namespace blitlens
