#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <QOpenGLWidget>

#include "blitlens/annotations.hpp"
#include "blitlens/display.hpp"
#include "blitlens/filters.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/surface.hpp"
#include "blitlens/video.hpp"

namespace blitlens {

namespace ui {
class Canvas;
class Navigation;
class PictureSource;
}  // namespace ui

/// The colour of one pixel as 8-bit R, G, B and alpha, with the default DisplaySettings.
struct PixelValue {
  cv::Vec4b source;
  cv::Vec4b filtered;
};

/// The true values of one pixel as R, G, B and alpha: whole numbers at the image's depth, or floats
/// as they are. A single-channel image has equal R, G and B.
struct PixelData {
  cv::Vec4d source;
  cv::Vec4d filtered;
  // The luminance, for PQ and HLG.
  std::optional<double> source_nits;
  std::optional<double> filtered_nits;
};

/// The widget that the viewer uses to show video. It renders your images through a filter chain and
/// a strategy, with an overlay of each stage's bytes and time. The wheel zooms, a drag pans, and a
/// label shows the value of the pixel under the pointer. It needs OpenGL 3.3. Set
/// Qt::AA_ShareOpenGLContexts before you create the QApplication.
///
/// Any thread may call `set_image`, `set_frame`, `set_annotated_image` and `set_overlay_visible`.
/// Off the GUI thread, the first three block until the image has been copied, and the copy replaces
/// any image that is still waiting to be shown. The other members are for the GUI thread, and throw
/// std::invalid_argument on any other.
class VideoWidget : public QOpenGLWidget {
  Q_OBJECT

 public:
  explicit VideoWidget(QWidget* parent = nullptr);
  ~VideoWidget() override;

  /// Makes OpenCV allocate this thread's UMats in an OpenCL context that the widget can read
  /// without a download. Call it before you create any UMat. Returns false, with the reason in Qt's
  /// log, if no OpenCL device supports GL sharing.
  bool share_with_opencv();

  // These show an image of depth CV_8U, CV_16U, CV_16F or CV_32F, with 1, 3 or 4 channels. If no
  // order is given, it is BGR or BGRA, unless it is an RGBA picture from VideoReader. Each call
  // copies the image within the same kind of memory, in order on the stream or queue. A device
  // image stays on the device if the strategy allows; see `why_through_host`.
  void set_image(const cv::Mat& image, std::optional<ChannelOrder> order = {});
  void set_image(const cv::UMat& image, std::optional<ChannelOrder> order = {});
  void set_image(const opencl::View& image, cl_command_queue queue,
                 std::optional<ChannelOrder> order = {});
  /// Also takes a GpuMat.
  void set_image(const cuda::View& image, cudaStream_t stream,
                 std::optional<ChannelOrder> order = {});

  // These show a frame from VideoReader, with its rotation, mirroring and pixel aspect applied.
  void set_frame(const VideoFrame<cv::Mat>& frame);
  void set_frame(const VideoFrame<YuvPlanes<cv::Mat>>& frame);
  void set_frame(const VideoFrame<cuda::View>& frame, cudaStream_t stream);
  void set_frame(const VideoFrame<cuda::Planes>& frame, cudaStream_t stream);

  // These show an image with boxes, points and a mask over it, which last until the next image.
  // `info` gives the rotation, mirroring and pixel aspect. A CUDA mask is copied on `stream`, or on
  // the default stream if the image is not CUDA's.
  void set_annotated_image(const Surface<cv::Mat>& image, const Annotations& annotations,
                           const FrameInfo& info = {});
  void set_annotated_image(const Surface<opencl::View>& image, cl_command_queue queue,
                           const Annotations& annotations, const FrameInfo& info = {});
  /// Also takes a GpuMat.
  void set_annotated_image(const Surface<cuda::View>& image, cudaStream_t stream,
                           const Annotations& annotations, const FrameInfo& info = {});
  /// Every kind is visible by default.
  void set_annotations_visible(AnnotationKind kind, bool visible);
  bool are_annotations_visible(AnnotationKind kind) const;

  // These work as in Renderer. A change applies immediately, including to the image on screen.
  void set_strategy(std::string_view strategy);
  std::string strategy() const;
  void set_filters(const Filters& filters);
  void set_filters(const std::vector<std::string>& specs);
  /// Why the last image passed through host memory. Empty if it stayed on the GPU.
  QString why_through_host() const;

  /// The settings in use. A fitted range appears here once the picture has been drawn.
  DisplaySettings display() const;
  /// Sets the values that are shown as black and white, or with no range the type's full range.
  /// The call also turns automatic fitting off, as set_range_fit(RangeFit::off) does.
  void set_display_range(std::optional<ValueRange> range);
  /// Each call fits the range anew. The range is then held until the images change in size or type,
  /// or it hides most of one. The default is RangeFit::if_needed.
  void set_range_fit(RangeFit fit);
  RangeFit range_fit() const;
  /// Brightens the picture by up to 20 stops, or darkens it.
  void set_exposure(double stops);
  void set_colormap(Colormap colormap);

  // Pixel coordinates below refer to the upright picture, with the origin at its top left.

  /// The number of screen pixels per picture pixel, so 1 is actual size. Empty while the picture is
  /// fitted to the widget.
  std::optional<double> zoom() const;
  /// Zooms about the middle of the view. The scale is clamped to the range of the mouse wheel.
  void set_zoom(double scale);
  void zoom_to_fit();
  /// Pans a zoomed picture to bring this pixel as near as possible to the middle of the view.
  void centre_on(QPoint pixel);
  /// The picture pixel at a position in the widget. Empty outside the picture.
  std::optional<QPoint> pixel_at(QPointF position) const;
  // These wait for the GPU, and read one pixel back. They are empty outside the picture.
  std::optional<PixelValue> probe(QPoint pixel) const;
  std::optional<PixelData> probe_values(QPoint pixel) const;

  // The overlay, the scale, the probe and navigation are all enabled by default.
  void set_overlay_visible(bool visible);
  /// The scale appears only for floats, or with a range, an exposure or a colour map.
  void set_scale_visible(bool visible);
  /// Shows or hides the label with the position and value of the pixel under the pointer.
  void set_probe_visible(bool visible);
  /// Sets whether the wheel zooms and a drag pans. The signals are emitted either way.
  void set_navigation_enabled(bool enabled);

  QSize sizeHint() const override;

 Q_SIGNALS:
  /// A button was pressed and released on the picture, with no drag in between.
  void clicked(QPoint pixel, Qt::MouseButton button);
  void double_clicked();
  /// The pointer is over this pixel.
  void pixel_hovered(QPoint pixel);
  /// The zoom, the pan or the display settings have changed, or the picture's format, filters or
  /// strategy.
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
