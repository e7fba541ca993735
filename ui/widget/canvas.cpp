#include "ui/widget/canvas.hpp"

#include <functional>
#include <utility>

#include <QOpenGLContext>

#include "core/gl/context.hpp"
#include "core/gl/presenter.hpp"

namespace blitlens::ui {

/// The objects that belong to the widget's own GL context. Drawing happens in that context, so it
/// is timed separately from the rest of a frame.
struct Canvas::GlObjects {
  explicit GlObjects(Statistics& draws)
      : recorder([&draws](const FrameTimings& timings) { draws.add(timings); }) {}

  gl::Presenter presenter;
  Recorder recorder;
};

Canvas::Canvas(VideoWidget& widget, std::unique_ptr<PictureSource> source)
    : widget_(&widget), source_(std::move(source)), overlay_(new Overlay(&widget)) {
  overlay_->move(Overlay::margin, Overlay::margin);
  overlay_timer_.setSingleShot(true);
  overlay_timer_.setInterval(Overlay::interval);
  overlay_timer_.callOnTimeout([this] { refresh_overlay(); });
}

Canvas::~Canvas() {
  release_gl();
}

void Canvas::initialise_gl() {
  // Moving to another top-level window can replace the context while the widget lives on.
  context_ending_ = QObject::connect(widget_->context(), &QOpenGLContext::aboutToBeDestroyed,
                                     [this] { release_gl(); });
  try {
    if (!QOpenGLContext::areSharing(widget_->context(), QOpenGLContext::globalShareContext())) {
      throw Error(
          "the widget cannot share textures, because it was asked to render before it was shown");
    }
    gl::load_functions();
    gl_ = std::make_unique<GlObjects>(draws_);
  } catch (const std::exception& error) {
    emit widget_->failed(error.what());
  }
}

void Canvas::paint() {
  if (gl_) {
    gl::Presenter::clear();
    gl_->recorder.collect();
    source_->show(std::bind_front(&Canvas::draw, this));
  }
}

Image Canvas::read_back() {
  Image image;
  widget_->makeCurrent();
  source_->show([&](const Swapchain::Shown& frame) {
    shown_ = frame.metadata;
    image = frame.texture.read();
  });
  widget_->doneCurrent();
  widget_->update();  // in case that frame is newer than the one on screen
  return image;
}

void Canvas::set_view_settings(const ViewSettings& view_settings) {
  if (view_settings != view_settings_) {
    view_settings_ = view_settings;
    widget_->update();
    emit widget_->view_changed();
  }
}

Size Canvas::viewport() const {
  const QSize pixels = widget_->size() * widget_->devicePixelRatioF();
  return {pixels.width(), pixels.height()};
}

void Canvas::set_overlay_visible(bool visible) {
  overlay_->setVisible(visible);
  refresh_overlay();
}

void Canvas::set_overlay_page(Overlay::Page page) {
  page_ = page;
  refresh_overlay();
}

void Canvas::schedule_overlay() {
  if (!overlay_->isHidden() && !overlay_timer_.isActive()) {
    overlay_timer_.start();
  }
}

void Canvas::draw(const Swapchain::Shown& frame) {
  const auto& [texture, original, metadata, is_new] = frame;
  gl_->presenter.draw({texture, original, metadata.presentation, viewport(), view_settings_,
                       widget_->devicePixelRatioF()},
                      metadata.generation, gl_->recorder);

  if (!shown_ || shown_->generation != metadata.generation) {
    reset_frame_rate();
    QMetaObject::invokeMethod(widget_, &VideoWidget::view_changed, Qt::QueuedConnection);
  }
  if (is_new) {
    if (!shown_ || shown_->presentation.number != metadata.presentation.number) {
      rate_.add(shown_ ? metadata.presentation.number - shown_->presentation.number : 1);
    }
    schedule_overlay();
  }
  shown_ = metadata;
}

void Canvas::refresh_overlay() {
  if (gl_ && gl_->recorder.has_pending()) {
    widget_->makeCurrent();
    gl_->recorder.collect();
    widget_->doneCurrent();
  }
  try {
    overlay_->set_report(
        source_->report({draws_.summary(), rate_.per_second(), rate_.skipped_fraction()}), page_,
        widget_->size().shrunkBy(QMargins() + Overlay::margin));
  } catch (const std::exception& error) {  // collecting timings can reveal a kernel's fault
    emit widget_->failed(error.what());
  }
  if ((gl_ && gl_->recorder.has_pending()) || source_->has_timings_pending()) {
    schedule_overlay();
  }
}

void Canvas::release_gl() {
  QObject::disconnect(context_ending_);
  widget_->makeCurrent();
  gl_.reset();
  widget_->doneCurrent();
}

}  // namespace blitlens::ui
