// The members of RandomUser that change the filters, the selection and the crop.
#include <algorithm>

#include <QCheckBox>
#include <QSlider>

#include "core/image/region.hpp"
#include "tests/soak/random_user.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

void RandomUser::add_filter() {
  const std::string name = barcode_filters()[below(barcode_filters().size())];
  if (steps_.size() >= 4 ||
      (name == "difference" && std::ranges::count(steps_, name, &BarcodeStep::name) > 0)) {
    edit_filter();
    return;
  }
  trigger("Add " + ui::to_qt(name));
  record_edit();
  steps_.push_back({name, selection_});
}

void RandomUser::edit_filter() {
  if (steps_.empty()) {
    add_filter();
    return;
  }
  const int place = below(steps_.size());
  BarcodeStep& edited = steps_.at(place);
  const ui::FilterCard& card = *part_of<ui::FilterPanel>(*window_).cards().at(place);
  note(fmt::format("edit {} at {}:", edited.name, place));
  const int how = below(4);
  if (how == 2 && place > 0 && edited == steps_.at(place - 1)) {
    return;  // swapping equal filters changes nothing, and so is not a step to undo
  }
  record_edit();
  if (how == 0 && edited.is_on && edited.name == "gaussian") {
    auto& sigma = part_of<QSlider>(card, "gaussian sigma");
    const int positions = sigma.maximum() + 1;
    sigma.setValue((sigma.value() + 1 + below(positions - 1)) % positions);  // any other position
  } else if (how <= 1) {
    note("switch it");
    part_of<QCheckBox>(card).click();
    edited.is_on = !edited.is_on;
  } else if (how == 2 && place > 0) {
    note("move it up");
    part_of<QAction>(card, "Move up").trigger();
    std::swap(edited, steps_.at(place - 1));
  } else {
    note("remove it");
    part_of<QAction>(card, "Remove").trigger();
    steps_.erase(steps_.begin() + place);
  }
}

void RandomUser::bypass() {
  trigger("Bypass Filters");
  is_bypassed_ = !is_bypassed_ && std::ranges::any_of(steps_, &BarcodeStep::is_on);
}

void RandomUser::undo_or_redo() {
  const bool redoes = !redoable_.empty() && below(2) == 0;
  std::deque<Edit>& from = redoes ? redoable_ : undoable_;
  if (from.empty()) {
    return;
  }
  trigger(redoes ? "Redo" : "Undo");
  Edit& edit = (redoes ? undoable_ : redoable_).emplace_back(from.back());
  from.pop_back();
  if (edit.chain) {
    std::swap(steps_, *edit.chain);
    is_bypassed_ = false;
  } else if (redoes) {
    crop_ = edit.crop_after;
    selection_ = crop_ ? std::nullopt : edit.crop_before;
  } else {
    crop_ = edit.crop_before;
    selection_ = edit.crop_after;
  }
}

void RandomUser::select() {
  if (selection_ && below(3) != 0) {
    trigger("Clear Selection");
    selection_.reset();
    return;
  }
  check();  // the screen learns the picture's size by drawing it
  const Size size{60 + below(120), 60 + below(80)};
  const Size room = BarcodeClip::smallest;
  selection_ = {below(room.width - size.width), below(room.height - size.height), size};
  note("select " + rect_text(*selection_));
  screen_->selection().set(selection_);
}

void RandomUser::hide_selection() {
  if (!selection_ || steps_.size() >= 4) {
    select();
    return;
  }
  record_edit();
  trigger(below(2) == 0 ? "Blur Selection" : "Pixelate Selection");
  // Blurring a large region takes two filters.
  steps_.resize(part_of<ui::FilterPanel>(*window_).cards().size(), {"", selection_});
}

void RandomUser::crop() {
  if (!crop_ && !selection_) {
    select();
  }
  trigger("Crop");
  undoable_.push_back({.crop_before = crop_, .crop_after = selection_});
  redoable_.clear();
  // The selection becomes the crop. With no selection, the crop is removed and selected again.
  if (selection_) {
    crop_ = std::exchange(selection_, std::nullopt);
  } else {
    selection_ = std::exchange(crop_, std::nullopt);
  }
}

/// OpenCV compiles a program for each sigma. This gives it so many new ones at once that all its
/// programs are freed, so that a reading of memory does not depend on when that last happened.
void RandomUser::fill_opencv_with_programs() {
  const Strategy* opencv = find_strategy("opencv-umat");
  if (std::ranges::count(strategies_, opencv) == 0) {
    return;
  }
  open(clips_.front(), 0, false);
  trigger("cpu-upload");
  while (steps_.size() < 9) {
    trigger("Add gaussian");
    steps_.push_back({"gaussian"});
    const ui::FilterCard& card = *part_of<ui::FilterPanel>(*window_).cards().back();
    part_of<QSlider>(card, "gaussian size").setValue(0);  // which keeps the bar code readable
    auto& sigma = part_of<QSlider>(card, "gaussian sigma");
    sigma_position_ = (sigma_position_ % sigma.maximum()) + 1;
    sigma.setValue(sigma_position_);
  }
  strategy_ = opencv;
  trigger("opencv-umat");
  check();
  reset_edits();
  check();
}

void RandomUser::reset_edits() {
  trigger("Remove All");
  trigger("Remove Crop");
  trigger("Clear Selection");
  steps_.clear();
  undoable_.clear();
  redoable_.clear();
  is_bypassed_ = false;
  selection_ = crop_ = std::nullopt;
}

void RandomUser::record_edit() {
  undoable_.push_back({.chain = steps_});
  while (undoable_.size() > 20) {
    undoable_.pop_front();
  }
  redoable_.clear();
  is_bypassed_ = false;
}

}  // namespace blitlens::test
