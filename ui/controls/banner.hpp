#pragma once

#include <QFrame>
#include <QStringList>

class QLabel;

namespace blitlens::ui {

/// A strip above the video that shows errors and fallback notices, one per line. They stay until
/// dismissed, and never block the window.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(QWidget* parent = nullptr);

  void add(const QString& line);
  void withdraw(const QString& line);
  void clear();
  const QStringList& lines() const { return lines_; }

 private:
  QLabel* label_;
  QStringList lines_;
};

}  // namespace blitlens::ui
