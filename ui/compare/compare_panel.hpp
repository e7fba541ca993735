#pragma once

#include <QWidget>

#include "ui/controls/actions.hpp"
#include "ui/session/player_link.hpp"

class QHBoxLayout;
class QLabel;
class QMenu;
class QSpinBox;
class QToolButton;

namespace blitlens::ui {

class Comparer;
class QualityCurve;
class Timeline;

/// The panel above the timeline while two videos are compared: a row of controls, a line of
/// remarks, and the curve over the slider with the figures beside it.
class ComparePanel : public QWidget {
  Q_OBJECT

 public:
  /// `modes` and `filtered_sides` are menus of choices, and each gets a button.
  ComparePanel(const Actions& actions, Comparer& comparer, Timeline& timeline, QMenu& modes,
               QMenu& filtered_sides);

  void update_from(const PlaybackStatus& status);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QHBoxLayout* lay_out_controls(const Actions& actions);
  void refresh();
  void show_offset();
  void show_remarks();
  void show_figures();
  void fit_parts();
  void preview(FrameNumber number, int x);

  Comparer* comparer_;
  Timeline* timeline_;
  QToolButton* mode_;
  QSpinBox* offset_;
  QLabel* offset_basis_;
  QToolButton* find_offset_;
  QToolButton* sides_;
  QToolButton* worst_;
  QLabel* progress_;
  QLabel* remarks_;
  QWidget* body_;  // holds the curve and the figures, which are placed by the slider
  QualityCurve* curve_;
  QToolButton* metric_;
  QLabel* figures_;

  FrameNumber position_ = 0;
  bool is_filtered_ = false;
  bool is_still_ = false;
};

}  // namespace blitlens::ui
