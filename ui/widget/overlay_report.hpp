#pragma once

#include <array>
#include <optional>
#include <vector>

#include <QColor>
#include <QString>

#include "core/doctor/doctor.hpp"
#include "core/playback/playback.hpp"
#include "core/timing/transfer_graph.hpp"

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
  QString transfer_summary;
  QString rate;
  QString source;
  QString decoder;
  QString origin = "Decoded frame";
  std::vector<TransferNode> transfer_graph;
  std::vector<Row> rows;
  std::vector<Gauge> gauges;
  QString frame_time;
  QString host_bytes;
  bool crosses_host = false;
  std::vector<FrameTime> history;
  QString verdict;
};

/// What the window's own drawing has measured.
struct DrawStatistics {
  Summary draws;
  std::optional<double> frames_per_second;
  double skipped_share = 0;
};

/// The stages, route, journey, totals and history. Figures of another configuration are left out.
void add_statistics(OverlayReport& report, Generation generation, const Summary& pipeline,
                    const Summary& draws, TransferKind transfer_kind);

/// Empty if there is no frame yet.
OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const DrawStatistics& showing, const Diagnosis& machine);

}  // namespace blitlens::ui
