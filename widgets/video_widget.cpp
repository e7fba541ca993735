#include "blitlens/video_widget.hpp"

#include <QCoreApplication>
#include <QTimer>

#include "blitlens/gl_interop.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/gl/context.hpp"
#include "core/gl/presenter.hpp"
#include "widgets/frame_rate.hpp"
#include "widgets/image_sink.hpp"
#include "widgets/overlay.hpp"
#include "widgets/text.hpp"

namespace blitlens {
namespace {

/// OpenCV's use of an OpenCL context that shares with GL. It has to end while GL is still there.
struct OpenCvSharing : Immovable {
  OpenCvSharing() {
    const ui::UploadContext::Scope current(*gl);
    opencl = opencl::share_with_gl();
  }

  ~OpenCvSharing() {
    const ui::UploadContext::Scope current(*gl);
    opencl.getQueue().finish();
    opencl.release();
  }

  std::shared_ptr<ui::UploadContext> gl = ui::UploadContext::shared();
  cv::ocl::OpenCLExecutionContext opencl;
};

std::unique_ptr<OpenCvSharing>& opencv_sharing() {
  static std::unique_ptr<OpenCvSharing> sharing;
  return sharing;
}

}  // namespace

class VideoWidget::State : Immovable {
 public:
  explicit State(VideoWidget& widget) : widget_(&widget), overlay_(new ui::Overlay(&widget)) {
    overlay_->move(ui::Overlay::margin, ui::Overlay::margin);
    overlay_timer_.setSingleShot(true);
    overlay_timer_.setInterval(ui::Overlay::interval);
    overlay_timer_.callOnTimeout([this] { refresh_overlay(); });
  }

  ~State() { release_gl(); }

  void put(const cv::Mat& image, ChannelOrder order, const Presentation& presentation = {}) {
    api::check_two_dimensions(image.dims);
    put("cv::Mat", order, presentation, image);
  }

  /// `queue` is the image's stream or queue, if it has one.
  void put(std::string_view kind, ChannelOrder order, const Presentation& presentation,
           const auto& image, auto... queue) {
    sink_.put({kind, image.size(), image.type(), order}, presentation,
              [&](api::ImageUploader& uploader, Recorder& recorder) -> const gl::DeviceBuffer& {
                return uploader.upload(image, queue..., recorder);
              });
    widget_->update();
  }

  const ui::ImageSink& sink() const { return sink_; }

  void show_overlay(bool shown) {
    overlay_->setVisible(shown);
    schedule_overlay();
  }

  void schedule_overlay() {
    if (!overlay_->isHidden() && !overlay_timer_.isActive()) {
      overlay_timer_.start();
    }
  }

  void initialise_gl() {
    context_ending_ = QObject::connect(widget_->context(), &QOpenGLContext::aboutToBeDestroyed,
                                       [this] { release_gl(); });
    try {
      if (!QOpenGLContext::areSharing(widget_->context(), QOpenGLContext::globalShareContext())) {
        throw Error("it was made to render before it was shown, and so shares no textures");
      }
      gl::load_functions();
      presenter_.emplace();
    } catch (const std::exception& error) {
      qWarning("blitlens::VideoWidget cannot draw: %s", error.what());
    }
  }

  void paint() {
    gl::Presenter::clear();
    if (!presenter_) {
      return;
    }
    draw_recorder_.collect();
    const QSize pixels = widget_->size() * widget_->devicePixelRatioF();
    sink_.show([&](const Swapchain::Shown& shown) {
      presenter_->draw({shown.texture,
                        shown.texture,
                        shown.caption.presentation,
                        {pixels.width(), pixels.height()}},
                       shown.caption.configuration, draw_recorder_);
      if (shown.is_new) {
        rate_.add();
        schedule_overlay();
      }
    });
  }

 private:
  void refresh_overlay() {
    if (draw_recorder_.has_pending()) {
      widget_->makeCurrent();
      draw_recorder_.collect();
      widget_->doneCurrent();
    }
    overlay_->set_report(sink_.report({draws_.summary(), rate_.per_second()}),
                         ui::Overlay::Page::full,
                         widget_->size().shrunkBy(QMargins() + ui::Overlay::margin));
    if (sink_.has_figures_pending()) {
      schedule_overlay();
    }
  }

  void release_gl() {
    QObject::disconnect(context_ending_);
    widget_->makeCurrent();
    draw_recorder_.forget_pending();
    presenter_.reset();
    widget_->doneCurrent();
  }

  VideoWidget* widget_;
  ui::ImageSink sink_;
  ui::Overlay* overlay_;
  QTimer overlay_timer_;
  ui::FrameRate rate_;
  Statistics draws_;

  // Of the widget's own context.
  QMetaObject::Connection context_ending_;
  std::optional<gl::Presenter> presenter_;
  Recorder draw_recorder_{[this](const Ledger& ledger) { draws_.add(ledger); }};
};

VideoWidget::VideoWidget(QWidget* parent)
    : QOpenGLWidget(parent), state_(std::make_unique<State>(*this)) {
  setFormat(ui::gl_format());
}

VideoWidget::~VideoWidget() = default;

bool VideoWidget::share_with_opencv() {  // NOLINT(*-to-static): it needs the QApplication
  std::unique_ptr<OpenCvSharing>& sharing = opencv_sharing();
  if (!sharing) {
    try {
      sharing = std::make_unique<OpenCvSharing>();
    } catch (const Unavailable& unavailable) {
      qWarning("blitlens::VideoWidget has to download UMats: %s", unavailable.what());
      return false;
    }
    qAddPostRoutine([] { opencv_sharing().reset(); });
  }
  sharing->opencl.bind();
  return true;
}

void VideoWidget::set_image(const cv::Mat& image, ChannelOrder order) {
  state_->put(image, order);
}

void VideoWidget::set_image(const cv::UMat& image, ChannelOrder order) {
  if (image.empty() || image.u->handle == nullptr) {
    set_image(image.getMat(cv::ACCESS_READ), order);  // OpenCV has no device
  } else {
    state_->put("cv::UMat", order, {}, opencl::View(image), opencl::opencv_queue());
  }
}

void VideoWidget::set_image(const opencl::View& image, cl_command_queue queue, ChannelOrder order) {
  state_->put("OpenCL", order, {}, image, queue);
}

void VideoWidget::set_image(const cuda::View& image, cudaStream_t stream, ChannelOrder order) {
  state_->put("CUDA", order, {}, image, stream);
}

void VideoWidget::set_frame(const VideoFrame<cv::Mat>& frame) {
  state_->put(frame.picture, ChannelOrder::rgb, api::presentation_of(frame.info));
}

void VideoWidget::set_frame(const VideoFrame<cuda::View>& frame, cudaStream_t stream) {
  state_->put("CUDA", ChannelOrder::rgb, api::presentation_of(frame.info), frame.picture, stream);
}

QString VideoWidget::why_through_host() const {
  return ui::to_qt(state_->sink().why_through_host());
}

void VideoWidget::set_overlay_visible(bool visible) {
  state_->show_overlay(visible);
}

QSize VideoWidget::sizeHint() const {
  return {960, 540};
}

void VideoWidget::initializeGL() {
  state_->initialise_gl();
}

void VideoWidget::paintGL() {
  state_->paint();
}

void VideoWidget::resizeEvent(QResizeEvent* event) {
  QOpenGLWidget::resizeEvent(event);
  state_->schedule_overlay();
}

}  // namespace blitlens
