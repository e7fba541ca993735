#pragma once

#include <QStringList>

#include "core/compare/comparison.hpp"

// Puts a comparison's result into the words that the window shows.
namespace blitlens::ui {

/// Such as "Measuring 45%" or "300 frames measured".
QString progress_text(const ComparisonResult& result);

/// Sentences on what was converted, how frames are paired, which have no partner, and what went
/// wrong.
QStringList remarks_on(const ComparisonResult& result);

struct FigureColumns {
  bool has_planes = true;  ///< one for each plane, besides the average
  bool has_overall = true;
};

/// A table of PSNR and SSIM for a fixed-width font. `frame` is null if it has not been measured.
QString figure_table(const ComparisonResult& result, const FrameQuality* frame,
                     FigureColumns columns);

/// A pair's scores, and both frames' types and sizes, in three lines.
QString pair_text(const FrameQuality& frame);

}  // namespace blitlens::ui
