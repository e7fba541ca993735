#pragma once

#include <QFrame>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;

namespace blitlens::ui {

class Screen;

inline constexpr double exposure_step = 0.5;

/// A pop-up over the picture for the range, the exposure and the colour map. Changes apply at once.
/// Enter, Esc or a click outside closes it, and it then deletes itself.
class DisplayPanel : public QFrame {
  Q_OBJECT

 public:
  explicit DisplayPanel(Screen& screen);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void choose_mode(int index);
  /// Applies the typed range, or says what is wrong with it.
  void apply_range();
  void follow_screen();

  Screen* screen_;
  QComboBox* mode_;
  QLineEdit* low_;
  QLineEdit* high_;
  QLabel* problem_;
  QDoubleSpinBox* exposure_;
  QComboBox* colormap_;
  bool has_unapplied_text_ = false;
};

}  // namespace blitlens::ui
