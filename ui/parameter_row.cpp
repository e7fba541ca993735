#include "ui/parameter_row.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QSlider>
#include <fmt/format.h>

#include "core/filters/spec.hpp"
#include "ui/decimal_box.hpp"
#include "ui/plain_text.hpp"
#include "widgets/text.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

/// A parameter's range as the whole-numbered notches of a slider. A real one gets from 100 to 1000,
/// on round decimals.
class Notches {
 public:
  explicit Notches(const Parameter& parameter)
      : minimum_(parameter.minimum), maximum_(parameter.maximum), first_(minimum_) {
    if (parameter.values == Values::odd) {
      stride_ = 2;
    } else if (parameter.values == Values::real && minimum_ < maximum_) {
      const double exponent = std::floor(std::log10(maximum_ - minimum_)) - 2;
      (exponent < 0 ? scale_ : stride_) = std::pow(10, std::abs(exponent));
      first_ = std::floor(minimum_ * scale_ / stride_) * stride_;
    }
  }

  int last() const { return of(maximum_); }
  int of(double value) const {
    return static_cast<int>(std::lround(((value * scale_) - first_) / stride_));
  }
  double value_at(int notch) const {
    const double value = std::clamp((first_ + (notch * stride_)) / scale_, minimum_, maximum_);
    return notch >= last() ? maximum_ : value;
  }

 private:
  double minimum_;
  double maximum_;
  // Counted in whole numbers and then divided, since 3 × 0.1 is not 0.3.
  double first_;
  double stride_ = 1;
  double scale_ = 1;
};

/// Leaves the wheel to the list that it is in, so that scrolling changes no value.
template <class Control>
class Unwheeled : public Control {
 public:
  Unwheeled() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Keeps the keyboard only while a number is being typed. Otherwise Space, the arrows and the
/// digits would go on editing it, when they are meant for the player. Its slider takes over.
class NumberBox final : public Unwheeled<DecimalBox> {
 public:
  explicit NumberBox(const Parameter& parameter) : notches_(parameter) {
    setKeyboardTracking(false);
    setCorrectionMode(CorrectToNearestValue);
    setDecimals(parameter.values == Values::real ? DBL_DIG - FLT_MIN_10_EXP : 0);  // it rounds
    setRange(parameter.minimum, parameter.maximum);
    setSpecialValueText(parameter.minimum == 0 ? to_qt(parameter.zero_means) : "");
    setFixedWidth(68);
  }

  void stepBy(int steps) override { setValue(notches_.value_at(notches_.of(value()) + steps)); }

  QString textFromValue(double value) const override {
    return locale()
        .toString(value, 'f', QLocale::FloatingPointShortest)
        .remove(locale().groupSeparator());
  }

 protected:
  // Only the arrows' clicks arrive here. The text has its own.
  void mouseReleaseEvent(QMouseEvent* event) override {
    QDoubleSpinBox::mouseReleaseEvent(event);
    focusPreviousChild();
  }

  void keyPressEvent(QKeyEvent* event) override {
    QDoubleSpinBox::keyPressEvent(event);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      event->accept();  // or the card would take it for its switch
      focusPreviousChild();
    }
  }

 private:
  Notches notches_;
};

}  // namespace

ParameterRow::ParameterRow(const QString& owner, const Parameter& parameter) {
  auto* label = new ElidedLabel(heading_text(parameter.name));
  label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  label->setFixedWidth(fontMetrics().horizontalAdvance("Sigma space") + 2);
  theme::make_quiet(*label);
  set_plain_tooltip(*this,
                    to_qt(fmt::format("{}: {}, default {}", parameter.name, parameter.describe(),
                                      value_text(parameter, parameter.initial))));

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(label);
  for (QWidget* control :
       parameter.choices.empty() ? make_slider(parameter) : make_choices(parameter)) {
    control->setObjectName(owner + ' ' + to_qt(parameter.name));
    control->setAccessibleName(control->objectName());
    row->addWidget(control, 1);
  }
}

void ParameterRow::show_value(double value) {
  const QSignalBlocker no_echo(this);
  set_controls_(value);
}

QList<QWidget*> ParameterRow::make_choices(const Parameter& parameter) {
  auto* list = new Unwheeled<QComboBox>;
  for (const std::string_view choice : parameter.choices) {
    list->addItem(to_qt(choice));
  }
  connect(list, &QComboBox::currentIndexChanged, this, &ParameterRow::edited);
  set_controls_ = [list](double value) { list->setCurrentIndex(static_cast<int>(value)); };
  return {list};
}

QList<QWidget*> ParameterRow::make_slider(const Parameter& parameter) {
  const Notches notches(parameter);
  auto* box = new NumberBox(parameter);
  auto* slider = new Unwheeled<QSlider>;
  slider->setOrientation(Qt::Horizontal);
  slider->setMinimumWidth(80);
  slider->setMaximum(notches.last());

  connect(slider, &QSlider::valueChanged, box,
          [box, notches](int notch) { box->setValue(notches.value_at(notch)); });
  connect(box, &QDoubleSpinBox::valueChanged, this, [=, this](double value) {
    if (parameter.accepts(value)) {
      emit edited(value);
    } else {
      box->setValue(notches.value_at(notches.of(value)));  // an even size was typed
    }
  });
  set_controls_ = [=](double value) {
    const QSignalBlocker unrounded(slider);
    slider->setValue(notches.of(value));
    if (box->value() != value) {  // it would wipe what is being typed
      box->setValue(value);
    }
  };
  return {slider, box};
}

}  // namespace blitlens::ui
