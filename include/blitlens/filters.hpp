#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"

namespace blitlens {

/// The viewer's filters, in place on your own memory.
///
/// A surface is RGBA as CV_8UC4, or YUV planes. For a region, pass `surface(rect)`: it is filtered
/// as a picture of its own. No byte outside it is read or written, and no padding is either. YUV
/// goes through 8-bit RGB and back, by its colour tags, without tone mapping.
class Filters {
 public:
  /// Each as `--filter` takes it, such as "gaussian:size=31". Kernels' files are read now.
  explicit Filters(const std::vector<std::string>& specs);
  /// The steps that are on in a chain that the viewer saved.
  static Filters from_preset(const std::filesystem::path& file);

  Filters(Filters&& other) noexcept;
  Filters& operator=(Filters&& other) noexcept;
  ~Filters();

  // These queue kernels and return. The first call compiles what it needs, and only a surface
  // larger than any before allocates. To `difference`, the frame before is that of the last call,
  // if it had the same size. They stay with the CUDA context that they first run in, and have to be
  // destroyed before it.
  void run(const cuda::View& rgba, cudaStream_t stream);
  void run(const cuda::Planes& yuv, cudaStream_t stream);
  void run(const opencl::View& rgba, cl_command_queue queue);
  void run(const opencl::Planes& yuv, cl_command_queue queue);

  // These block, on all cores.
  void run(const cv::Mat& rgba);
  void run(const YuvPlanes<cv::Mat>& yuv);

  /// A line for each kernel of your own that has written outside the picture. Such a kernel runs on
  /// a copy with margins, so your memory is unharmed. It never waits, and so knows only of the runs
  /// that the device has finished.
  std::vector<std::string> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
