#pragma once

#include <cmath>
#include <limits>

#include "core/compare/comparison.hpp"
#include "core/image/metrics.hpp"

namespace blitlens {

/// Averages the figures of many frames as FFmpeg's summary does. A NaN is left out.
class QualityMean {
 public:
  void add(const Quality& quality) {
    squared_error_.add(std::pow(10, -quality.psnr / 10));
    ssim_.add(quality.ssim);
  }
  Quality mean() const {
    return {psnr_of(squared_error_.mean()).value_or(std::numeric_limits<double>::infinity()),
            ssim_.mean()};
  }

 private:
  struct Sum {
    double total = 0;
    double count = 0;

    void add(double value) {
      if (!std::isnan(value)) {
        total += value;
        ++count;
      }
    }
    double mean() const {
      return count > 0 ? total / count : std::numeric_limits<double>::quiet_NaN();
    }
  };

  Sum squared_error_;
  Sum ssim_;
};

}  // namespace blitlens
