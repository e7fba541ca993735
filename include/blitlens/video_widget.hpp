#pragma once

#include <cstdint>
#include <memory>

#include <QOpenGLWidget>

#include "blitlens/opencl.hpp"
#include "blitlens/video.hpp"

namespace blitlens {

/// Of a colour image's first three channels. OpenCV's own is BGR.
enum class ChannelOrder : std::uint8_t { bgr, rgb };

/// Shows images, fitted to its size, under the viewer's overlay of where their bytes and time went.
/// It needs OpenGL 3.3. Set Qt::AA_ShareOpenGLContexts before you make the QApplication.
///
/// Any thread may call `set_image`, `set_frame` and `set_overlay_visible`. Off the GUI thread, an
/// image is copied to host memory and queued, in place of any that is still waiting.
/// `share_with_opencv` and `why_through_host` throw std::invalid_argument there.
class VideoWidget : public QOpenGLWidget {
  Q_OBJECT

 public:
  explicit VideoWidget(QWidget* parent = nullptr);
  ~VideoWidget() override;

  /// Has OpenCV make this thread's UMats where the widget reaches them without a download. Call it
  /// before you make any. False, with the reason in Qt's log, if no OpenCL device shares with GL.
  bool share_with_opencv();

  // An image is CV_8UC1, CV_8UC3 or CV_8UC4. Each call takes a copy, in order on the stream or
  // queue. One on a device stays there, unless that device does not share with GL: the overlay and
  // `why_through_host` then say so.
  void set_image(const cv::Mat& image, ChannelOrder order = ChannelOrder::bgr);
  void set_image(const cv::UMat& image, ChannelOrder order = ChannelOrder::bgr);
  void set_image(const opencl::View& image, cl_command_queue queue,
                 ChannelOrder order = ChannelOrder::bgr);
  /// Also takes a GpuMat.
  void set_image(const cuda::View& image, cudaStream_t stream,
                 ChannelOrder order = ChannelOrder::bgr);

  // A reader's RGBA frames, upright and in their right shape.
  void set_frame(const VideoFrame<cv::Mat>& frame);
  void set_frame(const VideoFrame<cuda::View>& frame, cudaStream_t stream);

  /// Empty if the last image stayed on the GPU.
  QString why_through_host() const;

  /// It is visible at first.
  void set_overlay_visible(bool visible);

  QSize sizeHint() const override;

 protected:
  void initializeGL() override;
  void paintGL() override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
