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

/// The text and data that the strip, the full overlay and the Timings panel display.
struct OverlayReport {
  /// The table's columns: stage, memory, CPU median and p95, GPU median and p95, bytes, and GB/s.
  static constexpr std::size_t columns = 8;

  struct Row {
    std::array<QString, columns> cells;
    QColor colour;
  };
  /// Compares a host transfer's bandwidth with that of the link that it crosses.
  struct Gauge {
    QString name;
    LinkUse use;
    QString text;
  };

  QString strategy;
  QString transfer_summary;
  QString rate;            ///< such as "60.0 fps" or "paused"
  QString dropped;         ///< such as "2 dropped"; empty if no frame was
  Duration start_delay{};  ///< see PlaybackStatus
  QString source;
  QString decoder;
  QString origin = "Decoded frame";
  std::vector<TransferNode> transfer_graph;
  std::vector<Row> rows;
  std::vector<Gauge> gauges;
  bool is_paced = false;  ///< the frames come with pauses between them
  std::optional<TimeDistribution> frame_time;
  std::optional<TimeDistribution> queued;  ///< only if most frames wait behind the previous one
  std::optional<Duration> race_time;       ///< the race's median for the same strategy and filters
  QString host_bytes;
  bool crosses_host = false;
  std::vector<FrameTime> history;
  QString conclusion;

  /// The figures of a source that sets its own pace.
  struct Live {
    std::optional<Duration> latency;  ///< from a frame's arrival until it was drawn
    Duration jitter{};
  };
  std::optional<Live> live;

  struct Total {
    QString label;
    QString figure;
    QColor colour;
  };
  /// The lines between the table and the graph: the host's bytes, the frame time, and what sets
  /// that apart from the race's figure. A real-time source adds its own.
  std::vector<Total> totals() const;
};

/// Statistics of the widget's own drawing, as opposed to the pipeline's.
struct DrawStatistics {
  Summary draws;
  std::optional<double> frames_per_second;
  double skipped_fraction = 0;
};

/// The frame's size and format. The colour conversions and the working format follow, unless they
/// are those of ordinary 8-bit video.
QString source_text(const FrameMetadata& frame);

/// Fills in the report's stage rows, transfer summary, transfer graph, totals and history.
/// Statistics from other generations appear only in the history.
void add_statistics(OverlayReport& report, Generation generation, const Summary& pipeline,
                    const Summary& draws, TransferKind transfer_kind);

/// Builds the report for the viewer's player. The report is empty if there is no frame yet.
OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const DrawStatistics& drawing, const Diagnosis& machine);

}  // namespace blitlens::ui
