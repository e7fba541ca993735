#include "ui/video_widget.hpp"

#include <QOpenGLContext>

#include "core/gl/presenter.hpp"
#include "core/gl/query_span.hpp"

namespace blitlens::ui {

struct VideoWidget::GlObjects {
  explicit GlObjects(Statistics& draws)
      : recorder([&draws](const Ledger& ledger) { draws.add(ledger); }) {}

  gl::Presenter presenter;
  SpanPool<gl::QuerySpan> spans;
  Recorder recorder;
};

VideoWidget::VideoWidget(Player& player, QWidget* parent)
    : QOpenGLWidget(parent), player_(&player) {
  setFocusPolicy(Qt::StrongFocus);
}

VideoWidget::~VideoWidget() {
  release_gl();
}

std::optional<double> VideoWidget::frames_per_second() const {
  if (recent_frames_.size() < 2) {
    return std::nullopt;
  }
  return static_cast<double>(recent_frames_.size() - 1) /
         in_seconds(recent_frames_.back() - recent_frames_.front());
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

void VideoWidget::draw(const gl::Texture& texture, const Caption& caption, bool is_new) {
  const QSize pixels = size() * devicePixelRatioF();
  const Stage stage{"draw", StageKind::draw, Memory::gl, Memory::gl, rgba_bytes(texture.size())};
  gl_->recorder.begin_frame(caption.configuration, nullptr);
  gl_->recorder.time(stage, gl_->spans.take(), [&] {
    gl_->presenter.draw(texture, caption.presentation, {pixels.width(), pixels.height()});
  });
  gl_->recorder.end_frame();

  if (shown_ && shown_->configuration != caption.configuration) {
    restart_rate();
  }
  if (is_new && (!shown_ || shown_->presentation.number != caption.presentation.number)) {
    const auto now = Clock::now();
    recent_frames_.push_back(now);
    while (recent_frames_.size() > 2 && now - recent_frames_.front() > std::chrono::seconds(2)) {
      recent_frames_.pop_front();
    }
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
