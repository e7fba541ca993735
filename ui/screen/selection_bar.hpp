#pragma once

#include <QFrame>

#include "core/render/pixel_probe.hpp"

class QLabel;

namespace blitlens::ui {

class PlayerLink;
class RectField;
class Screen;

/// A small panel that floats beside the selection, with its geometry, a button for each of
/// `buttons`, and its statistics. The player measures nothing while there is no selection.
class SelectionBar : public QFrame {
  Q_OBJECT

 public:
  SelectionBar(Screen& screen, PlayerLink& link, const QList<QAction*>& buttons);

  /// The statistics as a table with tabs between its columns. Empty until they have been measured.
  QString statistics_text() const;

 signals:
  void failed(const QString& reason);

 private:
  void follow_selection();
  void enter(const std::optional<Rect>& rect);
  void show_statistics(const std::optional<RegionReading>& reading);
  void place();

  Screen* screen_;
  PlayerLink* link_;
  RectField* geometry_;
  QLabel* statistics_;
  QList<QStringList> table_;
};

}  // namespace blitlens::ui
