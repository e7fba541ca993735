#include "ui/timeline/live_button.hpp"

#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

struct LiveLook {
  const char* text = "";
  const char* tip = "";
  QColor colour;
  bool is_filled = false;
};

LiveLook look_of(Connection connection, bool is_behind) {
  switch (connection) {
    case Connection::stalled:
      return {"STALLED", "Frames have stopped arriving", theme::warning};
    case Connection::connecting:
    case Connection::reconnecting:
      return {"RETRYING", "The connection is lost, and is being tried again", theme::warning};
    case Connection::ended:
      return {"ENDED", "No more frames will come. The cached ones can still be inspected",
              theme::secondary_text};
    case Connection::receiving:
      break;
  }
  return is_behind
             ? LiveLook{"GO LIVE", "Return to the newest picture (End)", theme::text}
             : LiveLook{"LIVE", "Pause to step back through the cached frames", theme::rose, true};
}

}  // namespace

LiveButton::LiveButton() {
  setObjectName("live");
  setFocusPolicy(Qt::NoFocus);
  QFont bold = font();
  bold.setBold(true);
  bold.setPointSizeF(bold.pointSizeF() * 0.9);
  setFont(bold);
  setFixedSize(fontMetrics().horizontalAdvance("RETRYING") + 20, fontMetrics().height() + 6);
}

void LiveButton::show_state(Connection connection, bool is_behind) {
  const LiveLook look = look_of(connection, is_behind);
  if (text() == look.text) {
    return;
  }
  setText(look.text);
  setToolTip(look.tip);
  const QString colour = look.colour.name();
  setStyleSheet(
      QString("QToolButton { color: %1; background: %2; border: 1px solid %3; border-radius: 4px }")
          .arg(look.is_filled ? theme::base.name() : colour,
               look.is_filled ? colour : "transparent", colour));
}

}  // namespace blitlens::ui
