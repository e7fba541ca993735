#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/filters/float_call.hpp"
#include "core/image/analysis.hpp"

namespace blitlens {

/// The pictures that an analysis reads. The second of a pair is its kernels' `other`.
enum class AnalysisInputs : std::uint8_t {
  frame,  ///< the frame's own planes
  frame_and_reference,
  filtered,  ///< the working image after the last pass
  /// Also the image before the first filter. This kind of kernel copies the filtered image to the
  /// target as it goes, so there is only one: the histogram's.
  filtered_and_unfiltered,
};

/// What an analysis is told about one frame.
struct AnalysedFrame {
  PictureFormat source;  ///< the frame's own
  PictureFormat first;   ///< of its AnalysisInputs
  PictureFormat second;
  Orientation orientation;
  ValueRange range;  ///< Work::analysed_range
};

/// The kernels of one analysis of one frame, and how to read what they leave.
struct AnalysisPlan {
  struct Launch {
    FloatCall call;
    int first_plane = 0;   ///< the kernel's `source`
    int second_plane = 0;  ///< the kernel's `other`
  };

  std::vector<Launch> launches;
  std::size_t words = 0;  ///< of the buffer that all of the launches add to
  std::function<void(std::span<const std::uint32_t> words, AnalysisResults& results)> read;
};

/// A row of the table of analyses.
struct AnalysisInfo {
  Analysis analysis;
  std::string_view name;  ///< of its stage in the timings
  AnalysisInputs inputs;
  /// Throws if the analysis cannot take such pictures.
  AnalysisPlan (*plan)(const AnalysedFrame& frame);
};

std::span<const AnalysisInfo> analysis_table();

/// Whether any of the analyses has such inputs.
bool any_reads(AnalysisSet analyses, AnalysisInputs inputs);
bool any_reads_frame(AnalysisSet analyses);
bool any_reads_filtered(AnalysisSet analyses);

}  // namespace blitlens
