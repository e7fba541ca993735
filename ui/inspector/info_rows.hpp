#pragma once

#include <QList>
#include <QString>

#include "core/image/histogram.hpp"
#include "core/playback/playback.hpp"

// Formats the label and value rows that the inspector shows.

namespace blitlens::ui {

struct InfoRow {
  QString label;
  QString value;

  bool operator==(const InfoRow&) const = default;
};

QList<InfoRow> pixel_rows(const std::optional<PixelReading>& reading, bool is_paired);
/// The filtered frame's minimum, maximum and mean.
QList<InfoRow> figure_rows(const Histogram& histogram, const FrameMetadata& frame);
/// Describes the frame on screen, and its file's audio streams. Returns no rows if there is no
/// frame.
QList<InfoRow> frame_rows(const PlaybackStatus& status);

}  // namespace blitlens::ui
