#pragma once

#include <array>
#include <optional>
#include <vector>

#include <QColor>
#include <QString>

#include "core/pipeline/playback.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens::ui {

/// All that the overlay says, as text.
struct OverlayReport {
  /// Stage, memory, CPU median and p95, GPU median and p95, bytes, GB/s.
  static constexpr std::size_t columns = 8;

  struct Row {
    std::array<QString, columns> cells;
    QColor colour;
  };

  QString strategy;
  QString route;
  QString rate;
  QString source;
  QString decoder;
  std::vector<Row> rows;
  QString frame_time;
  QString host_bytes;
  bool crosses_host = false;
  std::vector<FrameTime> history;
  Duration frame_p95{};  ///< sets the graph's scale
};

/// Empty if there is no frame yet. Figures of a configuration other than the frame's are left out.
OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const Summary& draws, std::optional<double> frames_per_second);

}  // namespace blitlens::ui
