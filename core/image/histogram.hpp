#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace blitlens {

/// The RGB histograms of a filtered picture, and a histogram of its difference from the unfiltered
/// picture. GPU kernels write this struct as one flat array.
struct Histogram {
  using Counts = std::array<std::uint32_t, 256>;

  std::array<Counts, 3> rgb{};
  Counts change{};  ///< counts of |filtered - unfiltered|, over all R, G and B samples

  /// The PSNR against the unfiltered picture over R, G and B, in dB. Empty if the two are
  /// identical.
  std::optional<double> psnr() const;
  int largest_change() const;

  Histogram& operator+=(const Histogram& other);
  bool operator==(const Histogram&) const = default;
};

}  // namespace blitlens
