#pragma once

#include <optional>
#include <vector>

#include <QImage>
#include <QWidget>

#include "blitlens/display.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::ui {

/// The legend at the top right of the picture: which colour each value is shown in, and how NaN and
/// infinity are marked. It is hidden while an integer picture is shown as it is.
class ColourScale : public QWidget {
  Q_OBJECT

 public:
  struct Subject {
    WorkingFormat format;
    DisplaySettings display;
    bool is_fitted = false;
    bool holds_integers = false;  ///< although its format is one of floats

    bool operator==(const Subject&) const = default;
  };

  explicit ColourScale(QWidget* parent);

  /// Updates the legend and its position. With no subject it is hidden.
  void describe(const std::optional<Subject>& subject);
  /// All of the legend's text: the headings, the ticks and the swatches.
  QStringList lines() const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Tick {
    double position = 0;  ///< from 0 at the bar's bottom to 1 at its top
    QString text;
  };
  struct Swatch {
    QColor colour;
    QString text;
  };

  void add_bar(const Subject& subject);
  void add_labels(const Subject& subject);
  int line_height() const;

  std::optional<Subject> subject_;
  QStringList headings_;
  QImage bar_;
  std::vector<Tick> ticks_;
  std::vector<Swatch> swatches_;
};

}  // namespace blitlens::ui
