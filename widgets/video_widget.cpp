#include "blitlens/video_widget.hpp"

#include <mutex>
#include <utility>

#include <QCoreApplication>
#include <QThread>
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
    if (is_on_gui_thread()) {
      put_now({"cv::Mat", image.size(), image.type(), order}, presentation, image);
    } else {
      post({{"cv::Mat", image.size(), image.type(), order}, presentation, image.clone()});
    }
  }

  /// `queue` is the stream or queue of an image on a device.
  void put(std::string_view kind, ChannelOrder order, const Presentation& presentation,
           const auto& image, auto queue) {
    ui::ImageSink::Label label{kind, image.size(), image.type(), order};
    if (is_on_gui_thread()) {
      put_now(label, presentation, image, queue);
      return;
    }
    label.why_downloaded = "it was set from another thread than the widget's";
    cv::Mat on_host(image.size(), image.type());
    copy(image, on_host, queue).wait();
    post({label, presentation, on_host});
  }

  bool is_on_gui_thread() const { return QThread::currentThread() == widget_->thread(); }

  void require_gui_thread(std::string_view call) const {
    if (!is_on_gui_thread()) {
      api::reject("VideoWidget::{} has to be called on the GUI thread", call);
    }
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
  /// An image that another thread has set, and the GUI thread has not yet taken.
  struct Posted {
    ui::ImageSink::Label label;
    Presentation presentation;
    cv::Mat image;
  };

  void put_now(const ui::ImageSink::Label& label, const Presentation& presentation,
               const auto& image, auto... queue) {
    take_posted();  // which is older
    upload(label, presentation, image, queue...);
  }

  void upload(const ui::ImageSink::Label& label, const Presentation& presentation,
              const auto& image, auto... queue) {
    sink_.put(label, presentation,
              [&](api::ImageUploader& uploader, Recorder& recorder) -> const gl::DeviceBuffer& {
                return uploader.upload(image, queue..., recorder);
              });
    widget_->update();
  }

  /// It replaces one that is still waiting, so a fast thread cannot fill the memory.
  void post(Posted posted) {
    ui::ImageSink::check(posted.label);
    const std::scoped_lock lock(posted_mutex_);
    if (!posted_) {
      QMetaObject::invokeMethod(widget_, [this] { show_posted(); }, Qt::QueuedConnection);
    }
    posted_ = std::move(posted);
  }

  std::optional<Posted> take_posted() {
    const std::scoped_lock lock(posted_mutex_);
    return std::exchange(posted_, std::nullopt);
  }

  void show_posted() {
    try {
      if (const std::optional<Posted> posted = take_posted()) {
        upload(posted->label, posted->presentation, posted->image);
      }
    } catch (const std::exception& error) {
      qWarning("blitlens::VideoWidget cannot show an image: %s", error.what());
    }
  }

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
  std::mutex posted_mutex_;
  std::optional<Posted> posted_;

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

bool VideoWidget::share_with_opencv() {
  state_->require_gui_thread("share_with_opencv");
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
  state_->require_gui_thread("why_through_host");
  return ui::to_qt(state_->sink().why_through_host());
}

void VideoWidget::set_overlay_visible(bool visible) {
  QMetaObject::invokeMethod(this, [this, visible] { state_->show_overlay(visible); });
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
