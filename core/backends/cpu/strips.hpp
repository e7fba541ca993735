#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

#include "core/image/geometry.hpp"

// Spreads OpenCV's single-threaded filters over all cores.
namespace blitlens::cpu {

/// The strip height that gives each core one strip. It suits filters that process the rows around
/// each strip again, for which fewer strips mean less repeated work.
inline int rows_per_core(const cv::Mat& source) {
  return divide_up(source.rows, cv::getNumThreads());
}

/// Runs `filter(source strip, target strip)` on all cores. A strip's temporaries stay in the cache.
/// OpenCV's filters read beyond a strip into the parent picture, so there are no seams.
void in_strips(const cv::Mat& source, const cv::Mat& target, const auto& filter,
               int strip_rows = 16) {
  cv::parallel_for_(cv::Range(0, divide_up(source.rows, strip_rows)), [&](const cv::Range& strips) {
    for (int strip = strips.start; strip < strips.end; ++strip) {
      const cv::Range rows(strip * strip_rows, std::min((strip + 1) * strip_rows, source.rows));
      cv::Mat output = target.rowRange(rows);
      filter(source.rowRange(rows), output);
    }
  });
}

/// Like `in_strips`, for OpenCV calls that treat a strip as the whole picture. `filter` receives
/// the strip with up to `halo` extra rows above and below, and returns a result for all of those
/// rows.
void in_padded_strips(const cv::Mat& source, const cv::Mat& target, int halo, const auto& filter) {
  const auto padded = [&](const cv::Mat& from, cv::Mat& to) {
    cv::Size whole;
    cv::Point corner;
    from.locateROI(whole, corner);
    const int above = std::min(halo, corner.y);
    const cv::Mat& result = filter(cv::Mat(from).adjustROI(halo, halo, 0, 0));
    result.rowRange(above, above + from.rows).copyTo(to);
  };
  in_strips(source, target, padded, rows_per_core(source));
}

}  // namespace blitlens::cpu
