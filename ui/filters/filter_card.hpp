#pragma once

#include <vector>

#include <QFrame>

#include "core/filters/preset.hpp"
#include "ui/filters/step_status.hpp"

class QCheckBox;
class QHBoxLayout;
class QVBoxLayout;

namespace blitlens::ui {

class ElidedLabel;
class MessageView;
class ParameterRow;
class RegionRow;
class Selection;

/// Shows one step of the filter chain: its check box, status, parameters and region. The card does
/// not change the chain; it requests changes through its signals.
class FilterCard : public QFrame {
  Q_OBJECT

 public:
  FilterCard(PresetStep step, Selection& selection);

  /// Updates the controls to the current state of the card's step.
  void show_step(const PresetStep& step, bool is_first, bool is_last);
  void show_status(const StepStatus& status);
  const StepStatus& status() const { return status_; }

 signals:
  void edited(const blitlens::PresetStep& step);
  void move_requested(int by);
  void removal_requested();
  void dragging_changed(bool is_dragging);
  void failed(const QString& reason);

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
  MessageView* problem_;
  QVBoxLayout* parameters_;
  std::vector<ParameterRow*> rows_;
  RegionRow* region_ = nullptr;
  QAction* up_ = nullptr;
  QAction* down_ = nullptr;
  QAction* reset_ = nullptr;
};

}  // namespace blitlens::ui
