#include "ui/filter_panel.hpp"

#include <algorithm>
#include <cmath>

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QSlider>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace blitlens::ui {
namespace {

/// A parameter's range as the whole-numbered notches of a slider.
struct Notches {
  explicit Notches(const Parameter& parameter)
      : first(parameter.minimum), step(parameter.values == Values::odd ? 2 : 0.1) {}

  int of(double value) const { return static_cast<int>(std::lround((value - first) / step)); }
  double value_at(int notch) const { return first + (notch * step); }

  double first;
  double step;
};

/// Keeps the keyboard only while a number is being typed. Otherwise Space, the arrows and the
/// digits would go on editing it, when they are meant for the player.
class NumberBox final : public QDoubleSpinBox {
 public:
  NumberBox() {
    setFocusPolicy(Qt::StrongFocus);  // and so not by the wheel
    setKeyboardTracking(false);
  }

 protected:
  // Only the arrows' clicks arrive here. The text has its own.
  void mouseReleaseEvent(QMouseEvent* event) override {
    QDoubleSpinBox::mouseReleaseEvent(event);
    clearFocus();
  }

  void keyPressEvent(QKeyEvent* event) override {
    QDoubleSpinBox::keyPressEvent(event);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      clearFocus();
    }
  }
};

QString capitalised(std::string_view word) {
  const QString text = to_qt(word);
  return text.left(1).toUpper() + text.mid(1);
}

}  // namespace

FilterPanel::FilterPanel(const FilterChain& initial, QWidget* parent) : QWidget(parent) {
  for (const Filter& filter : initial) {
    items_.push_back({filter, true});
  }
  for (const FilterKind& kind : filter_catalogue()) {
    if (std::ranges::none_of(initial, [&](const Filter& used) { return used.kind() == &kind; })) {
      items_.push_back({Filter(kind), false});
    }
  }

  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(8);
  for (Item& item : items_) {
    layout->addWidget(make_card(item));
  }
  auto* order = new QLabel("Filters run from top to bottom.");
  theme::make_quiet(*order);
  layout->addWidget(order);
  layout->addStretch();
}

FilterChain FilterPanel::chain() const {
  FilterChain chain;
  for (const Item& item : items_) {
    if (item.is_on) {
      chain.push_back(item.filter);
    }
  }
  return chain;
}

QWidget* FilterPanel::make_card(Item& item) {
  const FilterKind& kind = *item.filter.kind();
  auto* card = new QFrame;
  card->setFrameShape(QFrame::StyledPanel);
  card->setToolTip(to_qt(kind.summary));
  auto* grid = new QGridLayout(card);

  auto* toggle = new QCheckBox(capitalised(kind.name));
  toggle->setObjectName(to_qt(kind.name));
  toggle->setChecked(item.is_on);
  connect(toggle, &QCheckBox::toggled, this, [this, &item](bool on) {
    item.is_on = on;
    emit chain_changed();
  });
  grid->addWidget(toggle, 0, 0, 1, 3);

  for (std::size_t i = 0; i < kind.parameters.size(); ++i) {
    add_parameter(*grid, item, i);
  }
  // Whoever moves a slider wants to see what it does.
  for (auto* box : card->findChildren<QDoubleSpinBox*>()) {
    connect(box, &QDoubleSpinBox::valueChanged, toggle, [toggle] { toggle->setChecked(true); });
  }
  return card;
}

void FilterPanel::add_parameter(QGridLayout& grid, Item& item, std::size_t index) {
  const Parameter& parameter = item.filter.parameters()[index];
  const Notches notches(parameter);
  const QString name = to_qt(item.filter.name()) + " " + to_qt(parameter.name);

  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(name);
  slider->setAccessibleName(name);
  slider->setMinimumWidth(90);
  slider->setMaximum(notches.of(parameter.maximum));
  slider->setValue(notches.of(item.filter.values()[index]));

  auto* box = new NumberBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setFixedWidth(68);
  box->setDecimals(parameter.values == Values::odd ? 0 : 2);
  box->setRange(parameter.minimum, parameter.maximum);
  box->setSingleStep(notches.step);
  box->setSpecialValueText(to_qt(parameter.zero_means));
  box->setValue(item.filter.values()[index]);

  connect(slider, &QSlider::valueChanged, box,
          [box, notches](int notch) { box->setValue(notches.value_at(notch)); });
  connect(box, &QDoubleSpinBox::valueChanged, this, [=, this, &item, &parameter](double value) {
    if (!parameter.accepts(value)) {
      box->setValue(notches.value_at(notches.of(value)));  // an even size was typed
      return;
    }
    const QSignalBlocker no_echo(slider);
    slider->setValue(notches.of(value));
    item.filter.set(index, value);
    emit chain_changed();
  });

  auto* label = new QLabel(capitalised(parameter.name));
  label->setMinimumWidth(44);
  theme::make_quiet(*label);
  const int row = static_cast<int>(index) + 1;
  grid.addWidget(label, row, 0);
  grid.addWidget(slider, row, 1);
  grid.addWidget(box, row, 2);
}

}  // namespace blitlens::ui
