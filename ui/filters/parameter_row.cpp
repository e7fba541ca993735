#include "ui/filters/parameter_row.hpp"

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
#include "ui/controls/decimal_box.hpp"
#include "ui/controls/plain_text.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// Maps a parameter's range to a slider's integer positions. A real-valued parameter gets 100 to
/// 1000 positions, at round decimal values.
class SliderScale {
 public:
  explicit SliderScale(const Parameter& parameter)
      : minimum_(parameter.minimum), maximum_(parameter.maximum), first_(minimum_) {
    if (parameter.values == Values::odd) {
      stride_ = 2;
    } else if (parameter.values == Values::real && minimum_ < maximum_) {
      const double exponent = std::floor(std::log10(maximum_ - minimum_)) - 2;
      if (exponent < 0) {
        divisor_ = std::pow(10, -exponent);
      } else {
        stride_ = std::pow(10, exponent);
      }
      first_ = std::floor(minimum_ * divisor_ / stride_) * stride_;
    }
  }

  int last() const { return position_of(maximum_); }
  int position_of(double value) const {
    return static_cast<int>(std::lround(((value * divisor_) - first_) / stride_));
  }
  double value_at(int position) const {
    const double value = std::clamp((first_ + (position * stride_)) / divisor_, minimum_, maximum_);
    return position >= last() ? maximum_ : value;
  }

 private:
  double minimum_;
  double maximum_;
  // Values are computed as whole numbers and then divided, since 3 × 0.1 is not exactly 0.3.
  double first_;
  double stride_ = 1;
  double divisor_ = 1;
};

/// A control that passes wheel events to its parent, so that scrolling the list changes no value.
template <class Control>
class IgnoresWheel : public Control {
 public:
  IgnoresWheel() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A slider that reports a drag from the press on. QSlider::sliderPressed comes after the first
/// change of value, and not at all for a press in the groove.
class ValueSlider final : public IgnoresWheel<QSlider> {
 public:
  explicit ValueSlider(ParameterRow& row) : row_(&row) {}

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    emit row_->dragging_changed(true);
    QSlider::mousePressEvent(event);
  }

  void mouseReleaseEvent(QMouseEvent* event) override {
    QSlider::mouseReleaseEvent(event);
    emit row_->dragging_changed(false);
  }

 private:
  ParameterRow* row_;
};

/// A spin box that holds the focus only while a number is being typed, and then hands it to its
/// slider. Otherwise it would capture Space, the arrows and the digits, which are player shortcuts.
class NumberBox final : public IgnoresWheel<DecimalBox> {
 public:
  explicit NumberBox(const Parameter& parameter) : scale_(parameter) {
    setKeyboardTracking(false);
    setCorrectionMode(CorrectToNearestValue);
    // Use many decimals, since the box rounds its value to this precision.
    setDecimals(parameter.values == Values::real ? DBL_DIG - FLT_MIN_10_EXP : 0);
    setRange(parameter.minimum, parameter.maximum);
    setSpecialValueText(parameter.minimum == 0 ? to_qt(parameter.zero_means) : "");
    setFixedWidth(68);
  }

  void stepBy(int steps) override {
    setValue(scale_.value_at(scale_.position_of(value()) + steps));
  }

  QString textFromValue(double value) const override {
    return locale()
        .toString(value, 'f', QLocale::FloatingPointShortest)
        .remove(locale().groupSeparator());
  }

 protected:
  // Only clicks on the arrows arrive here. The embedded line edit handles clicks on the text.
  void mouseReleaseEvent(QMouseEvent* event) override {
    QDoubleSpinBox::mouseReleaseEvent(event);
    focusPreviousChild();
  }

  void keyPressEvent(QKeyEvent* event) override {
    QDoubleSpinBox::keyPressEvent(event);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      event->accept();  // otherwise the card would toggle the filter
      focusPreviousChild();
    }
  }

 private:
  SliderScale scale_;
};

}  // namespace

ParameterRow::ParameterRow(const QString& owner, const Parameter& parameter) {
  auto* label = new ElidedLabel(heading_text(parameter.name));
  label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  label->setFixedWidth(fontMetrics().horizontalAdvance("Sigma space") + 2);
  theme::use_secondary_colour(*label);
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
  auto* list = new IgnoresWheel<QComboBox>;
  for (const std::string_view choice : parameter.choices) {
    list->addItem(to_qt(choice));
  }
  connect(list, &QComboBox::currentIndexChanged, this, &ParameterRow::edited);
  set_controls_ = [list](double value) { list->setCurrentIndex(static_cast<int>(value)); };
  return {list};
}

QList<QWidget*> ParameterRow::make_slider(const Parameter& parameter) {
  const SliderScale scale(parameter);
  auto* box = new NumberBox(parameter);
  auto* slider = new ValueSlider(*this);
  slider->setOrientation(Qt::Horizontal);
  slider->setMinimumWidth(80);
  slider->setMaximum(scale.last());

  connect(slider, &QSlider::valueChanged, box,
          [box, scale](int position) { box->setValue(scale.value_at(position)); });
  connect(box, &QDoubleSpinBox::valueChanged, this, [=, this](double value) {
    if (parameter.accepts(value)) {
      emit edited(value);
    } else {
      box->setValue(scale.value_at(scale.position_of(value)));  // an even size was typed
    }
  });
  set_controls_ = [=](double value) {
    const QSignalBlocker unrounded(slider);
    slider->setValue(scale.position_of(value));
    if (box->value() != value) {  // setValue() would erase a half-typed number
      box->setValue(value);
    }
  };
  return {slider, box};
}

}  // namespace blitlens::ui
