#pragma once

#include <QList>
#include <QString>

#include "core/pipeline/playback.hpp"

// The inspector's words.

namespace blitlens::ui {

struct FactRow {
  QString label;
  QString value;

  bool operator==(const FactRow&) const = default;
};

QList<FactRow> pixel_facts(const std::optional<PixelReading>& reading);
/// Empty without a frame.
QList<FactRow> frame_facts(const PlaybackStatus& status);

}  // namespace blitlens::ui
