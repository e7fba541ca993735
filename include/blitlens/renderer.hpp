#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "blitlens/filters.hpp"
#include "blitlens/timings.hpp"

namespace blitlens {

struct StrategyInfo {
  std::string id;       ///< such as "cuda-texture"
  std::string backend;  ///< such as "CUDA"
  std::string summary;
};

/// A GL_TEXTURE_2D of GL_RGBA8 that a Renderer owns. Its first row is the top of the picture.
struct RenderedTexture {
  unsigned name = 0;
  cv::Size size;
};

/// Takes your images through a filter chain into a texture in your own GL context, by any of the
/// viewer's strategies, and times every stage. It runs the pipeline that the viewer and the race run.
///
/// It belongs to the context that is current when it is made, of desktop OpenGL 3.3 or later. That
/// context must be current for every call and for the destructor. Its GL state is left as it was.
/// Work on a device is done in the CUDA or OpenCL context of your images, which has to outlive this.
class Renderer {
 public:
  /// As `set_strategy`.
  explicit Renderer(std::string_view strategy = "auto");
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// All strategies, whether or not they work here.
  static std::vector<StrategyInfo> strategies();
  /// Tries a strategy with a test pattern, which is slow the first time. Empty if it works here.
  std::string why_unavailable(std::string_view strategy);

  /// Takes a strategy's id, or "auto" for the best that works in the memory where the image is. A
  /// named strategy is never replaced by another: if it cannot work, this or `render` throws.
  void set_strategy(std::string_view strategy);
  /// The id of the strategy in use, and never "auto". Under "auto" it can change with each image.
  std::string strategy() const;

  // These copy the chain, and compile your own kernels. If they throw, the old chain stays.
  void set_filters(const Filters& filters);
  void set_filters(const std::vector<std::string>& specs);
  /// As Filters::reset_history.
  void reset_history();

  // These take images as Surface describes them, BGR or BGRA by default. GL commands that you issue
  // afterwards see the finished texture. It is valid until the next `render` succeeds, and the name
  // changes from call to call.
  //
  // The image may be changed again when the call returns, or for CUDA in order on the stream. A
  // strategy that cannot read the image's memory downloads it first, as the timings show. The first
  // calls are slow after a change of strategy, size or context, since they allocate and register.
  RenderedTexture render(const Surface<cv::Mat>& image);
  RenderedTexture render(const Surface<cuda::View>& image, cudaStream_t stream);
  /// Waits for the queue first. To stay on the GPU, the image has to be in a context that shares with
  /// this GL context, such as opencl::share_with_gl makes.
  RenderedTexture render(const Surface<opencl::View>& image, cl_command_queue queue);
  /// On OpenCV's queue.
  RenderedTexture render(const cv::UMat& image, std::optional<ChannelOrder> order = {});

  /// Why the last image passed through host memory. Empty if it stayed on the GPU.
  std::string why_through_host();

  /// The timings that the GPU has delivered since the last call, oldest first. They arrive a frame or
  /// two late, and this never waits for them. Only the newest 1024 are kept.
  std::vector<FrameTimings> take_timings();
  /// Waits until every image so far is complete, and its timings can be taken.
  void finish();

  /// As Filters::warnings.
  std::vector<std::string> warnings() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
