#include "ui/filters/region_menu.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QApplication>
#include <QClipboard>

#include "core/filters/spec.hpp"
#include "core/image/region.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/screen/screen.hpp"
#include "ui/screen/selection_bar.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// The size in pixels of the detail that must go, so that a face or a number plate that fills the
/// region cannot be recognised: about six cells across are left.
int detail_to_hide(const Rect& region) {
  return std::max(4, static_cast<int>(std::sqrt(region.size.area()) / 6));
}

/// A filter for the region, with its first parameters as near to `values` as they can be.
Filter confined_filter(std::string_view name, std::initializer_list<int> values,
                       const Rect& region) {
  Filter filter(filter_kind_named(name));
  for (std::size_t index = 0; const int value : values) {
    filter.set(index, std::min<double>(value, filter.parameters()[index].maximum));
    ++index;
  }
  filter.set_region(region);
  return filter;
}

}  // namespace

/// A step of the history that crops or removes the crop. The rectangle that stops being the crop is
/// selected, except by a further crop.
class RegionMenu::CropEdit final : public QUndoCommand {
 public:
  CropEdit(RegionMenu& menu, const std::optional<Rect>& before)
      : menu_(&menu), before_(before), after_(menu.screen_->crop()) {
    setText(after_ ? "Crop" : "Remove Crop");
  }

  void undo() override { restore(before_, after_); }
  void redo() override {
    if (!std::exchange(is_new_, false)) {  // the screen already has a new edit
      restore(after_, after_ ? std::nullopt : before_);
    }
  }

 private:
  void restore(const std::optional<Rect>& crop, const std::optional<Rect>& selection) {
    menu_->adjusted_steps_.clear();  // in the middle of a drag, no region may follow this change
    menu_->screen_->set_crop(crop);
    menu_->screen_->selection().set(selection);
  }

  RegionMenu* menu_;
  std::optional<Rect> before_;
  std::optional<Rect> after_;
  bool is_new_ = true;
};

RegionMenu::RegionMenu(const Actions& actions, Screen& screen, ChainModel& chain, PlayerLink& link,
                       QWidget* parent)
    : QMenu("&Region", parent),
      screen_(&screen),
      chain_(&chain),
      select_(actions.select),
      crop_(actions.crop) {
  Selection& selection = screen.selection();
  addAction(select_);
  QAction* select_all = addAction("Select &All", this, [this] {
    const Rect whole{.size = screen_->selection().picture()};
    screen_->selection().set(screen_->crop().value_or(whole));
  });
  select_all->setObjectName("Select All");
  addSeparator();
  QAction* blur = add_for_selection("&Blur Selection", "Blur the selection beyond recognition");
  QAction* pixelate =
      add_for_selection("&Pixelate Selection", "Pixelate the selection beyond recognition");
  addAction(crop_);
  remove_crop_ = addAction("Re&move Crop", &screen, &Screen::remove_crop);
  remove_crop_->setObjectName("Remove Crop");
  addSeparator();
  QAction* copy_geometry =
      add_for_selection("Copy &Geometry", "Copy the selection as WxH+X+Y, for region= and --crop");
  QAction* copy_statistics =
      add_for_selection("Copy S&tatistics", "Copy the selection's statistics as a table");
  QAction* clear_selection = add_for_selection("&Clear Selection", "Clear the selection (Esc)");

  blur->setIconText("Blur");
  pixelate->setIconText("Pixelate");
  crop_->setCheckable(false);  // with a selection, it crops a cropped picture further
  crop_->setText("C&rop to Selection");
  crop_->setIconText("Crop");
  copy_geometry->setIcon(theme::icon("copy"));
  clear_selection->setIcon(theme::icon("close"));
  bar_ = new SelectionBar(screen, link, {copy_geometry, blur, pixelate, crop_, clear_selection});

  connect(select_, &QAction::toggled, &screen, &Screen::set_select_tool_on);
  connect(blur, &QAction::triggered, this, [this] { hide_selection(Hiding::blur); });
  connect(pixelate, &QAction::triggered, this, [this] { hide_selection(Hiding::pixelate); });
  connect(crop_, &QAction::triggered, this, [this] {
    if (screen_->selection().rect()) {
      screen_->crop_to_selection();
    } else if (screen_->crop()) {
      screen_->remove_crop();
    } else {
      emit done("To crop, first select a rectangle with Shift+drag");
    }
  });
  connect(copy_geometry, &QAction::triggered, this, [this] {
    const QString text = to_qt(rect_text(screen_->selection().rect().value_or(Rect{})));
    copy(text, text);
  });
  connect(copy_statistics, &QAction::triggered, this,
          [this] { copy(bar_->statistics_text(), "the statistics"); });
  connect(clear_selection, &QAction::triggered, this, &RegionMenu::dismiss);

  connect(bar_, &SelectionBar::failed, this, &RegionMenu::failed);
  connect(&screen, &Screen::notice, this, &RegionMenu::failed);
  connect(&screen, &Screen::crop_edited, this, [this](const std::optional<Rect>& before) {
    chain_->history().push(new CropEdit(*this, before));
  });
  connect(&screen, &Screen::view_changed, this, &RegionMenu::update_actions);
  connect(&selection, &Selection::changed, this, &RegionMenu::follow_selection);
  connect(&selection, &Selection::adjusting_changed, this, &RegionMenu::set_adjusting);
  // A key can rearrange the chain in the middle of a drag.
  const auto forget_steps = [this] { adjusted_steps_.clear(); };
  connect(&chain, &ChainModel::moved, this, forget_steps);
  connect(&chain, &ChainModel::removed, this, forget_steps);
  connect(&chain, &ChainModel::replaced, this, forget_steps);
  update_actions();
}

QList<QAction*> RegionMenu::context_actions() const {
  QList<QAction*> offered{select_};
  if (screen_->selection().rect()) {
    offered = for_selection_;
    offered.insert(2, crop_);  // after Blur and Pixelate
  }
  if (screen_->crop()) {
    offered.append(remove_crop_);
  }
  return offered;
}

bool RegionMenu::dismiss() {
  if (screen_->selection().rect()) {
    screen_->selection().set(std::nullopt);
    return true;
  }
  const bool was_selecting = select_->isChecked();
  select_->setChecked(false);
  return was_selecting;
}

QAction* RegionMenu::add_for_selection(const QString& text, const QString& description) {
  QAction* action = addAction(text);
  action->setObjectName(action->iconText());
  action->setStatusTip(description);
  action->setToolTip(description);
  action->setIconVisibleInMenu(false);
  for_selection_.append(action);
  return action;
}

void RegionMenu::hide_selection(Hiding hiding) {
  // The Gaussian's largest window cuts off a greater sigma than this.
  constexpr int widest_blur = ops::Gaussian::max_size / 3;
  const Rect region = screen_->selection().rect().value_or(Rect{});
  const int detail = detail_to_hide(region);
  try {
    FilterChain filters;
    if (hiding == Hiding::pixelate || detail > widest_blur) {
      filters.push_back(confined_filter("pixelate", {detail}, region));
    }
    if (hiding == Hiding::blur) {
      filters.push_back(confined_filter("gaussian", {(6 * detail) + 1, detail}, region));
    }
    chain_->append(filters);
  } catch (const Error& error) {
    emit failed(error.what());
  }
}

void RegionMenu::copy(const QString& text, const QString& what) {
  QApplication::clipboard()->setText(text);
  emit done("Copied " + what);
}

void RegionMenu::set_adjusting(bool is_adjusting) {
  chain_->set_dragging(is_adjusting);
  adjusted_steps_.clear();
  for (int index = 0; is_adjusting && index < std::ssize(chain_->steps()); ++index) {
    if (screen_->selection().matches(chain_->steps()[index].filter.region())) {
      adjusted_steps_.push_back(index);
    }
  }
}

void RegionMenu::follow_selection() {
  const std::optional<Rect>& rect = screen_->selection().rect();
  if (rect && !adjusted_steps_.empty()) {
    chain_->set_regions(adjusted_steps_, *rect);
  }
  update_actions();
}

void RegionMenu::update_actions() {
  for (QAction* action : std::as_const(for_selection_)) {
    action->setEnabled(screen_->selection().rect().has_value());
  }
  remove_crop_->setEnabled(screen_->crop().has_value());
}

}  // namespace blitlens::ui
