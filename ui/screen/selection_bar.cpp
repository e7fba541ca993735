#include "ui/screen/selection_bar.hpp"

#include <algorithm>

#include <QAction>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/image/region.hpp"
#include "ui/screen/rect_field.hpp"
#include "ui/screen/screen.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

/// A heading row, and a row for each channel that means something for this source.
QList<QStringList> statistics_table(const RegionReading& reading, const PixelFormat& source,
                                    bool has_wide_integers) {
  const auto cells_of = [&](const ChannelStatistics& channel) {
    const double spread = channel.maximum - channel.minimum;
    QStringList cells{extreme_text(channel.minimum, has_wide_integers),
                      extreme_text(channel.maximum, has_wide_integers),
                      rounded_text(channel.mean, spread), rounded_text(channel.standard_deviation)};
    if (reading.format.pixel.is_float) {
      cells << QString::number(channel.nan_count) << QString::number(channel.infinite_count);
    }
    return cells;
  };
  QList<QStringList> rows;
  for (const ChannelStatistics& channel : reading.channels) {
    rows.append(cells_of(channel));
  }
  // A grey source can be held as RGBA.
  const bool is_grey = rows.size() == 1 ||
                       (source.layout == Layout::grey && rows[0] == rows[1] && rows[0] == rows[2]);
  const QString colours = source.has_alpha() ? "RGBA" : "RGB";
  const QString names = is_grey ? "Y" : colours;
  QList<QStringList> table{{"", "Min", "Max", "Mean", "Std dev"}};
  if (reading.format.pixel.is_float) {
    table[0] << "NaN" << "Inf";
  }
  for (qsizetype i = 0; i < names.size(); ++i) {
    table.append(QStringList{QString(names[i])} + rows[i]);
  }
  return table;
}

/// The table for a monospace font. Columns have a least width, so that they keep still in playback.
QString aligned_text(const QList<QStringList>& table) {
  constexpr qsizetype least_width = 7;
  QStringList lines(table.size());
  for (qsizetype column = 0;
       column < std::max(table.value(0).size(), table.value(table.size() - 1).size()); ++column) {
    qsizetype width = column == 0 ? 1 : least_width;
    for (const QStringList& row : table) {
      width = std::max(width, row.value(column).size());
    }
    for (qsizetype row = 0; row < table.size(); ++row) {
      lines[row] += table[row].value(column).rightJustified(column == 0 ? width : width + 2);
    }
  }
  return lines.join('\n');
}

}  // namespace

SelectionBar::SelectionBar(Screen& screen, PlayerLink& link, const QList<QAction*>& buttons)
    : QFrame(&screen),
      screen_(&screen),
      link_(&link),
      geometry_(new RectField("The selection", screen)),
      statistics_(new QLabel) {
  setObjectName("selection_bar");
  setStyleSheet("#selection_bar { background: rgba(12, 14, 18, 230); border-radius: 6px }");
  setAttribute(Qt::WA_NoMousePropagation);
  setCursor(Qt::ArrowCursor);
  geometry_->setObjectName("selection geometry");
  geometry_->setAccessibleName("Selection");
  geometry_->setFixedWidth(fontMetrics().horizontalAdvance("0000x0000+000+000") + 12);
  statistics_->setObjectName("selection statistics");
  statistics_->setFont(theme::monospace(11));
  statistics_->setToolTip("The selection's true values, after the filters");
  statistics_->setIndent(3);

  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(geometry_);
  for (QAction* action : buttons) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName());
    button->setAutoRaise(!action->icon().isNull());
    button->setFocusPolicy(Qt::NoFocus);
    row->addWidget(button);
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(4);
  column->addLayout(row);
  column->addWidget(statistics_);
  hide();

  connect(geometry_, &RectField::entered, this, &SelectionBar::enter);
  connect(geometry_, &RectField::rejected, this, &SelectionBar::failed);
  connect(&screen.selection(), &Selection::changed, this, &SelectionBar::follow_selection);
  connect(&screen, &Screen::placement_changed, this, &SelectionBar::place);
  connect(&link, &PlayerLink::changed, this, [this](const PlaybackStatus& status) {
    if (!isHidden()) {
      show_statistics(status.region);
    }
  });
}

QString SelectionBar::statistics_text() const {
  QString text;
  for (const QStringList& row : table_) {
    text += row.join('\t') + '\n';
  }
  return text;
}

void SelectionBar::follow_selection() {
  const std::optional<Rect> rect = screen_->selection().rect();
  link_->post(&Playback::probe_region, rect);
  geometry_->show_rect(rect);
  if (!rect) {
    show_statistics(std::nullopt);
    if (geometry_->hasFocus()) {
      screen_->setFocus();
    }
  }
  place();
  setVisible(rect.has_value());
}

void SelectionBar::enter(const std::optional<Rect>& rect) {
  Selection& selection = screen_->selection();
  try {
    const std::optional<Rect> inside =
        rect ? std::optional(clipped_or_throw(*rect, selection.picture(), "The selection")) : rect;
    emit selection.adjusting_changed(true);
    selection.set(inside);
    emit selection.adjusting_changed(false);
  } catch (const Error& error) {
    emit failed(error.what());
  }
}

void SelectionBar::show_statistics(const std::optional<RegionReading>& reading) {
  const std::optional<FrameMetadata>& frame = screen_->shown();
  QList<QStringList> table =
      reading && frame ? statistics_table(*reading, frame->source.pixel, frame->has_wide_integers)
                       : QList<QStringList>();
  if (reading && frame && frame->is_paired) {
    table[0][0] = "Video A";
    if (reading->reference && frame->reference) {
      QList<QStringList> of_b = statistics_table(
          *reading->reference, frame->reference->source.pixel, frame->reference->has_wide_integers);
      of_b[0][0] = "Video B";
      table += of_b;
    }
  }
  if (table != table_) {
    table_ = table;
    statistics_->setText(aligned_text(table));
    place();
  }
}

/// Goes below the selection if there is room, or else above it, beside it, or inside it.
void SelectionBar::place() {
  constexpr int gap = 10;
  if (!screen_->selection().rect()) {
    return;
  }
  adjustSize();
  const QRect box = screen_->selection_outline().toAlignedRect() + QMargins(gap, gap, gap, gap);
  const QRect room = screen_->rect() - QMargins(4, 4, width() + 4, height() + 4);
  const auto in_room = [&](QPoint corner) {
    return QPoint(std::max(std::min(corner.x(), room.right()), room.left()),
                  std::max(std::min(corner.y(), room.bottom()), room.top()));
  };
  const int centred = box.center().x() - (width() / 2);
  const QPoint below(centred, box.bottom() + 1);
  for (const QPoint corner :
       {below, QPoint(centred, box.top() - height()), QPoint(box.right() + 1, box.top()),
        QPoint(box.left() - width(), box.top())}) {
    if (!QRect(in_room(corner), size()).intersects(box)) {
      move(in_room(corner));
      return;
    }
  }
  move(in_room(below) - QPoint(0, 2 * gap));  // clear of the bottom handle
}

}  // namespace blitlens::ui
