#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"
#include "core/image/mat.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::benchmark {

/// The format of the target for such an input.
inline PictureFormat target_format(const PictureFormat& input) {
  return working_format_for(input).at(input.size);
}

inline cv::Mat host_target(const PictureFormat& input) {
  return {cv_size(input.size), cv_type(target_format(input))};
}

/// A library under test, with input pictures resident on its device. Each picture occupies a slot,
/// which also has its own target.
class Rig : Immovable {
 public:
  /// Queues the work on one slot.
  using Call = std::function<void(std::size_t slot)>;

  virtual ~Rig() = default;

  /// Uploads the inputs: host frames without padding, all in one working format, NV12 or P010.
  virtual void load(std::span<const Frame> frames) = 0;
  /// Every call that the library offers for running the chain on the loaded frames. May be empty.
  virtual std::vector<Call> calls_for(const FilterChain& chain) = 0;
  virtual void finish() = 0;
  /// Downloads a slot's target. Empty for a third-party library, whose borders and rounding differ.
  virtual cv::Mat result(std::size_t /*slot*/) { return {}; }
};

// Each factory throws Unavailable if the build or the machine lacks the library.
std::unique_ptr<Rig> cuda_rig(Backends& backends);
std::unique_ptr<Rig> opencl_rig(Backends& backends);
std::unique_ptr<Rig> umat_rig(Backends& backends);
std::unique_ptr<Rig> npp_rig(Backends& backends);
std::unique_ptr<Rig> cpu_rig();
std::unique_ptr<Rig> mat_rig();

/// The GPU's number of multiprocessors times their clock rate, in hertz.
double cuda_cycles_per_second(Backends& backends);
/// A rig that only copies each slot to its target with cudaMemcpyAsync, to measure memory
/// bandwidth.
std::unique_ptr<Rig> memcpy_rig(Backends& backends);

}  // namespace blitlens::benchmark
