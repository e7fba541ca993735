#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>

namespace blitlens {

/// A reduction of a picture to a small result, on the backend that holds the picture. Each has a
/// row in the table in filters/analyses/analysis_table.cpp.
enum class Analysis : std::uint8_t {
  // Of the filtered picture.
  histogram,
  waveform,
  parade,
  vectorscope,
  // Of the frame's own samples, before the conversion.
  metrics,  ///< against Frame::reference
  thumbnail,
};

class AnalysisSet {
 public:
  constexpr AnalysisSet() = default;
  constexpr AnalysisSet(std::initializer_list<Analysis> analyses) {
    for (const Analysis analysis : analyses) {
      set(analysis);
    }
  }

  constexpr void set(Analysis analysis, bool is_on = true) {
    bits_ = is_on ? bits_ | bit_of(analysis) : bits_ & ~bit_of(analysis);
  }
  constexpr bool has(Analysis analysis) const { return (bits_ & bit_of(analysis)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  bool operator==(const AnalysisSet&) const = default;

 private:
  static constexpr unsigned bit_of(Analysis analysis) {
    return 1U << static_cast<unsigned>(analysis);
  }

  unsigned bits_ = 0;
};

struct Histogram;      // histogram.hpp
struct Waveform;       // scopes.hpp
struct Vectorscope;    // scopes.hpp
struct Metrics;        // metrics.hpp
struct LumaThumbnail;  // metrics.hpp

/// One frame's results. Those of the analyses that did not run are null.
struct AnalysisResults {
  std::shared_ptr<const Histogram> histogram;
  std::shared_ptr<const Waveform> waveform;
  std::shared_ptr<const Waveform> parade;
  std::shared_ptr<const Vectorscope> vectorscope;
  std::shared_ptr<const Metrics> metrics;
  std::shared_ptr<const LumaThumbnail> thumbnail;

  bool operator==(const AnalysisResults&) const = default;
};

}  // namespace blitlens
