#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace blitlens {

/// How often each level occurs in a filtered picture, and how far the filters have moved it. The
/// kernels write this as one array.
struct Histogram {
  using Counts = std::array<std::uint32_t, 256>;

  std::array<Counts, 3> rgb{};
  Counts change{};  ///< of every R, G and B: how many levels it is from the unfiltered picture's

  /// Over R, G and B, in dB. Empty if nothing has changed.
  std::optional<double> psnr() const;
  int largest_change() const;

  Histogram& operator+=(const Histogram& other);
  bool operator==(const Histogram&) const = default;
};

}  // namespace blitlens
