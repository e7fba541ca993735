#pragma once

#include "core/image/view_settings.hpp"
#include "core/render/planner.hpp"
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

  /// One video and a pair of videos each have a comparison mode of their own.
  void set_paired(bool is_paired);
  Comparison comparison_for_one_video() const;
  QMenu& comparisons() const { return *comparisons_; }
  FilteredSides filtered_sides() const { return sides_->value(); }
  QMenu& filtered_sides_menu() const { return *sides_; }
  /// Keeps the filters on the same video when A and B change places.
  void swap_filtered_sides();

 signals:
  void changed();

 private:
  void add_channels(const Actions& actions);
  void add_comparisons(const Actions& actions);
  void add_two_videos(const Actions& actions);
  void cycle_comparison(int direction);
  void show_other_side();
  void toggle_heat_map();
  void compare_by(Comparison comparison);
  void apply();

  Screen* screen_;
  QAction* values_;
  ChoiceMenu<std::pair<Channel, std::optional<Yuv>>>* channels_ = nullptr;
  ChoiceMenu<Comparison>* comparisons_ = nullptr;
  ChoiceMenu<int>* gains_ = nullptr;
  ChoiceMenu<FilteredSides>* sides_ = nullptr;
  QList<QAction*> yuv_;
  bool is_paired_ = false;
  Comparison set_aside_ =
      Comparison::wipe;  // the mode for one video if there are two, or the reverse
  Comparison before_heat_map_ = Comparison::off;
};

}  // namespace blitlens::ui
