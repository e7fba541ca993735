#pragma once

#include <memory>

#include <QWidget>

#include "core/image/histogram.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::ui {

/// Draws the R, G and B histograms on top of each other. The axis has the source's values, and
/// nits for HDR. The tooltip gives the pixel counts for the bin under the mouse.
class HistogramChart : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramChart(QWidget* parent = nullptr);

  /// A null histogram clears the chart.
  void show_counts(std::shared_ptr<const Histogram> histogram, const WorkingFormat& format);
  const Histogram* counts() const { return histogram_.get(); }
  /// The labels at the left, middle and right of each line of the axis.
  QStringList axis_labels() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  /// The fraction of full scale at the centre of a bin.
  double centre_of(double bin) const;
  QString value_text_at(double bin) const;

  std::shared_ptr<const Histogram> histogram_;
  WorkingFormat format_;
};

}  // namespace blitlens::ui
