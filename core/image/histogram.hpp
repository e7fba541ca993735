#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "blitlens/display.hpp"

namespace blitlens {

/// The RGB histograms of a filtered picture, and how much it differs from the unfiltered picture.
/// All values are fractions of full scale. A grey picture has three equal channels.
struct Histogram {
  using Counts = std::array<std::uint32_t, 256>;

  /// Covers a channel's finite values.
  struct Channel {
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -std::numeric_limits<double>::infinity();
    double sum = 0;
    double finite_count = 0;

    double mean() const { return sum / finite_count; }
    bool operator==(const Channel&) const = default;
  };
  struct Figures {
    std::array<Channel, 3> channels;
    // Of |filtered - unfiltered|, over the R, G and B samples where that is finite.
    double squared_change = 0;
    double changed_count = 0;
    double largest_change = 0;

    bool operator==(const Figures&) const = default;
  };

  std::array<Counts, 3> rgb{};
  Counts change{};  ///< RGBA8 only: counts of |filtered - unfiltered|, over R, G and B
  /// The values at the centres of the first and last bins, which also count the values beyond.
  ValueRange range;
  /// Empty for RGBA8, whose counts are exact. Read it through `all_figures`.
  std::optional<Figures> figures;

  /// The value at the centre of a bin.
  double centre_of(double bin) const { return range.low + ((range.high - range.low) * bin / 255); }
  Figures all_figures() const;
  /// The PSNR against the unfiltered picture over R, G and B, in dB. Empty if the two are
  /// identical.
  std::optional<double> psnr() const;

  bool operator==(const Histogram&) const = default;
};

}  // namespace blitlens
