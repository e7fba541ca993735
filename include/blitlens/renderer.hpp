#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "blitlens/display.hpp"
#include "blitlens/filters.hpp"
#include "blitlens/timings.hpp"

namespace blitlens {

struct StrategyInfo {
  std::string id;       ///< such as "cuda-texture"
  std::string backend;  ///< such as "CUDA"
  std::string summary;
};

/// A texture of a filtered picture's own values, with no tone mapping, range or colour map.
struct ValueTexture {
  unsigned name = 0;
  /// CV_8UC4 for GL_RGBA8, CV_16UC4 for GL_RGBA16, CV_32FC4 for GL_RGBA32F, CV_16UC1 for GL_R16, or
  /// CV_32FC1 for GL_R32F. A shader reads a single channel as grey.
  int type = CV_8UC4;
  /// The image's value that a shader reads as 1: for example 255, 1023 for P010, or 1 for floats.
  double full_scale = 255;
  ColourTags colour;
};

/// The result of Renderer::render, which the Renderer owns. Each texture is a GL_TEXTURE_2D whose
/// first row is the top of the picture.
struct RenderedTexture {
  unsigned name = 0;  ///< the picture as it is shown: GL_RGBA8, encoded as sRGB
  cv::Size size;
  ValueTexture values;  ///< the same texture as `name` if 8-bit values are shown as they are
};

/// Renders your images through a filter chain into a texture in your own GL context, using any of
/// the viewer's strategies, and times every stage. It uses the same pipeline as the viewer and the
/// race.
///
/// A Renderer belongs to the GL context that is current when it is constructed, which must be
/// desktop OpenGL 3.3 or later. That context must be current for every call and for the destructor,
/// and its GL state is preserved. Device work runs in the CUDA or OpenCL context of your images,
/// which must outlive the Renderer.
class Renderer {
 public:
  /// See `set_strategy` for the argument.
  explicit Renderer(std::string_view strategy = "auto");
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// All strategies, whether or not they work on the current machine.
  static std::vector<StrategyInfo> strategies();
  /// Why a strategy does not work, or empty if it does. The first call for each strategy is slow,
  /// because it renders a test pattern.
  std::string why_unavailable(std::string_view strategy);

  /// Selects a strategy by id. "auto" selects the best working strategy for the memory that each
  /// image is in. A named strategy is never replaced by another: if it cannot work, this call or
  /// `render` throws.
  void set_strategy(std::string_view strategy);
  /// The id of the strategy in use, and never "auto". Under "auto" it can change with each image.
  std::string strategy() const;

  // These copy the chain, and compile your own kernels. If they throw, the old chain stays.
  void set_filters(const Filters& filters);
  void set_filters(const std::vector<std::string>& specs);
  /// Discards a temporal filter's previous picture; see Filters::reset_history.
  void reset_history();
  /// Sets the range, exposure and colour map with which later images are shown. It changes neither
  /// what the filters see nor RenderedTexture::values.
  void set_display(const DisplaySettings& settings);

  // These accept the formats that Surface describes, and assume BGR or BGRA by default. GL commands
  // that you issue afterwards see the finished texture. The texture is valid until the next
  // `render` succeeds, and its GL name changes from call to call.
  //
  // You may modify the image as soon as the call returns; for CUDA, by work queued on the same
  // stream. A strategy that cannot read the image's memory downloads the image first, which shows
  // in the timings. The first calls after a change of strategy, size or context are slow, because
  // they allocate and register.
  RenderedTexture render(const Surface<cv::Mat>& image);
  RenderedTexture render(const Surface<cuda::View>& image, cudaStream_t stream);
  /// Waits for the queue first. To stay on the GPU, the image has to be in a context that shares
  /// with this GL context, such as opencl::share_with_gl makes.
  RenderedTexture render(const Surface<opencl::View>& image, cl_command_queue queue);
  /// Like the overload for opencl::View, using OpenCV's queue.
  RenderedTexture render(const cv::UMat& image, std::optional<ChannelOrder> order = {});

  /// Waits for the GPU, and downloads the last image's RenderedTexture::values. The Mat has that
  /// texture's type, so four channels are RGBA. Empty before the first image.
  cv::Mat read_values();

  /// Why the last image passed through host memory. Empty if it stayed on the GPU.
  std::string why_through_host();

  /// The timings that the GPU has delivered since the last call, oldest first. They arrive a frame
  /// or two late, and this never waits for them. Only the newest 1024 are kept. They end at the
  /// texture of values, and leave out the GL pass that makes the shown texture from it.
  std::vector<FrameTimings> take_timings();
  /// Waits until every image so far is complete, and its timings can be taken.
  void finish();

  /// Reports kernels of your own that wrote outside the picture; see Filters::warnings.
  std::vector<std::string> warnings() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
