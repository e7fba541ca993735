#include "ui/screen/connection_label.hpp"

#include <algorithm>

#include <QEvent>
#include <QRegularExpression>

#include "core/media/io/url.hpp"
#include "ui/session/input_names.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// The heading, and below it the problem as a sentence, if there is one.
QString with_problem(const QString& heading, const std::string& problem) {
  const QString text = to_qt(problem).trimmed();
  if (text.isEmpty()) {
    return heading;
  }
  const bool begins_with_name = text.section(' ', 0, 0).contains(QRegularExpression("[:/.]"));
  return heading + '\n' + (begins_with_name ? text : text.left(1).toUpper() + text.mid(1));
}

QString waiting_text(const std::filesystem::path& path) {
  if (is_url(path)) {
    return "Connecting to " + title_of(path) + "…";
  }
  return "Waiting for " + (path == "-" ? "standard input" : title_of(path)) + "…";
}

}  // namespace

ConnectionLabel::ConnectionLabel(QWidget& picture) : QLabel(&picture) {
  setObjectName("connection");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setTextFormat(Qt::PlainText);
  setAlignment(Qt::AlignCenter);
  setWordWrap(true);
  hide();
  picture.installEventFilter(this);
  fade_.setSingleShot(true);
  fade_.setInterval(std::chrono::seconds(3));
  connect(&fade_, &QTimer::timeout, this, &QWidget::hide);
}

void ConnectionLabel::update_from(const PlaybackStatus& status, const std::optional<Input>& awaited,
                                  bool is_producer) {
  if (has_picture_ != status.frame.has_value()) {
    has_picture_ = status.frame.has_value();
    place();
  }
  if (status.is_opening && awaited) {
    const std::string problem = status.opening_live ? status.opening_live->problem : "";
    const QString text = with_problem(waiting_text(awaited->path), problem) +
                         (problem.empty() ? "\nEsc cancels" : "\nTrying again. Esc cancels");
    show_text(is_producer ? with_problem("Waiting for the first picture…", problem) : text,
              problem.empty() ? theme::text : theme::warning);
    return;
  }
  const LiveStatus live = status.source.live.value_or(LiveStatus{});
  if (const std::string& failure = status.source.function_failure; !failure.empty()) {
    show_text(to_qt(failure).trimmed() + "\nFrames are now shown unprocessed.", theme::rose);
  } else if (live.connection == Connection::stalled) {
    show_text(with_problem("The source has stalled", live.problem), theme::warning);
  } else if (live.connection == Connection::reconnecting) {
    show_text(with_problem("The connection is lost. Trying again…", live.problem), theme::warning);
  } else if (live.connection == Connection::ended && !live.problem.empty()) {
    show_text(with_problem("The source has failed", live.problem), theme::rose);
  } else if (live.connection == Connection::ended) {
    const QString ended = is_producer ? "The program has ended" : "The source has ended";
    if (ended != text()) {
      show_text(ended, theme::text);
      fade_.start();
    }
  } else {
    show_text({}, {});
  }
}

bool ConnectionLabel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) {
    place();
  }
  return false;
}

void ConnectionLabel::show_text(const QString& words, const QColor& colour) {
  if (words == text()) {
    return;
  }
  fade_.stop();
  setStyleSheet(QString("color: %1; background: rgba(12, 14, 18, 230); border-radius: 6px; "
                        "padding: 8px 14px")
                    .arg(colour.name()));
  setText(words);
  place();
  raise();
  setVisible(!words.isEmpty());
}

/// Keeps to the top, below the overlay's strip, unless there is no picture to keep clear of.
void ConnectionLabel::place() {
  constexpr int padding = 32;
  constexpr int margin = 40;
  const QSize room = parentWidget()->size();
  const int wide = std::min(fontMetrics().size(0, text()).width() + padding,
                            std::max(room.width() - margin, padding));
  const int tall = heightForWidth(wide);
  setGeometry((room.width() - wide) / 2, has_picture_ ? margin : (room.height() - tall) / 2, wide,
              tall);
}

}  // namespace blitlens::ui
