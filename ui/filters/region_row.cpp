#include "ui/filters/region_row.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/image/region.hpp"
#include "ui/screen/rect_field.hpp"
#include "ui/screen/selection.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

RegionRow::RegionRow(QWidget& card, Selection& selection)
    : selection_(&selection), field_(new RectField("A region", card)) {
  auto* label = new QLabel("Region");
  theme::use_secondary_colour(*label);
  field_->setObjectName(card.objectName() + " region");
  field_->setAccessibleName(field_->objectName());
  field_->setPlaceholderText("Whole picture");
  field_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(label);
  row->addSpacing(8);
  row->addWidget(field_, 1);
  take_ = add_button("select", "Use selection",
                     "Confine the filter to the selection. Shift+drag on the picture to select");
  show_ = add_button("show", "Show region", "Select the region, to see, move or resize it");
  clear_ = add_button("erase", "Clear region",
                      "Clear the region, so that the filter applies to the whole picture");
  show_->setCheckable(true);

  connect(field_, &RectField::entered, this, &RegionRow::edited);
  connect(field_, &RectField::rejected, this, &RegionRow::failed);
  connect(take_, &QToolButton::clicked, this, [this] { emit edited(selection_->rect()); });
  connect(show_, &QToolButton::clicked, this,
          [this](bool shown) { selection_->set(shown ? region_ : std::nullopt); });
  connect(clear_, &QToolButton::clicked, this, [this] { emit edited(std::nullopt); });
  connect(&selection, &Selection::changed, this, &RegionRow::update_buttons);
}

void RegionRow::show_region(const std::optional<Rect>& region) {
  region_ = region;
  field_->show_rect(region);
  update_buttons();
}

QToolButton* RegionRow::add_button(const char* icon, const QString& name,
                                   const QString& description) {
  auto* button = new QToolButton;
  button->setIcon(theme::icon(icon));
  button->setObjectName(name);
  button->setAccessibleName(name);
  button->setToolTip(description);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  layout()->addWidget(button);
  return button;
}

void RegionRow::update_buttons() {
  const bool is_selected = selection_->matches(region_);
  take_->setEnabled(selection_->rect() && !is_selected);
  show_->setEnabled(region_ && clipped(*region_, selection_->picture()));
  show_->setChecked(is_selected);
  clear_->setEnabled(region_.has_value());
}

}  // namespace blitlens::ui
