#pragma once

#include <memory>

#include <QWidget>

#include "core/image/histogram.hpp"

namespace blitlens::ui {

/// R, G and B over each other. Its tooltip gives the counts at a level.
class HistogramChart : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramChart(QWidget* parent = nullptr);

  /// Null for none.
  void show_counts(std::shared_ptr<const Histogram> histogram);
  const Histogram* counts() const { return histogram_.get(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const Histogram> histogram_;
};

}  // namespace blitlens::ui
