#pragma once

#include <memory>

#include <QWidget>

#include "core/image/scopes.hpp"

namespace blitlens::ui {

/// Draws each pixel's chroma, with Cb across and Cr up. The graticule has a box for each 75% colour
/// bar, a corner of its hexagon for each 100% bar, and the line of skin tones.
class VectorscopeChart : public QWidget {
  Q_OBJECT

 public:
  explicit VectorscopeChart(QWidget* parent = nullptr);

  /// A null vectorscope clears the chart.
  void show_counts(std::shared_ptr<const Vectorscope> vectorscope);
  const Vectorscope* counts() const { return vectorscope_.get(); }
  /// Where the chart shows this colour.
  QPointF position_of(const QColor& colour) const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Matrix matrix() const { return vectorscope_ ? vectorscope_->matrix : Matrix::bt709; }
  /// Cb and Cr run from -0.5 to 0.5.
  QPointF position_of(double cb, double cr) const;
  void draw_graticule(QPainter& painter) const;

  std::shared_ptr<const Vectorscope> vectorscope_;
};

}  // namespace blitlens::ui
