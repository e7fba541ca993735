#pragma once

#include "core/image/view_settings.hpp"
#include "ui/controls/actions.hpp"
#include "ui/controls/choice_menu.hpp"

namespace blitlens::ui {

class Screen;

/// The View menu. It applies the zoom, channel and comparison choices to the Screen.
class ViewMenu : public QMenu {
  Q_OBJECT

 public:
  ViewMenu(const Actions& actions, Screen& screen, QWidget* parent);

  /// The Y, U or V plane to show alone, if any. The texture holds only RGBA, so the backend has to
  /// isolate the plane.
  std::optional<Yuv> isolated() const { return channels_->value().second; }
  void enable_yuv_channels(bool offered);

 signals:
  void changed();

 private:
  void add_channels(const Actions& actions);
  void add_comparisons(const Actions& actions);
  void apply();

  Screen* screen_;
  QAction* values_;
  ChoiceMenu<std::pair<Channel, std::optional<Yuv>>>* channels_ = nullptr;
  ChoiceMenu<Comparison>* comparisons_ = nullptr;
  ChoiceMenu<int>* gains_ = nullptr;
  QList<QAction*> yuv_;
};

}  // namespace blitlens::ui
