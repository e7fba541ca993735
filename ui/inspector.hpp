#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/frame_facts.hpp"
#include "ui/player_link.hpp"

class QCheckBox;
class QFormLayout;
class QLabel;

namespace blitlens::ui {

class HistogramChart;

/// The probed pixel, the histogram, and the frame's description. While hidden it costs nothing.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  Inspector(PlayerLink& link, bool shows_histogram, QWidget* parent = nullptr);

  bool shows_histogram() const;
  /// It stays the probed one when the mouse has left, so that it can be watched from frame to
  /// frame.
  void probe(Point pixel);

 signals:
  void histogram_toggled();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void refresh();

  PlayerLink* link_;
  QFormLayout* pixel_;
  QCheckBox* histogram_switch_;
  HistogramChart* chart_;
  QLabel* change_;
  QFormLayout* frame_;
  QTimer timer_;
  std::optional<Point> probed_;
};

}  // namespace blitlens::ui
