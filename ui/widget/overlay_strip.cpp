#include "ui/widget/overlay_strip.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <QPainter>

#include "core/timing/units.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int strip_inset = 6;  // from the room's edges
constexpr QSize strip_padding(7, 3);
constexpr int letters_between_fields = 2;

/// How much a strip says. The first two have every field.
enum class Wording : std::uint8_t { with_labels, brief, without_path, strategy_and_time, time };

struct StripStyle {
  Wording wording;
  int font_px;
};

/// From the best to the last resort.
constexpr auto strip_styles = std::to_array<StripStyle>({{Wording::with_labels, 12},
                                                         {Wording::with_labels, 11},
                                                         {Wording::brief, 12},
                                                         {Wording::brief, 11},
                                                         {Wording::brief, 10},
                                                         {Wording::brief, 9},
                                                         {Wording::without_path, 10},
                                                         {Wording::without_path, 9},
                                                         {Wording::strategy_and_time, 10},
                                                         {Wording::time, 10}});

/// Words that stay together on one line.
struct StripField {
  std::vector<ReportStrip::Word> words;
  /// The least width in letters, so that the layout stays still while a figure changes.
  qsizetype reserved = 0;
};

/// Such as "device → host → GL", with each arrow in the colour of its copy.
StripField path_field(std::span<const TransferNode> nodes) {
  StripField path;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const TransferNode& node = nodes[i];
    if (i > 0 && node.domain == nodes[i - 1].domain) {
      continue;
    }
    if (i > 0) {
      path.words.push_back(
          {" → ", node.copy ? stage_colour::of(node.copy->stage) : stage_colour::no_transfer});
    }
    path.words.push_back({to_qt(name(node.domain)), theme::text});
  }
  return path;
}

std::vector<StripField> strip_fields(const OverlayReport& report, Wording wording) {
  std::vector<StripField> fields;
  const auto add = [&](const QString& figure, const QColor& colour, qsizetype reserved,
                       const QString& label = {}) {
    const QString shown_label = wording == Wording::with_labels ? label : "";
    if (!figure.isEmpty()) {
      fields.push_back({{{figure, colour}, {shown_label, theme::secondary_text}},
                        reserved + shown_label.size()});
    }
  };
  if (wording <= Wording::strategy_and_time) {
    add(report.strategy, Qt::white, 0);
  }
  if (wording <= Wording::brief && !report.transfer_graph.empty()) {
    fields.push_back(path_field(report.transfer_graph));
  }
  add((report.frame_time ? to_qt(milliseconds_text(report.frame_time->median)) : "–") + " ms",
      Qt::white, 8, " a frame");
  if (wording <= Wording::without_path) {
    add(report.host_bytes, stage_colour::of_host_bytes(report.crosses_host), 0, " via host");
    add(report.rate, theme::text, 8);
  }
  if (const std::optional<OverlayReport::Live>& live = report.live) {
    // These keep their labels, since three bare times could not be told apart.
    const auto add_time = [&](std::optional<Duration> time, const QString& label) {
      fields.push_back({{{(time ? to_qt(milliseconds_text(*time)) : "–") + " ms", Qt::white},
                         {label, theme::secondary_text}},
                        8 + label.size()});
    };
    if (wording <= Wording::without_path) {
      add_time(live->latency, " to screen");
    }
    if (wording <= Wording::brief) {
      add_time(live->jitter, " jitter");
    }
  }
  if (wording == Wording::with_labels || (report.live && wording == Wording::brief)) {
    add(report.dropped, theme::secondary_text, 0);
  }
  return fields;
}

/// Sets the fields in lines of at most `width`. A field that is wider still gets a line of its own.
ReportStrip set_in_lines(const OverlayReport& report, StripStyle style, int width) {
  const QFontMetricsF metrics(theme::monospace(style.font_px));
  const QSizeF cell(metrics.horizontalAdvance('0'), std::ceil(metrics.height()));
  const auto width_of = [&](qsizetype letters) {
    return static_cast<int>(std::ceil(static_cast<double>(letters) * cell.width())) +
           (2 * strip_padding.width());
  };
  ReportStrip strip{.font_px = style.font_px};
  qsizetype column = 0;
  qsizetype columns = 0;
  double top = strip_padding.height();
  for (StripField& field : strip_fields(report, style.wording)) {
    qsizetype letters = 0;
    for (const ReportStrip::Word& word : field.words) {
      letters += word.text.size();
    }
    letters = std::max(letters, field.reserved);
    if (column > 0 && width_of(column + letters) > width) {
      column = 0;
      top += cell.height();
    }
    for (qsizetype at = column; ReportStrip::Word & word : field.words) {
      word.area = {{strip_padding.width() + (static_cast<double>(at) * cell.width()), top}, cell};
      at += word.text.size();
      strip.words.push_back(word);
    }
    columns = std::max(columns, column + letters);
    column += letters + letters_between_fields;
  }
  strip.geometry.setSize(
      {width_of(columns), static_cast<int>(top + cell.height()) + strip_padding.height()});
  return strip;
}

/// The largest share of any one picture that lies under `area`.
double share_covered(const QRectF& area, std::span<const QRectF> pictures) {
  double share = 0;
  for (const QRectF& picture : pictures) {
    const QRectF under = area & picture;
    share = std::max(share, under.width() * under.height() / (picture.width() * picture.height()));
  }
  return share;
}

/// How well a strip suits its place, from worst to best.
enum class StripFit : std::uint8_t {
  unusable,
  usable,
  complete_in_one_line,
  complete_beside_picture
};

StripFit fit_of(const ReportStrip& strip, StripStyle style, QSize room,
                std::span<const QRectF> pictures) {
  // A fractional scale factor rounds the strip's edges outwards.
  if (!QRect({}, room).contains(strip.geometry) ||
      share_covered(strip.geometry + QMargins(1, 1, 1, 1), pictures) > 0.1) {
    return StripFit::unusable;
  }
  if (style.wording > Wording::brief || style.font_px < 10) {
    return StripFit::usable;
  }
  if (share_covered(strip.geometry, pictures) == 0) {
    return StripFit::complete_beside_picture;
  }
  const bool is_one_line = strip.words.front().area.top() == strip.words.back().area.top();
  return is_one_line ? StripFit::complete_in_one_line : StripFit::usable;
}

}  // namespace

void ReportStrip::draw(QPainter& painter) const {
  painter.setFont(theme::monospace(font_px));
  for (const Word& word : words) {
    draw_text(painter, word.area, Qt::AlignLeft, word.text, word.colour);
  }
}

ReportStrip lay_out_strip(const OverlayReport& report, QSize room,
                          std::span<const QRectF> pictures) {
  // The bars above and to the left of the first picture.
  const QPointF bars = pictures.empty() ? QPointF() : pictures.front().topLeft();
  const int full_width = room.width() - (2 * strip_inset);
  const int bar_width = std::min(static_cast<int>(bars.x()) - strip_inset - 1, full_width);

  ReportStrip best;
  StripFit best_fit = StripFit::unusable;
  for (const StripStyle style : strip_styles) {
    for (const int width : {full_width, bar_width}) {
      ReportStrip strip = set_in_lines(report, style, width);
      const int spare = static_cast<int>(bars.y()) - strip.geometry.height();
      strip.geometry.moveTo(strip_inset,
                            bars.y() < 1 ? strip_inset : std::clamp(spare / 2, 0, strip_inset));
      if (const StripFit fit = fit_of(strip, style, room, pictures); fit > best_fit) {
        best = std::move(strip);
        best_fit = fit;
      }
    }
  }
  return best;
}

}  // namespace blitlens::ui
