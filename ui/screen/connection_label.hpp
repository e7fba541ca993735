#pragma once

#include <QLabel>
#include <QTimer>

#include "core/playback/playback.hpp"

namespace blitlens::ui {

/// A label over the picture that says when a live source is connecting, stalled, lost or ended. It
/// goes when frames come again, and a few seconds after an end without a failure. It also says
/// why the function of `play` no longer runs.
class ConnectionLabel : public QLabel {
  Q_OBJECT

 public:
  explicit ConnectionLabel(QWidget& picture);

  /// `awaited` is the input that is being opened, if that may take long. `is_producer` says that
  /// it, or else the open input, is only the title of another program's pictures.
  void update_from(const PlaybackStatus& status, const std::optional<Input>& awaited,
                   bool is_producer);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void show_text(const QString& words, const QColor& colour);
  void place();

  bool has_picture_ = false;
  QTimer fade_;
};

}  // namespace blitlens::ui
