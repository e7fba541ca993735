#include "ui/video_widget.hpp"

#include <QOpenGLContext>

#include "core/gl/presenter.hpp"
#include "ui/save.hpp"

namespace blitlens::ui {

struct VideoWidget::GlObjects {
  explicit GlObjects(Statistics& draws)
      : recorder([&draws](const Ledger& ledger) { draws.add(ledger); }) {}

  gl::Presenter presenter;
  Recorder recorder;
};

VideoWidget::VideoWidget(Player& player, QWidget* parent)
    : QOpenGLWidget(parent), player_(&player) {
  setFocusPolicy(Qt::StrongFocus);
}

VideoWidget::~VideoWidget() {
  release_gl();
}

QImage VideoWidget::grab_frame() {
  QImage image;
  makeCurrent();
  player_->show([&](const Swapchain::Shown& showing) {
    shown_ = showing.caption;
    image = to_qimage(showing.texture.read(), showing.caption);
  });
  doneCurrent();
  update();  // in case that was a newer one
  return image;
}

void VideoWidget::set_viewing(const Viewing& viewing) {
  if (std::exchange(viewing_, viewing) != viewing) {
    update();
    emit view_changed();
  }
}

Size VideoWidget::viewport() const {
  const QSize pixels = size() * devicePixelRatioF();
  return {pixels.width(), pixels.height()};
}

Summary VideoWidget::draw_figures() {
  if (has_draws_in_flight()) {
    makeCurrent();
    gl_->recorder.collect();
    doneCurrent();
  }
  return draws_.summary();
}

bool VideoWidget::has_draws_in_flight() const {
  return gl_ && gl_->recorder.has_pending();
}

void VideoWidget::initializeGL() {
  // Moving to another top-level window can replace the context while the widget lives on.
  context_ending_ =
      connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &VideoWidget::release_gl);
  try {
    gl::load_functions();
    gl_ = std::make_unique<GlObjects>(draws_);
  } catch (const std::exception& error) {
    emit failed(error.what());
  }
}

void VideoWidget::paintGL() {
  if (gl_) {
    gl::Presenter::clear();
    gl_->recorder.collect();
    player_->show(std::bind_front(&VideoWidget::draw, this));
  }
}

void VideoWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  emit double_clicked();
}

void VideoWidget::draw(const Swapchain::Shown& showing) {
  const auto& [texture, original, caption, is_new] = showing;
  gl_->presenter.draw(
      {texture, original, caption.presentation, viewport(), viewing_, devicePixelRatioF()},
      caption.configuration, gl_->recorder);

  if (!shown_ || shown_->configuration != caption.configuration) {
    QMetaObject::invokeMethod(this, &VideoWidget::view_changed, Qt::QueuedConnection);
  }
  if (shown_ && shown_->configuration != caption.configuration) {
    restart_rate();
  }
  if (is_new && (!shown_ || shown_->presentation.number != caption.presentation.number)) {
    rate_.add(shown_ ? caption.presentation.number - shown_->presentation.number : 1);
  }
  shown_ = caption;
}

void VideoWidget::release_gl() {
  disconnect(context_ending_);
  makeCurrent();
  gl_.reset();
  doneCurrent();
}

}  // namespace blitlens::ui
