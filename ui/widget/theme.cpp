#include "ui/widget/theme.hpp"

#include <map>
#include <string>

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QWidget>

namespace blitlens::ui::theme {
namespace {

bool is_separator(const QStyleOption* option) {
  const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
  return item != nullptr && item->menuItemType == QStyleOptionMenuItem::Separator;
}

QPalette make_palette() {
  QPalette palette(window.lighter(135), window);
  palette.setColor(QPalette::Base, base);
  palette.setColor(QPalette::ToolTipBase, base);
  palette.setColor(QPalette::Highlight, accent.darker(140));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, secondary_text);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, secondary_text.darker(135));
  }
  palette.setColor(QPalette::Disabled, QPalette::Highlight, window.lighter(180));
  return palette;
}

class Style final : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  // QApplication::setPalette is avoided. It gives each widget a palette with a new cache key, and
  // Qt 6.4 never frees the names under which it cached that widget's pictures.
  using QProxyStyle::polish;
  void polish(QPalette& palette) override { palette = make_palette(); }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    switch (hint) {
      case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;  // a click jumps to that position, rather than by a page
      case SH_DialogButtonBox_ButtonsHaveIcons:
      case SH_EtchDisabledText:
      case SH_ComboBox_Popup:
        return 0;
      default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    if (element == CE_MenuItem && is_separator(option)) {
      // Fusion's separator is dark, and would not show.
      painter->fillRect(option->rect.x() + 6, option->rect.center().y(), option->rect.width() - 12,
                        1, faint_line);
    } else if (element != CE_ToolBar) {  // whose border would be the brightest line in the window
      QProxyStyle::drawControl(element, option, painter, widget);
    }
  }

  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override {
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    return type == CT_MenuItem && is_separator(option) ? QSize(size.width(), 7) : size;
  }

  // Fusion's own icons for these are black.
  QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                     const QWidget* widget) const override {
    return which == SP_TitleBarCloseButton || which == SP_DockWidgetCloseButton
               ? icon("close")
               : QProxyStyle::standardIcon(which, option, widget);
  }

  // Fusion disables an icon by making it grey, which leaves a white icon unchanged. Fade it
  // instead.
  QPixmap generatedIconPixmap(QIcon::Mode mode, const QPixmap& pixmap,
                              const QStyleOption* option) const override {
    if (mode != QIcon::Disabled) {
      return QProxyStyle::generatedIconPixmap(mode, pixmap, option);
    }
    QPixmap faded = pixmap;
    QPainter painter(&faded);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationIn);
    painter.fillRect(faded.rect(), QColor(0, 0, 0, 70));
    return faded;
  }

  // Fusion draws a check box's frame darker than the window, which is invisible in a dark theme.
  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    if (element != PE_IndicatorCheckBox || button == nullptr) {
      QProxyStyle::drawPrimitive(element, option, painter, widget);
      return;
    }
    QStyleOptionButton lighter(*button);
    lighter.palette.setColor(QPalette::Window, secondary_text);
    QProxyStyle::drawPrimitive(element, &lighter, painter, widget);
  }
};

}  // namespace

QFont monospace(int pixel_size) {
  QFont font("DejaVu Sans Mono");
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(pixel_size);
  return font;
}

void apply() {
  QApplication::setStyle(new Style);
  QApplication::setWindowIcon(icon("blitlens"));
}

QIcon icon(const char* name) {
  // Create each icon only once, since Qt caches an icon's pixmaps even after the icon is destroyed.
  static std::map<std::string, QIcon> icons;
  return icons.try_emplace(name, QString(":/icons/%1.svg").arg(name)).first->second;
}

void use_secondary_colour(QWidget& label) {
  label.setForegroundRole(QPalette::PlaceholderText);
}

}  // namespace blitlens::ui::theme
