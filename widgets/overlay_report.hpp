#pragma once

#include <array>
#include <optional>
#include <vector>

#include <QColor>
#include <QString>

#include "core/diagnose/doctor.hpp"
#include "core/pipeline/playback.hpp"
#include "core/timing/journey.hpp"

namespace blitlens::ui {

/// All that the overlay says.
struct OverlayReport {
  /// Stage, memory, CPU median and p95, GPU median and p95, bytes, GB/s.
  static constexpr std::size_t columns = 8;

  struct Row {
    std::array<QString, columns> cells;
    QColor colour;
  };
  /// A host transfer against its link.
  struct Gauge {
    QString name;
    LinkUse use;
    QString text;
  };

  QString strategy;
  QString route;
  QString rate;
  QString source;
  QString decoder;
  std::vector<Stop> journey;
  std::vector<Row> rows;
  std::vector<Gauge> gauges;
  QString frame_time;
  QString host_bytes;
  bool crosses_host = false;
  std::vector<FrameTime> history;
  QString verdict;
};

/// What the window's own drawing has measured.
struct Showing {
  Summary draws;
  std::optional<double> frames_per_second;
  double skipped_share = 0;
};

/// Empty if there is no frame yet. Figures of a configuration other than the frame's are left out.
OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const Showing& showing, const Diagnosis& machine);

}  // namespace blitlens::ui
