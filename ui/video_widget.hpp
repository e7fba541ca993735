#pragma once

#include <memory>
#include <optional>

#include <QOpenGLWidget>

#include "core/image/viewing.hpp"
#include "core/pipeline/player.hpp"
#include "core/timing/statistics.hpp"
#include "widgets/frame_rate.hpp"

namespace blitlens::ui {

/// Draws a Player's newest finished texture. It neither decodes nor computes, and waits for
/// nothing.
class VideoWidget : public QOpenGLWidget {
  Q_OBJECT

 public:
  explicit VideoWidget(Player& player, QWidget* parent = nullptr);
  ~VideoWidget() override;

  /// Of the frame that was drawn last.
  const std::optional<Caption>& shown() const { return shown_; }
  /// That frame as a snapshot has it: filtered, upright and at its stored size. Downloads it.
  QImage grab_frame();

  const Viewing& viewing() const { return viewing_; }
  void set_viewing(const Viewing& viewing);
  /// In device pixels.
  Size viewport() const;

  /// New frames drawn per second, lately. Empty until there have been two.
  std::optional<double> frames_per_second() const { return rate_.per_second(); }
  /// Of the frames that passed in that time, those that were not drawn.
  double skipped_share() const { return rate_.skipped_share(); }
  void restart_rate() { rate_.restart(); }
  /// The "draw" stage, which happens in this widget's context and so has a ledger of its own.
  Summary draw_figures();
  bool has_draws_in_flight() const;

 signals:
  void failed(const QString& reason);
  void double_clicked();
  /// What is on screen has another place, size or description.
  void view_changed();

 protected:
  void initializeGL() override;
  void paintGL() override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct GlObjects;

  void draw(const Swapchain::Shown& showing);
  void release_gl();

  Player* player_;
  std::unique_ptr<GlObjects> gl_;
  QMetaObject::Connection context_ending_;
  Viewing viewing_;
  std::optional<Caption> shown_;
  Statistics draws_;
  FrameRate rate_;
};

}  // namespace blitlens::ui
