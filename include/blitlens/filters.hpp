#pragma once

#include <filesystem>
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
  int step = 0;         ///< 1 for whole numbers, 2 for odd ones, and 0 for any number
  std::string accepts;  ///< for people, such as "an odd number from 3 to 63"
  std::vector<std::string> choices;  ///< if it is a choice, the names of the values 0, 1 and so on
};

struct FilterInfo {
  std::string name;     ///< "kernel" for a kernel of your own
  std::string summary;  ///< for a kernel of your own, its file
  std::vector<ParameterInfo> parameters;
};

/// A chain of the viewer's filters, run on your own memory and stream.
///
/// A surface is grey, BGR, RGBA or any other that Surface describes. Here three channels are BGR by
/// default, and four are RGBA. For a region, pass `surface(rect)`: it is filtered as a picture of its
/// own. No byte outside it is read or written, and no padding is either. YUV goes through 8-bit RGB
/// by its colour tags. HDR is tone-mapped, unless the target is YUV with the same transfer function.
class Filters {
 public:
  /// Each spec is as `--filter` takes it, such as "gaussian:size=31". Kernels' files are read now.
  explicit Filters(const std::vector<std::string>& specs);
  /// The enabled steps of a preset that the viewer saved.
  static Filters from_preset(const std::filesystem::path& file);

  Filters(Filters&& other) noexcept;
  Filters& operator=(Filters&& other) noexcept;
  ~Filters();

  /// Every built-in filter, with its default values.
  static std::vector<FilterInfo> available();
  /// This chain's filters in order, with their present values.
  std::vector<FilterInfo> steps() const;
  /// Changes a parameter of `steps()[step]` for the runs that follow. No kernel of yours is compiled
  /// again. Throws std::invalid_argument, and changes nothing, for an unknown name or a bad value.
  void set_parameter(std::size_t step, std::string_view name, double value);
  /// The `difference` filter compares a picture with that of the last run, if it had the same size.
  /// After this call, the next run has nothing to compare with, as after a seek or a cut.
  void reset_history();

  // On a device, `run` queues kernels and returns. The first call compiles what it needs, and only a
  // surface larger than any before allocates. The filters stay with the CUDA context that they first
  // run in, and have to be destroyed before it. On the host, `run` blocks and uses all cores.

  // In place.
  void run(const cuda::View& image, cudaStream_t stream, std::optional<ChannelOrder> order = {});
  void run(const cuda::Planes& yuv, cudaStream_t stream);
  void run(const opencl::View& image, cl_command_queue queue,
           std::optional<ChannelOrder> order = {});
  void run(const opencl::Planes& yuv, cl_command_queue queue);
  void run(const cv::Mat& image, std::optional<ChannelOrder> order = {});
  void run(const YuvPlanes<cv::Mat>& yuv);

  // From a source to a target of the same size, which you have allocated. Their formats may differ,
  // so an empty chain converts. They may overlap.
  void run(const Surface<cuda::View>& source, const Surface<cuda::View>& target,
           cudaStream_t stream);
  void run(const Surface<opencl::View>& source, const Surface<opencl::View>& target,
           cl_command_queue queue);
  void run(const Surface<cv::Mat>& source, const Surface<cv::Mat>& target);

  // Into a mapped GL_RGBA8 texture of the source's size, on the stream or queue that mapped it. The
  // last kernel writes the texture itself. For OpenCL, pass the mapping's `image()`.
  void run(const Surface<cuda::View>& source, const cuda::GlImage::Mapping& texture,
           cudaStream_t stream);
  void run(const Surface<opencl::View>& source, const opencl::ImageView& image,
           cl_command_queue queue);

  /// A line for each kernel of your own that has written outside the picture. Such a kernel runs on
  /// a copy with margins, so your memory is unharmed. This never waits, and so knows only of the runs
  /// that the device has finished.
  std::vector<std::string> warnings() const;

 private:
  friend const std::vector<Filter>& detail::chain_of(const Filters& filters);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
