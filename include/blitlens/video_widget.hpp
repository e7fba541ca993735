#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <QOpenGLWidget>

#include "blitlens/filters.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/video.hpp"

namespace blitlens {

namespace ui {
class Canvas;
class Navigation;
class PictureSource;
}  // namespace ui

/// One pixel as R, G, B and alpha.
struct PixelValue {
  cv::Vec4b source;
  cv::Vec4b filtered;
};

/// The viewer's own picture. It shows your images through a filter chain and a strategy, under the
/// overlay of where their bytes and time went. The wheel zooms, a drag pans, and the pixel under
/// the pointer is shown with its value. It needs OpenGL 3.3. Set Qt::AA_ShareOpenGLContexts before
/// you make the QApplication.
///
/// Any thread may call `set_image`, `set_frame` and `set_overlay_visible`. Off the GUI thread, the
/// first two wait until the image has been copied, and it then replaces any that is still waiting
/// to be shown. The other members are for the GUI thread, and throw std::invalid_argument
/// elsewhere.
class VideoWidget : public QOpenGLWidget {
  Q_OBJECT

 public:
  explicit VideoWidget(QWidget* parent = nullptr);
  ~VideoWidget() override;

  /// Has OpenCV make this thread's UMats where the widget reaches them without a download. Call it
  /// before you make any. False, with the reason in Qt's log, if no OpenCL device shares with GL.
  bool share_with_opencv();

  // An image is CV_8UC1, CV_8UC3 or CV_8UC4. If no order is given it is BGR or BGRA, unless it is
  // VideoReader's RGBA. Each call takes a copy in the same memory, in order on the stream or queue.
  // An image on a device stays there if the strategy allows: `why_through_host` tells.
  void set_image(const cv::Mat& image, std::optional<ChannelOrder> order = {});
  void set_image(const cv::UMat& image, std::optional<ChannelOrder> order = {});
  void set_image(const opencl::View& image, cl_command_queue queue,
                 std::optional<ChannelOrder> order = {});
  /// Also takes a GpuMat.
  void set_image(const cuda::View& image, cudaStream_t stream,
                 std::optional<ChannelOrder> order = {});

  // A reader's frames, shown upright and in their right shape.
  void set_frame(const VideoFrame<cv::Mat>& frame);
  void set_frame(const VideoFrame<YuvPlanes<cv::Mat>>& frame);
  void set_frame(const VideoFrame<cuda::View>& frame, cudaStream_t stream);
  void set_frame(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream);

  // As in Renderer. A change applies at once, also to the image that is being shown.
  void set_strategy(std::string_view strategy);
  std::string strategy() const;
  void set_filters(const Filters& filters);
  void set_filters(const std::vector<std::string>& specs);
  /// Why the last image passed through host memory. Empty if it stayed on the GPU.
  QString why_through_host() const;

  // Pixels are those of the upright picture, from its top left.

  /// Screen pixels for each of the picture's, so 1 is actual size. Empty while the picture is
  /// fitted.
  std::optional<double> zoom() const;
  /// Keeps the middle of the view where it is. The scale is limited to what the wheel can reach.
  void set_zoom(double scale);
  void zoom_to_fit();
  /// Pans a zoomed picture so that this pixel is in the middle of the view, or as near as it can
  /// be.
  void centre_on(QPoint pixel);
  /// The pixel at a position in the widget. Empty beside the picture.
  std::optional<QPoint> pixel_at(QPointF position) const;
  /// Waits for the GPU, and reads one pixel back. Empty outside the picture.
  std::optional<PixelValue> probe(QPoint pixel) const;

  // All three are on at first.
  void set_overlay_visible(bool visible);
  /// The label with the position and value of the pixel under the pointer.
  void set_probe_visible(bool visible);
  /// Whether the wheel zooms and a drag pans. The signals do not depend on it.
  void set_navigation_enabled(bool enabled);

  QSize sizeHint() const override;

 signals:
  /// A button was pressed and released on the picture, with no drag in between.
  void clicked(QPoint pixel, Qt::MouseButton button);
  void double_clicked();
  /// The pointer is over this pixel.
  void pixel_hovered(QPoint pixel);
  /// The zoom, the position or the kind of picture has changed.
  void view_changed();
  /// The widget cannot draw, or cannot show an image that another thread has set.
  void failed(const QString& reason);

 protected:
  void initializeGL() override;
  void paintGL() override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

  // Private to Blitlens: the viewer shows its player's frames in place of your images.
  VideoWidget(std::unique_ptr<ui::PictureSource> source, QWidget* parent);
  ui::Canvas& canvas() const;
  ui::Navigation& navigation() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
