#include "blitlens/video_widget.hpp"

#include <cmath>
#include <utility>

#include <QApplication>
#include <QMouseEvent>
#include <QThread>

#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/backends/cpu/displayed_colour.hpp"
#include "ui/widget/image_inbox.hpp"
#include "ui/widget/navigation.hpp"
#include "ui/widget/opencv_sharing.hpp"
#include "ui/widget/tag_label.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens {
namespace {

using api::CallerImage;

CallerImage presented_as(const FrameInfo& info, CallerImage image) {
  image.frame.presentation = api::presentation_of(info);
  return image;
}

cv::Vec4b colour_of(const PixelReading::Values& values, const WorkingFormat& format) {
  return cv::Vec4b(displayed_colour(format, {}, signal_of(values, format)).data());
}

void change_display(ui::Canvas& canvas, const auto& change) {
  ViewSettings view_settings = canvas.view_settings();
  change(view_settings.display);
  api::checked_display(view_settings.display);
  canvas.set_view_settings(view_settings);
}

}  // namespace

class VideoWidget::State : Immovable {
 public:
  State(VideoWidget& widget, std::unique_ptr<ui::PictureSource> source)
      : widget_(&widget),
        images_(dynamic_cast<ui::ImageSource*>(source.get())),
        canvas_(widget, std::move(source)),
        navigation_(widget, canvas_,
                    [this] { return images_ != nullptr ? images_->newest() : canvas_.shown(); }),
        inbox_([this](ui::ImageSource::Image image) { show(std::move(image)); },
               [this](const QString& reason) { emit widget_->failed(reason); }),
        probe_label_(new ui::TagLabel("probe tag", 0, widget)) {
    probe_timer_.setSingleShot(true);
    // Reading a pixel stalls the GPU, so it is not done for every frame.
    probe_timer_.setInterval(50);
    probe_timer_.callOnTimeout([this] { refresh_probe(); });
  }

  ui::ImageInbox& inbox() { return inbox_; }

  // These throw unless they are called on the GUI thread.
  ui::Canvas& canvas() { return on_gui_thread(canvas_); }
  ui::Navigation& navigation() { return on_gui_thread(navigation_); }
  ui::ImageSource& images() {
    if (images_ == nullptr) {
      api::reject("this VideoWidget shows a player's frames, and takes no images");
    }
    return on_gui_thread(*images_);
  }

  void on_new_picture() {
    widget_->update();
    schedule_probe();
  }

  void schedule_probe() {
    // The viewer shows a pixel's values in its inspector.
    const bool is_wanted = images_ != nullptr && is_probe_visible && navigation_.pointer();
    if ((is_wanted || !probe_label_->isHidden()) && !probe_timer_.isActive()) {
      probe_timer_.start();
    }
  }

  bool is_probe_visible = true;
  bool is_navigation_enabled = true;
  std::optional<QPointF> pressed_at;  // cleared once the press becomes a drag

 private:
  template <class Part>
  Part& on_gui_thread(Part& part) const {
    if (QThread::currentThread() != widget_->thread()) {
      api::reject("this member of VideoWidget has to be called on the GUI thread");
    }
    return part;
  }

  void show(ui::ImageSource::Image image) {
    images().set_image(std::move(image));
    on_new_picture();
  }

  void refresh_probe() {
    const std::optional<QPointF>& pointer = navigation_.pointer();
    const std::optional<Point> pixel =
        pointer && is_probe_visible ? navigation_.pixel_at(*pointer) : std::nullopt;
    try {
      const std::optional<PixelReading> reading =
          pixel ? images_->read_pixel(*pixel) : std::nullopt;
      probe_label_->show_text(reading ? ui::probe_text(*reading) : "");
    } catch (const std::exception& error) {
      emit widget_->failed(error.what());
    }
  }

  VideoWidget* widget_;
  ui::ImageSource* images_;  // owned by the canvas; null in the viewer
  ui::Canvas canvas_;
  ui::Navigation navigation_;
  ui::ImageInbox inbox_;
  ui::TagLabel* probe_label_;
  QTimer probe_timer_;
};

VideoWidget::VideoWidget(QWidget* parent)
    : VideoWidget(std::make_unique<ui::ImageSource>(), parent) {
  connect(this, &VideoWidget::failed, this, [](const QString& reason) {
    qWarning("blitlens::VideoWidget: %s", qUtf8Printable(reason));
  });
}

VideoWidget::VideoWidget(std::unique_ptr<ui::PictureSource> source, QWidget* parent)
    : QOpenGLWidget(parent), state_(std::make_unique<State>(*this, std::move(source))) {
  setFormat(ui::gl_format());
  setMouseTracking(true);
  setCursor(Qt::CrossCursor);
}

VideoWidget::~VideoWidget() = default;

bool VideoWidget::share_with_opencv() {
  state_->images();  // checks the thread
  try {
    ui::share_opencv_with_gl();
    return true;
  } catch (const Unavailable& unavailable) {
    qWarning("blitlens::VideoWidget has to download UMats: %s", unavailable.what());
    return false;
  }
}

void VideoWidget::set_image(const cv::Mat& image, std::optional<ChannelOrder> order) {
  state_->inbox().put("a cv::Mat", CallerImage::of({image, order}));
}

void VideoWidget::set_image(const cv::UMat& image, std::optional<ChannelOrder> order) {
  api::with_image_of(image, order, [&](const CallerImage& wrapped) {
    state_->inbox().put("a cv::UMat", wrapped);
  });
}

void VideoWidget::set_image(const opencl::View& image, cl_command_queue queue,
                            std::optional<ChannelOrder> order) {
  state_->inbox().put("OpenCL memory", CallerImage::of({image, order}, queue));
}

void VideoWidget::set_image(const cuda::View& image, cudaStream_t stream,
                            std::optional<ChannelOrder> order) {
  state_->inbox().put("CUDA memory", CallerImage::of({image, order}, stream));
}

void VideoWidget::set_frame(const VideoFrame<cv::Mat>& frame) {
  state_->inbox().put("a cv::Mat",
                      presented_as(frame.info, CallerImage::of(api::surface_of(frame))));
}

void VideoWidget::set_frame(const VideoFrame<YuvPlanes<cv::Mat>>& frame) {
  state_->inbox().put("a cv::Mat", presented_as(frame.info, CallerImage::of(frame.picture)));
}

void VideoWidget::set_frame(const VideoFrame<cuda::View>& frame, cudaStream_t stream) {
  state_->inbox().put("CUDA memory",
                      presented_as(frame.info, CallerImage::of(api::surface_of(frame), stream)));
}

void VideoWidget::set_frame(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream) {
  state_->inbox().put("CUDA memory",
                      presented_as(frame.info, CallerImage::of(frame.picture, stream)));
}

void VideoWidget::set_annotated_image(const Surface<cv::Mat>& image, const Annotations& annotations,
                                      const FrameInfo& info) {
  state_->inbox().put("a cv::Mat", presented_as(info, CallerImage::of(image)), annotations);
}

void VideoWidget::set_annotated_image(const Surface<opencl::View>& image, cl_command_queue queue,
                                      const Annotations& annotations, const FrameInfo& info) {
  state_->inbox().put("OpenCL memory", presented_as(info, CallerImage::of(image, queue)),
                      annotations);
}

void VideoWidget::set_annotated_image(const Surface<cuda::View>& image, cudaStream_t stream,
                                      const Annotations& annotations, const FrameInfo& info) {
  state_->inbox().put("CUDA memory", presented_as(info, CallerImage::of(image, stream)),
                      annotations);
}

void VideoWidget::set_annotations_visible(AnnotationKind kind, bool visible) {
  canvas().set_annotations_visible(kind, visible);
  state_->schedule_probe();
}

bool VideoWidget::are_annotations_visible(AnnotationKind kind) const {
  return canvas().are_annotations_visible(kind);
}

void VideoWidget::set_strategy(std::string_view strategy) {
  state_->images().set_strategy(strategy);
  state_->on_new_picture();
}

std::string VideoWidget::strategy() const {
  return state_->images().strategy();
}

void VideoWidget::set_filters(const Filters& filters) {
  state_->images().set_filters(detail::chain_of(filters));
  state_->on_new_picture();
}

void VideoWidget::set_filters(const std::vector<std::string>& specs) {
  set_filters(Filters(specs));
}

QString VideoWidget::why_through_host() const {
  return ui::to_qt(state_->images().why_through_host());
}

DisplaySettings VideoWidget::display() const {
  return canvas().view_settings().display;
}

void VideoWidget::set_display_range(std::optional<ValueRange> range) {
  change_display(canvas(), [&](DisplaySettings& display) { display.range = range; });
  canvas().set_range_fit(RangeFit::off);
}

void VideoWidget::set_range_fit(RangeFit fit) {
  canvas().set_range_fit(fit);
}

RangeFit VideoWidget::range_fit() const {
  return canvas().range_fit();
}

void VideoWidget::set_exposure(double stops) {
  change_display(canvas(), [&](DisplaySettings& display) { display.exposure = stops; });
}

void VideoWidget::set_colormap(Colormap colormap) {
  change_display(canvas(), [&](DisplaySettings& display) { display.colormap = colormap; });
}

std::optional<double> VideoWidget::zoom() const {
  return canvas().view_settings().zoom.scale;
}

void VideoWidget::set_zoom(double scale) {
  if (!(scale > 0)) {
    api::reject("a zoom has to be more than 0, and this is {}", scale);
  }
  state_->navigation().zoom_at_middle(scale);
}

void VideoWidget::zoom_to_fit() {
  state_->navigation().zoom_to_fit();
}

void VideoWidget::centre_on(QPoint pixel) {
  state_->navigation().centre_on({pixel.x(), pixel.y()});
}

std::optional<QPoint> VideoWidget::pixel_at(QPointF position) const {
  const std::optional<Point> pixel = state_->navigation().pixel_at(position);
  return pixel ? std::optional(QPoint(pixel->x, pixel->y)) : std::nullopt;
}

std::optional<PixelValue> VideoWidget::probe(QPoint pixel) const {
  const std::optional<PixelReading> reading = state_->images().read_pixel({pixel.x(), pixel.y()});
  if (!reading) {
    return std::nullopt;
  }
  return PixelValue{colour_of(reading->before, reading->before_format),
                    colour_of(reading->after, reading->after_format)};
}

std::optional<PixelData> VideoWidget::probe_values(QPoint pixel) const {
  const std::optional<PixelReading> reading = state_->images().read_pixel({pixel.x(), pixel.y()});
  if (!reading) {
    return std::nullopt;
  }
  return PixelData{cv::Vec4d(reading->before.data()), cv::Vec4d(reading->after.data()),
                   nits_of(reading->before, reading->before_format),
                   nits_of(reading->after, reading->after_format)};
}

void VideoWidget::set_overlay_visible(bool visible) {
  QMetaObject::invokeMethod(this, [this, visible] { canvas().set_overlay_visible(visible); });
}

void VideoWidget::set_scale_visible(bool visible) {
  canvas().set_scale_visible(visible);
}

void VideoWidget::set_probe_visible(bool visible) {
  state_->canvas();  // checks the thread
  state_->is_probe_visible = visible;
  state_->schedule_probe();
}

void VideoWidget::set_navigation_enabled(bool enabled) {
  state_->canvas();  // checks the thread
  state_->is_navigation_enabled = enabled;
}

QSize VideoWidget::sizeHint() const {
  return {960, 540};
}

void VideoWidget::initializeGL() {
  canvas().initialise_gl();
}

void VideoWidget::paintGL() {
  canvas().paint();
}

void VideoWidget::resizeEvent(QResizeEvent* event) {
  QOpenGLWidget::resizeEvent(event);
  canvas().schedule_overlay();
  canvas().refresh_scale();
  state_->schedule_probe();
}

void VideoWidget::wheelEvent(QWheelEvent* event) {
  constexpr double notches_per_octave = 3;
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  if (notches == 0 || !state_->is_navigation_enabled) {
    event->ignore();
    return;
  }
  state_->navigation().move_pointer(event->position());
  state_->navigation().zoom_at_pointer(
      [&](double scale) { return scale * std::exp2(notches / notches_per_octave); });
  state_->schedule_probe();
}

// A mouse event that does not pan is marked as ignored, so that the parent widget receives it too.

void VideoWidget::mousePressEvent(QMouseEvent* event) {
  state_->pressed_at = event->position();
  state_->navigation().move_pointer(event->position());
  event->setAccepted(state_->is_navigation_enabled && zoom().has_value());
}

void VideoWidget::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = event->position();
  if (const std::optional<QPointF> start = state_->pressed_at;
      start && (position - *start).manhattanLength() >= QApplication::startDragDistance()) {
    state_->pressed_at.reset();
  }
  bool has_panned = false;
  if (state_->is_navigation_enabled &&
      event->buttons().testAnyFlags(Qt::LeftButton | Qt::MiddleButton)) {
    has_panned = state_->navigation().drag_to(position);
  } else {
    state_->navigation().move_pointer(position);
  }
  if (has_panned) {
    setCursor(Qt::ClosedHandCursor);
  }
  event->setAccepted(has_panned);
  state_->schedule_probe();
}

void VideoWidget::mouseReleaseEvent(QMouseEvent* event) {
  if (cursor().shape() == Qt::ClosedHandCursor) {
    setCursor(Qt::CrossCursor);
  }
  event->setAccepted(state_->is_navigation_enabled && zoom().has_value());
  const std::optional<QPointF> pressed_at = std::exchange(state_->pressed_at, std::nullopt);
  if (const std::optional<QPoint> pixel = pressed_at ? pixel_at(event->position()) : std::nullopt) {
    emit clicked(*pixel, event->button());
  }
}

void VideoWidget::mouseDoubleClickEvent(QMouseEvent* event) {
  mousePressEvent(event);  // Qt sends this in place of the second press
  emit double_clicked();
}

void VideoWidget::leaveEvent(QEvent* /*event*/) {
  state_->navigation().move_pointer(std::nullopt);
  state_->schedule_probe();
}

ui::Canvas& VideoWidget::canvas() const {
  return state_->canvas();
}

ui::Navigation& VideoWidget::navigation() const {
  return state_->navigation();
}

}  // namespace blitlens
