#include "ui/menus/display_panel.hpp"

#include <algorithm>
#include <limits>

#include <QComboBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>

#include "core/filters/spec.hpp"
#include "core/image/value_range.hpp"
#include "ui/controls/decimal_box.hpp"
#include "ui/controls/plain_widgets.hpp"
#include "ui/screen/screen.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

/// The entries of the Range box, in order.
enum class RangeMode : std::uint8_t { if_needed, fitted, full, typed };

RangeMode range_mode_of(const Screen& screen) {
  if (screen.range_fit() == RangeFit::off) {
    return screen.display().range ? RangeMode::typed : RangeMode::full;
  }
  return screen.range_fit() == RangeFit::always ? RangeMode::fitted : RangeMode::if_needed;
}

ValueRange range_in_use(const Screen& screen) {
  return screen.display().range.value_or(
      full_range(screen.shown().value_or(FrameMetadata{}).result));
}

std::optional<double> number_in(const QLineEdit& field) {
  const std::optional<double> number = read_number(field.text().replace(',', '.').toStdString());
  return number && std::abs(*number) <= std::numeric_limits<float>::max() ? number : std::nullopt;
}

}  // namespace

DisplayPanel::DisplayPanel(Screen& screen)
    : QFrame(screen.window(), Qt::Popup),
      screen_(&screen),
      mode_(new QComboBox),
      low_(new QLineEdit),
      high_(new QLineEdit),
      problem_(new_plain_label()),
      exposure_(new DecimalBox),
      colormap_(new QComboBox) {
  setAttribute(Qt::WA_DeleteOnClose);
  setAttribute(Qt::WA_NoMouseReplay);  // a click on the toolbar's button would open it again
  setFrameShape(QFrame::StyledPanel);
  mode_->setObjectName("range mode");
  mode_->addItems({"Fit if needed", "Fit", "Full", "Typed"});
  low_->setObjectName("range minimum");
  high_->setObjectName("range maximum");
  problem_->setObjectName("range problem");
  problem_->setStyleSheet("color: " + theme::warning.name());
  exposure_->setObjectName("exposure");
  exposure_->setRange(-DisplaySettings::most_exposure, DisplaySettings::most_exposure);
  exposure_->setSingleStep(exposure_step);
  exposure_->setSuffix(" EV");
  exposure_->setKeyboardTracking(false);
  colormap_->setObjectName("colour map");
  for (const Colormap colormap : all_colormaps) {
    colormap_->addItem(heading_text(name(colormap)));
  }

  auto* form = new QFormLayout(this);
  form->setSizeConstraint(QLayout::SetFixedSize);
  form->addRow("&Range", mode_);
  form->addRow("Mi&nimum", low_);
  form->addRow("Ma&ximum", high_);
  form->addRow(problem_);
  form->addRow("&Exposure", exposure_);
  form->addRow("Colour &map", colormap_);
  follow_screen();
  move(screen.mapToGlobal(QPoint(Overlay::margin, Overlay::margin)));
  low_->setFocus();
  low_->selectAll();

  connect(&screen, &Screen::view_changed, this, &DisplayPanel::follow_screen);
  connect(mode_, &QComboBox::activated, this, &DisplayPanel::choose_mode);
  for (QLineEdit* field : {low_, high_}) {
    connect(field, &QLineEdit::textEdited, this, [this] { has_unapplied_text_ = true; });
    connect(field, &QLineEdit::editingFinished, this, &DisplayPanel::apply_range);
  }
  connect(exposure_, &QDoubleSpinBox::valueChanged, &screen, &Screen::set_exposure);
  connect(colormap_, &QComboBox::activated, this,
          [this](int index) { screen_->set_colormap(all_colormaps.at(index)); });
}

void DisplayPanel::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    if (!has_unapplied_text_) {
      close();
    }
    return;
  }
  if (event->key() == Qt::Key_Escape) {
    has_unapplied_text_ = false;  // or losing the focus would apply it
  }
  QFrame::keyPressEvent(event);
}

void DisplayPanel::choose_mode(int index) {
  has_unapplied_text_ = false;
  switch (static_cast<RangeMode>(index)) {
    case RangeMode::if_needed:
      screen_->set_range_fit(RangeFit::if_needed);
      break;
    case RangeMode::fitted:
      screen_->set_range_fit(RangeFit::always);
      break;
    case RangeMode::full:
      screen_->set_display_range(std::nullopt);
      break;
    case RangeMode::typed:
      screen_->set_display_range(range_in_use(*screen_));
      break;
  }
}

void DisplayPanel::apply_range() {
  if (!has_unapplied_text_) {
    return;
  }
  const std::optional<double> low = number_in(*low_);
  const std::optional<double> high = number_in(*high_);
  if (low && high && *low < *high) {
    screen_->set_display_range(ValueRange{*low, *high});
    has_unapplied_text_ = false;
    problem_->hide();
  } else {
    problem_->setText(low && high ? "The minimum must be below the maximum."
                                  : "Type numbers, such as 500 or -0.25.");
    problem_->show();
  }
}

void DisplayPanel::follow_screen() {
  const DisplaySettings display = screen_->display();
  mode_->setCurrentIndex(static_cast<int>(range_mode_of(*screen_)));
  if (!has_unapplied_text_) {
    const auto [low, high] = range_in_use(*screen_);
    for (const auto& [field, text] :
         {std::pair(low_, sample_text(low)), {high_, sample_text(high)}}) {
      if (field->text() != text) {  // keeps the selection
        field->setText(text);
      }
    }
    problem_->hide();
  }
  const QSignalBlocker unsent(exposure_);
  exposure_->setValue(display.exposure);
  colormap_->setCurrentIndex(
      static_cast<int>(std::ranges::find(all_colormaps, display.colormap) - all_colormaps.begin()));
}

}  // namespace blitlens::ui
