#include "ui/controls/plain_text.hpp"

#include <algorithm>
#include <cmath>

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QStylePainter>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {

ElidedLabel::ElidedLabel(const QString& text) {
  setTextFormat(Qt::PlainText);
  setText(text);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  const QRect room = contentsRect();
  QStylePainter(this).drawItemText(room, Qt::AlignVCenter, palette(), isEnabled(),
                                   fontMetrics().elidedText(text(), Qt::ElideRight, room.width()),
                                   foregroundRole());
}

MessageView::MessageView() {
  setReadOnly(true);
  setFrameShape(NoFrame);
  setFont(theme::monospace(11));
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
          [this](QSizeF size) {
            constexpr int max_height_px = 170;
            setFixedHeight(std::min(static_cast<int>(std::ceil(size.height())), max_height_px));
          });
}

void MessageView::show_lines(const QString& text) {
  setPlainText(text);
  QTextBlockFormat spaced;
  spaced.setBottomMargin(5);
  QTextCursor all(document());
  all.select(QTextCursor::Document);
  all.mergeBlockFormat(spaced);
}

bool MessageView::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride &&
      static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) {
    event->accept();  // otherwise the window's Copy Frame shortcut would fire
    return true;
  }
  return QTextEdit::event(event);
}

void set_plain_tooltip(QWidget& widget, const QString& text) {
  widget.setToolTip(text.isEmpty() ? text : Qt::convertFromPlainText(text));
}

}  // namespace blitlens::ui
