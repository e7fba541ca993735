#pragma once

#include <functional>

#include <QFrame>
#include <QStringList>

class QLabel;

namespace blitlens::ui {

/// A strip above the video that shows errors and fallback notices, one per line. It never blocks
/// the window.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(QWidget* parent = nullptr);

  /// Adds a line that stays until it is withdrawn or dismissed.
  void add(const QString& line);
  /// Adds a line that goes by itself after some seconds, unless it is being pointed at.
  void add_passing(const QString& line) {
    add_while(line, [] { return false; });
  }
  /// The same, but the line stays for as long as `holds` returns true.
  void add_while(const QString& line, const std::function<bool()>& holds);
  void withdraw(const QString& line);
  void clear();
  const QStringList& lines() const { return lines_; }

 private:
  void drop_timers();

  QLabel* label_;
  QStringList lines_;
};

}  // namespace blitlens::ui
