#pragma once

#include <vector>

#include <QTimer>
#include <QWidget>

#include "ui/inspector/info_rows.hpp"
#include "ui/session/player_link.hpp"

class QCheckBox;
class QFormLayout;
class QLabel;
class QVBoxLayout;

namespace blitlens::ui {

class HistogramChart;
class VectorscopeChart;
class WaveformChart;

/// The Inspector panel: the probed pixel's values, the histogram, the scopes and the frame's
/// metadata. While it is hidden it probes only while the pointer is over the picture, for the
/// status bar.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  Inspector(PlayerLink& link, AnalysisSet analyses, QWidget* parent = nullptr);

  /// The analyses whose charts are switched on.
  AnalysisSet analyses() const;
  /// Selects the pixel to show. The pixel stays selected after the mouse leaves, so that it can be
  /// watched from frame to frame.
  void probe(Point pixel);
  /// Reports that the pointer has left the picture.
  void stop_hovering();

 signals:
  void analyses_changed();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct ChartSwitch {
    Analysis analysis;
    QString title;
    QCheckBox* box;
    QWidget* chart;
  };

  void add_chart(QVBoxLayout& column, Analysis analysis, const QString& title, const QString& tip,
                 QWidget* chart);
  void refresh();
  void request_probe();

  PlayerLink* link_;
  QFormLayout* pixel_;
  std::vector<ChartSwitch> switches_;
  HistogramChart* histogram_;
  QFormLayout* figures_;
  QLabel* change_;
  WaveformChart* waveform_;
  WaveformChart* parade_;
  VectorscopeChart* vectorscope_;
  QFormLayout* frame_;
  QTimer timer_;
  std::optional<Point> probed_;
  std::optional<Point> requested_;  // the pixel that the player was last told to read
  bool is_hovering_ = false;
};

}  // namespace blitlens::ui
