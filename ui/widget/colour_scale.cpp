#include "ui/widget/colour_scale.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <QPainter>

#include "core/backends/cpu/displayed_colour.hpp"
#include "core/image/value_range.hpp"
#include "core/image/wide_integers.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

constexpr int scale_padding = 8;
constexpr int scale_bar_width = 14;
constexpr int scale_bar_height = 144;
constexpr int scale_text_left = scale_padding + scale_bar_width + 7;

QColor colour_of_value(double value, const ColourScale::Subject& subject) {
  const double signal = value / subject.format.full_scale;
  const Rgba colour =
      displayed_colour(subject.format, subject.display, {signal, signal, signal, 1});
  return {colour[0], colour[1], colour[2]};
}

/// The step of 1, 2 or 5 times a power of ten that divides a width into at most six parts.
double tick_step(double width) {
  const double decade = std::pow(10, std::floor(std::log10(width / 6)));
  for (const double multiple : {1, 2, 5}) {
    if (width <= 6 * multiple * decade) {
      return multiple * decade;
    }
  }
  return 10 * decade;
}

}  // namespace

ColourScale::ColourScale(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setFont(theme::monospace(11));
  hide();
}

void ColourScale::describe(const std::optional<Subject>& subject) {
  if (subject != subject_) {
    subject_ = subject;
    headings_.clear();
    ticks_.clear();
    swatches_.clear();
    const bool is_plain = !subject || subject->display == DisplaySettings{};
    if (!is_plain && subject->display.colormap == Colormap::labels) {
      add_labels(*subject);
    } else if (!is_plain || (subject && subject->format.pixel == grey32f)) {
      add_bar(*subject);
    }
    if (subject && subject->format.pixel.is_float && !subject->holds_integers) {
      constexpr double infinity = std::numeric_limits<double>::infinity();
      for (const double mark : {std::numeric_limits<double>::quiet_NaN(), infinity, -infinity}) {
        swatches_.push_back({colour_of_value(mark, *subject), sample_text(mark)});
      }
    }
    update();
  }

  const QStringList texts = lines();
  int right = 0;
  for (qsizetype line = 0; line < texts.size(); ++line) {
    const int left = line < headings_.size() ? scale_padding : scale_text_left;
    right = std::max(right, left + fontMetrics().horizontalAdvance(texts[line]));
  }
  const auto text_lines = static_cast<int>(headings_.size() + std::ssize(swatches_));
  const int bar = ticks_.empty() ? 0 : scale_bar_height + line_height() + 4;
  resize(right + scale_padding, (text_lines * line_height()) + bar + (2 * scale_padding));
  move(parentWidget()->width() - width() - Overlay::margin, Overlay::margin);
  setVisible(!texts.isEmpty());
}

QStringList ColourScale::lines() const {
  QStringList texts = headings_;
  std::ranges::transform(ticks_, std::back_inserter(texts), &Tick::text);
  std::ranges::transform(swatches_, std::back_inserter(texts), &Swatch::text);
  return texts;
}

void ColourScale::add_bar(const Subject& subject) {
  const DisplaySettings& display = subject.display;
  if (!display.range) {
    headings_.append("Full range");
  } else {
    headings_.append(subject.is_fitted ? "Fitted" : "Range");
  }
  if (display.exposure != 0) {
    headings_.append(exposure_text(display.exposure));
  }

  const auto [low, high] = display.range.value_or(full_range(subject.format));
  const double width = std::abs(high - low);  // a program may reverse the range
  bar_ = QImage(1, scale_bar_height, QImage::Format_RGB32);
  for (int y = 0; y < scale_bar_height; ++y) {
    bar_.setPixelColor(
        0, y, colour_of_value(std::lerp(high, low, y / (scale_bar_height - 1.0)), subject));
  }

  const double step = std::max(tick_step(width), has_whole_values(subject.format) ? 1.0 : 0.0);
  ticks_.push_back({1, rounded_text(high, width)});
  for (int index = 0; index <= 6; ++index) {
    const double value = (std::floor(std::max(low, high) / step) - index) * step;
    const double position = (value - low) / (high - low);
    const double pixels_from_end = std::min(position, 1 - position) * scale_bar_height;
    if (pixels_from_end >= line_height()) {
      ticks_.push_back({position, rounded_text(value, width)});
    }
  }
  ticks_.push_back({0, rounded_text(low, width)});
}

void ColourScale::add_labels(const Subject& subject) {
  constexpr int most_labels = 12;
  headings_.append("Labels");
  const ValueRange range = subject.display.range.value_or(full_range(subject.format));
  const auto [low, high] = std::minmax(range.low, range.high);
  for (int index = 0; std::ceil(low) + index <= high; ++index) {
    const double label = std::ceil(low) + index;
    if (index == most_labels || std::abs(label) > largest_exact_integer) {
      swatches_.push_back({{}, "…"});
      return;
    }
    swatches_.push_back({colour_of_value(label, subject), sample_text(label)});
  }
}

int ColourScale::line_height() const {
  return fontMetrics().height() + 1;
}

void ColourScale::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  draw_legend_background(painter, rect());

  const int line = line_height();
  int y = scale_padding;
  const auto write = [&](int left, double top, const QString& text, const QColor& colour) {
    draw_text(painter, QRectF(left, top, width() - left, line), Qt::AlignLeft, text, colour);
  };
  const auto outline = [&](const QRect& area) {  // sets black apart from the background
    painter.setPen(theme::idle);
    painter.drawRect(area.adjusted(-1, -1, 0, 0));
  };
  for (const QString& heading : std::as_const(headings_)) {
    const bool is_fitted = subject_ && subject_->is_fitted && y == scale_padding;
    write(scale_padding, y, heading, is_fitted ? theme::accent : theme::text);
    y += line;
  }
  if (!ticks_.empty()) {
    const QRect bar(scale_padding, y + (line / 2) + 2, scale_bar_width, scale_bar_height);
    painter.drawImage(bar, bar_);
    outline(bar);
    for (const auto& [position, text] : ticks_) {
      const int level = bar.bottom() - qRound(position * (scale_bar_height - 1));
      painter.fillRect(bar.right() + 1, level, 4, 1, theme::secondary_text);
      write(scale_text_left, level - (line / 2.0), text, theme::text);
    }
    y += scale_bar_height + line + 4;
  }
  for (const auto& [colour, text] : swatches_) {
    if (colour.isValid()) {
      const QRect swatch(scale_padding, y + 3, scale_bar_width, line - 6);
      painter.fillRect(swatch, colour);
      outline(swatch);
    }
    write(scale_text_left, y, text, theme::text);
    y += line;
  }
}

}  // namespace blitlens::ui
