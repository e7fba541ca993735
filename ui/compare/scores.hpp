#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <QString>

#include "core/compare/comparison.hpp"

namespace blitlens::ui {

enum class Metric : std::uint8_t { psnr, ssim };

double score_of(const Quality& quality, Metric metric);
/// Such as "38.10" or "0.9761". An infinite PSNR is "∞", and a missing SSIM is "–".
QString score_number(double score, Metric metric);
/// Such as "PSNR 38.10 dB" or "SSIM 0.9761".
QString score_text(double score, Metric metric);

/// A frame of A and its score. The worse frame sorts first, or else the earlier one.
struct ScoredFrame {
  double score = 0;
  FrameNumber number = 0;

  auto operator<=>(const ScoredFrame&) const = default;
};

/// Looks up and ranks the pairs that a comparison has measured so far.
class Scores {
 public:
  /// Takes in the pairs that were appended since the last call. They must stay in place until the
  /// next call to this or to `clear`.
  void extend(std::span<const FrameQuality> frames);
  void clear();

  /// In the order in which they were measured.
  std::span<const FrameQuality> frames() const { return frames_; }
  /// Changes with each `clear`.
  int generation() const { return generation_; }
  /// Null unless this frame of A has been measured.
  const FrameQuality* find(FrameNumber number) const;

  // The ranking leaves out identical frames. Only `worst` takes constant time.
  std::optional<ScoredFrame> worst(Metric metric) const;
  /// The frame that follows `from` in the ranking (1) or precedes it (-1).
  std::optional<ScoredFrame> beside(const ScoredFrame& from, int direction, Metric metric) const;
  /// 1 for the worst frame.
  std::int64_t rank_of(const ScoredFrame& frame, Metric metric) const;

 private:
  std::span<const FrameQuality> frames_;
  std::vector<std::int32_t> places_;  // in `frames_`, by A's number; -1 if not measured
  std::array<std::optional<ScoredFrame>, 2> worst_;  // by Metric
  int generation_ = 0;
};

}  // namespace blitlens::ui
