#pragma once

#include <vector>

#include <QMenu>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class ChainModel;
class PlayerLink;
class Screen;
class SelectionBar;

/// The Region menu: the select tool, and what can be done with a selection. The bar beside the
/// selection has the same actions. A filter's region that is selected follows the selection as that
/// is moved or resized. Changes of the crop join the filters' undo history.
class RegionMenu : public QMenu {
  Q_OBJECT

 public:
  RegionMenu(const Actions& actions, Screen& screen, ChainModel& chain, PlayerLink& link,
             QWidget* parent);

  /// The actions that apply at the moment, for the picture's context menu.
  QList<QAction*> context_actions() const;
  /// Handles the Esc key: clears the selection, or else turns the select tool off. Returns false if
  /// there was nothing to do.
  bool dismiss();

 signals:
  void done(const QString& message);
  void failed(const QString& reason);

 private:
  class CropEdit;
  enum class Hiding : std::uint8_t { blur, pixelate };

  /// Adds an action that is enabled only while there is a selection.
  QAction* add_for_selection(const QString& text, const QString& description);
  void hide_selection(Hiding hiding);
  void copy(const QString& text, const QString& what);
  void set_adjusting(bool is_adjusting);
  void follow_selection();
  void update_actions();

  Screen* screen_;
  ChainModel* chain_;
  QAction* select_;
  QAction* crop_;
  QAction* remove_crop_ = nullptr;
  QList<QAction*> for_selection_;
  SelectionBar* bar_ = nullptr;
  std::vector<int> adjusted_steps_;  // those whose region follows the selection during a drag
};

}  // namespace blitlens::ui
