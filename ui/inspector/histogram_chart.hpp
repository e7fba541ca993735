#pragma once

#include <memory>

#include <QWidget>

#include "core/image/histogram.hpp"

namespace blitlens::ui {

/// Draws the R, G and B histograms on top of each other. The tooltip gives the pixel counts for the
/// level under the mouse.
class HistogramChart : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramChart(QWidget* parent = nullptr);

  /// A null histogram clears the chart.
  void show_counts(std::shared_ptr<const Histogram> histogram);
  const Histogram* counts() const { return histogram_.get(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const Histogram> histogram_;
};

}  // namespace blitlens::ui
