#pragma once

#include <QImage>
#include <QWidget>

namespace blitlens::ui {

/// A card above the timeline, with a thumbnail and a caption. It is a child of the window, so that
/// it can be placed on Wayland too.
class HoverPreview : public QWidget {
  Q_OBJECT

 public:
  static constexpr QSize largest_picture{192, 128};

  explicit HoverPreview(QWidget* window);

  /// Shows the card with the middle of its lower edge at `anchor`, a point in the window, as far as
  /// the window has room.
  void show_at(QPoint anchor, const QString& caption);
  /// The image is in device pixels. If it is null, the card shows only the caption.
  void set_picture(const QImage& picture);

  const QImage& picture() const { return picture_; }
  const QString& caption() const { return caption_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QSize picture_size() const;
  void place();

  QImage picture_;
  QString caption_;
  QPoint anchor_;
};

}  // namespace blitlens::ui
