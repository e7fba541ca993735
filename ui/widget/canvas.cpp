#include "ui/widget/canvas.hpp"

#include <functional>
#include <utility>

#include <QOpenGLContext>

#include "core/gl/context.hpp"
#include "core/gl/display_pass.hpp"
#include "core/render/scene.hpp"
#include "ui/widget/annotation_painter.hpp"

namespace blitlens::ui {

/// The objects that belong to the widget's own GL context. Drawing happens in that context, so it
/// is timed separately from the rest of a frame.
struct Canvas::GlObjects {
  explicit GlObjects(Statistics& draws)
      : recorder([&draws](const FrameTimings& timings) { draws.add(timings); }) {}

  gl::Presenter presenter;
  AnnotationPainter annotations;
  Recorder recorder;
};

Canvas::Canvas(VideoWidget& widget, std::unique_ptr<PictureSource> source)
    : widget_(&widget),
      source_(std::move(source)),
      scale_(new ColourScale(&widget)),
      overlay_(new Overlay(&widget)),
      panels_({overlay_, scale_}, [this] { move_labels(); }) {
  QObject::connect(widget_, &VideoWidget::view_changed, &still_timer_, [this] { refresh_scale(); });
  still_timer_.setSingleShot(true);
  still_timer_.setTimerType(Qt::PreciseTimer);
  still_timer_.setInterval(RangeFitter::interval + std::chrono::milliseconds(10));
  still_timer_.callOnTimeout([this] { widget_->update(); });
  QObject::connect(overlay_, &Overlay::report_needed, &overlay_timer_,
                   [this] { refresh_overlay(); });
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
  if (!gl_) {
    return;
  }
  try {
    gl::Presenter::clear();
    gl_->recorder.collect();
    source_->show(std::bind_front(&Canvas::draw, this));
    draw_failure_.clear();
  } catch (const std::exception& error) {
    if (draw_failure_ != error.what()) {  // a report can itself cause a repaint
      draw_failure_ = error.what();
      emit widget_->failed(error.what());
    }
  }
}

Image Canvas::read_back(bool original) {
  Image image;
  widget_->makeCurrent();
  source_->show([&](const Swapchain::Shown& frame) {
    shown_ = frame.metadata;
    fit_range_to(frame);
    const WorkingFormat& format = original ? frame.metadata.original : frame.metadata.result;
    DisplaySettings display = view_settings_.display;
    if (const std::optional<ValueRange> range = display.range) {  // in the filtered values
      const double ratio = format.full_scale / frame.metadata.result.full_scale;
      display.range = {range->low * ratio, range->high * ratio};
    }
    image = gl::displayed_image(original ? frame.original : frame.texture, format, display);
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

void Canvas::set_range_fit(RangeFit fit) {
  fitter_.restart(fit);
  widget_->update();
  emit widget_->view_changed();
}

void Canvas::set_scale_visible(bool visible) {
  is_scale_visible_ = visible;
  emit widget_->view_changed();
}

void Canvas::refresh_scale() {
  // The colour scale does not apply to the difference, the SSIM map or alpha.
  const bool shows_values = view_settings_.comparison != Comparison::difference &&
                            view_settings_.comparison != Comparison::ssim &&
                            view_settings_.channel != Channel::alpha;
  if (shown_ && is_scale_visible_ && shows_values) {
    const DisplaySettings& display = view_settings_.display;
    scale_->describe({{shown_->result, display, display.range && range_fit() != RangeFit::off,
                       shown_->has_wide_integers && !shown_->is_filtered}});
  } else {
    scale_->describe(std::nullopt);
  }
  arrange_overlay();
}

void Canvas::set_annotations_visible(AnnotationKind kind, bool visible) {
  if (visible) {
    hidden_.erase(kind);
  } else {
    hidden_.insert(kind);
  }
  widget_->update();
}

void Canvas::set_playing(bool is_playing) {
  rate_.restart();
  fitter_.set_playing(is_playing);
  if (fitter_.has_unchecked_frame()) {
    still_timer_.start();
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

void Canvas::schedule_overlay() {
  if (overlay_->needs_reports() && !overlay_timer_.isActive()) {
    overlay_timer_.start();
  }
}

void Canvas::draw(const Swapchain::Shown& frame) {
  fit_range_to(frame);
  gl_->presenter.draw(scene_of(frame, viewport(), view_settings_, widget_->devicePixelRatioF()),
                      frame.metadata.generation, gl_->recorder);
  gl_->annotations.draw(frame, {viewport(), view_settings_, widget_->devicePixelRatioF(),
                                widget_->font(), hidden_, panels_.areas()});
  note_shown(frame);
}

void Canvas::note_shown(const Swapchain::Shown& frame) {
  const FrameMetadata& metadata = frame.metadata;
  if (!shown_ || shown_->generation != metadata.generation) {
    rate_.restart();
    QMetaObject::invokeMethod(widget_, &VideoWidget::view_changed, Qt::QueuedConnection);
  }
  if (frame.is_new) {
    if (!shown_ || shown_->presentation.number != metadata.presentation.number) {
      rate_.add(shown_ ? metadata.presentation.number - shown_->presentation.number : 1);
    }
    schedule_overlay();
  }
  shown_ = metadata;
}

void Canvas::fit_range_to(const Swapchain::Shown& frame) {
  if (range_fit() == RangeFit::off) {
    return;
  }
  const std::optional<ValueRange> range = fitter_.range_for(frame.texture, frame.metadata);
  if (range != view_settings_.display.range) {
    view_settings_.display.range = range;
    QMetaObject::invokeMethod(widget_, &VideoWidget::view_changed, Qt::QueuedConnection);
  }
  if (fitter_.has_unchecked_frame() && frame.is_new) {
    still_timer_.start();
  }
}

/// Labels keep clear of the overlay and the scale, so they have to be drawn again when those move.
void Canvas::move_labels() {
  const FrameAnnotations* annotations = shown_ ? shown_->annotations.get() : nullptr;
  if (annotations != nullptr && !(annotations->boxes.empty() && annotations->points.empty())) {
    widget_->update();
  }
}

void Canvas::arrange_overlay() {
  overlay_->arrange(shown_, view_settings_,
                    scale_->isHidden() ? 0 : scale_->width() + Overlay::margin);
}

void Canvas::refresh_overlay() {
  if (gl_ && gl_->recorder.has_pending()) {
    widget_->makeCurrent();
    gl_->recorder.collect();
    widget_->doneCurrent();
  }
  arrange_overlay();
  try {
    overlay_->set_report(
        source_->report({draws_.summary(), rate_.per_second(), rate_.skipped_fraction()}));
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
