#pragma once

#include <QPointer>
#include <QWidget>

class QScrollArea;

namespace blitlens::ui {

class Overlay;

/// Shows the overlay's report in full, beside the picture and not over it. The text is as large as
/// the panel's width allows.
class TimingsPanel : public QWidget {
  Q_OBJECT

 public:
  /// A button below the report triggers `race`.
  TimingsPanel(Overlay& overlay, QAction& race);

  QSize sizeHint() const override;

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  class PageView;

  void refresh();
  int panel_width(int font_px) const;

  QPointer<Overlay> overlay_;  // the window may delete it first
  QScrollArea* scroller_;
  PageView* page_;
};

}  // namespace blitlens::ui
