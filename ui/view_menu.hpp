#pragma once

#include "core/image/viewing.hpp"
#include "ui/actions.hpp"
#include "ui/choice_menu.hpp"

namespace blitlens::ui {

class Screen;

/// The View menu, and what its tools do to the screen.
class ViewMenu : public QMenu {
  Q_OBJECT

 public:
  ViewMenu(const Actions& actions, Screen& screen, QWidget* parent);

  /// Y, U and V are gone by the time of the texture, so the backend has to isolate them.
  std::optional<Yuv> isolated() const { return channels_->value().second; }
  void offer_yuv(bool offered);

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
