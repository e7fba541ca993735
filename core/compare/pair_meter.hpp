#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/compare/common_format.hpp"
#include "core/image/metrics.hpp"
#include "core/process/processor.hpp"

namespace blitlens {

/// Measures pairs of frames on one backend, where it also converts them to their CommonFormat. Only
/// the results leave the device. It must stay on the thread that made it, and its calls block.
class PairMeter : Immovable {
 public:
  PairMeter(const DeviceChoice& devices, const ColourOverride& colour, Cores cores)
      : processor_(devices), colour_(colour), cores_(cores) {}

  /// Has to be configured, with no filters, before the other calls.
  Processor& processor() { return processor_; }

  /// Valid until the next call of this function or of `measure`.
  const CommonFormat& common_format_of(const Frame& a, const Frame& b);
  /// The frames may be in any memory.
  Metrics measure(const Frame& a, const Frame& b);
  LumaThumbnail thumbnail(const Frame& frame);

 private:
  /// What `common_format` depends on.
  struct Traits {
    PictureFormat format;
    Orientation orientation;
    Ratio pixel_aspect;
    ColourCodes codes;
    std::string_view coded_format;

    bool operator==(const Traits&) const = default;
  };

  Frame in_common_format(Frame frame, std::size_t side);

  Processor processor_;
  ColourOverride colour_;
  Cores cores_;
  std::optional<std::array<Traits, 2>> traits_;  // of the pair that `common_` is for
  CommonFormat common_;
  std::array<Frame, 2> converted_;
};

}  // namespace blitlens
