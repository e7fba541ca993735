#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blitlens/cuda.hpp"
#include "blitlens/gl_interop.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/surface.hpp"

namespace blitlens {

class Filter;
class Filters;

namespace detail {
const std::vector<Filter>& chain_of(const Filters& filters);
}

struct ParameterInfo {
  std::string name;
  double value = 0;
  double default_value = 0;
  double minimum = 0;
  double maximum = 0;
  int step = 0;                      ///< 1 for whole numbers, 2 for odd ones, and 0 for any number
  std::string accepts;               ///< a description, such as "an odd number from 3 to 63"
  std::vector<std::string> choices;  ///< for an enumeration, the names of values 0, 1, ...
};

struct FilterInfo {
  std::string name;     ///< "kernel" for a kernel of your own
  std::string summary;  ///< for a kernel of your own, the path of its file
  std::vector<ParameterInfo> parameters;
  std::optional<cv::Rect> region = std::nullopt;  ///< empty if it filters the whole picture
};

/// A chain of the viewer's filters, run on your own memory and stream.
///
/// The filters accept every format that Surface describes. In this class, three channels are BGR by
/// default and four are RGBA. If you pass `surface(rect)`, the rectangle is treated as a separate
/// picture, and neither the bytes outside it nor row padding are read or written.
///
/// A filter with `region=WxH+X+Y` in its spec changes only that rectangle, but reads around it. The
/// region is clipped to the picture. If it is wholly outside, `run` throws std::invalid_argument.
///
/// Filters run at the source's precision. Floats keep values outside 0 to 1, infinity and NaN. YUV
/// that is filtered in place, or into planes of the same format and tags, keeps every bit and its
/// sharp chroma: a sample changes only if the filters change it.
class Filters {
 public:
  /// Each spec has the syntax of `--filter`, such as "gaussian:size=31". The constructor reads the
  /// files of your own kernels.
  explicit Filters(const std::vector<std::string>& specs);
  /// Loads the enabled steps of a preset that the viewer saved.
  static Filters from_preset(const std::filesystem::path& file);
  /// The preset's enabled steps, followed by the specs.
  static Filters from_preset(const std::filesystem::path& file,
                             const std::vector<std::string>& specs);

  Filters(Filters&& other) noexcept;
  Filters& operator=(Filters&& other) noexcept;
  ~Filters();

  /// Every built-in filter, with its default values.
  static std::vector<FilterInfo> available();
  /// This chain's filters in order, with their current parameter values.
  std::vector<FilterInfo> steps() const;
  /// Replaces this chain's filters with a copy of another's. Unlike assignment, this keeps the
  /// device's memory and compiled code, and the previous picture if both chains have `difference`.
  void set_steps(const Filters& other);
  /// Changes a parameter of `steps()[step]` for later runs, without recompiling your own kernels.
  /// Throws std::invalid_argument, and changes nothing, for an unknown name or a bad value.
  void set_parameter(std::size_t step, std::string_view name, double value);
  /// Confines `steps()[step]` to a rectangle for later runs, or to none. The rectangle may reach
  /// beyond the picture on any side. Throws std::invalid_argument, and changes nothing, if it is
  /// empty or lies wholly at negative coordinates.
  void set_region(std::size_t step, const std::optional<cv::Rect>& region);
  /// Discards the previous picture, for example after a seek or a cut. The `difference` filter
  /// normally compares each picture with the previous run's, if the sizes match. After this call,
  /// the next run has nothing to compare with.
  void reset_history();

  // On a device, `run` queues kernels and returns without waiting. The first call compiles what it
  // needs, and later calls allocate only for a surface larger than any before. A Filters object is
  // tied to the CUDA context that it first runs in, and must be destroyed before that context. On
  // the host, `run` blocks and uses all cores.

  // These filter an image in place.
  void run(const cuda::View& image, cudaStream_t stream, std::optional<ChannelOrder> order = {});
  void run(const cuda::Planes& yuv, cudaStream_t stream);
  void run(const opencl::View& image, cl_command_queue queue,
           std::optional<ChannelOrder> order = {});
  void run(const opencl::Planes& yuv, cl_command_queue queue);
  void run(const cv::Mat& image, std::optional<ChannelOrder> order = {});
  void run(const YuvPlanes<cv::Mat>& yuv);

  // These filter a source into a target of the same size, which you allocate. The formats may
  // differ, so an empty chain performs a format conversion. The source and target may overlap.
  //
  // Values are scaled from the source's full scale to the target's. An image of 16 bits or floats
  // gets them with no other change, and so does a target with the source's colour tags. Any other
  // target gets the picture as it is shown, in sRGB, so HDR is tone-mapped.
  void run(const Surface<cuda::View>& source, const Surface<cuda::View>& target,
           cudaStream_t stream);
  void run(const Surface<opencl::View>& source, const Surface<opencl::View>& target,
           cl_command_queue queue);
  void run(const Surface<cv::Mat>& source, const Surface<cv::Mat>& target);

  // These filter into a mapped texture of the source's size, on the stream or queue that mapped it.
  // For OpenCL, pass the mapping's `image()`. GL_RGBA8 and GL_R8 get the picture as it is shown.
  // GL_RGBA16, GL_RGBA16F, GL_RGBA32F and their single-channel forms get the values.
  void run(const Surface<cuda::View>& source, const cuda::GlImage::Mapping& texture,
           cudaStream_t stream);
  void run(const Surface<opencl::View>& source, const opencl::ImageView& image,
           cl_command_queue queue);

  /// Returns a message for each kernel of your own that has written outside the picture. Your
  /// kernels run on a copy with guard margins, so your memory is unharmed. This call never waits,
  /// so it covers only the runs that the device has finished.
  std::vector<std::string> warnings() const;

 private:
  friend const std::vector<Filter>& detail::chain_of(const Filters& filters);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
