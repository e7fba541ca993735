#pragma once

#include <memory>

#include <QWidget>

#include "core/image/scopes.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::ui {

/// Draws a luma waveform or an RGB parade: the picture's columns run across, and their levels up.
/// The axis has the source's values.
class WaveformChart : public QWidget {
  Q_OBJECT

 public:
  explicit WaveformChart(QWidget* parent = nullptr);

  /// A null waveform clears the chart.
  void show_counts(std::shared_ptr<const Waveform> waveform, const WorkingFormat& format);
  const Waveform* counts() const { return waveform_.get(); }
  /// From the bottom up.
  QStringList axis_labels() const;
  /// The area of the traces.
  QRect plot() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  /// `height` is 0 at the bottom of the plot, and 1 at its top.
  double fraction_at(double height) const;
  QString value_text_at(double height) const;

  std::shared_ptr<const Waveform> waveform_;
  WorkingFormat format_;
};

}  // namespace blitlens::ui
