#pragma once

#include <vector>

#include <QFrame>

#include "core/filters/preset.hpp"
#include "ui/step_status.hpp"

class QCheckBox;
class QHBoxLayout;
class QVBoxLayout;

namespace blitlens::ui {

class ElidedLabel;
class MessageBox;
class ParameterRow;

/// One step of the chain: its switch, status and parameters. It only asks for changes.
class FilterCard : public QFrame {
  Q_OBJECT

 public:
  explicit FilterCard(PresetStep step);

  /// The same step, as it is now.
  void show_step(const PresetStep& step, bool is_first, bool is_last);
  void show_status(const StepStatus& status);
  const StepStatus& status() const { return status_; }

 signals:
  void edited(const blitlens::PresetStep& step);
  void move_wanted(int by);
  void removal_wanted();

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  QAction* add_button(QHBoxLayout& row, const char* icon, const QString& text,
                      const QKeySequence& key);
  void make_rows();

  PresetStep step_;
  StepStatus status_;
  QString title_;

  QCheckBox* switch_;
  ElidedLabel* summary_;
  MessageBox* trouble_;
  QVBoxLayout* parameters_;
  std::vector<ParameterRow*> rows_;
  QAction* up_ = nullptr;
  QAction* down_ = nullptr;
  QAction* reset_ = nullptr;
};

}  // namespace blitlens::ui
