// Stands in for cuda_rig.cpp in a build without CUDA.

#include "core/base/error.hpp"
#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {
namespace {

[[noreturn]] void refuse_cuda() {
  throw Unavailable({"this build has no CUDA", "build with the CUDA Toolkit"});
}

}  // namespace

std::unique_ptr<Rig> cuda_rig(Backends& /*backends*/) {
  refuse_cuda();
}

std::unique_ptr<Rig> memcpy_rig(Backends& /*backends*/) {
  refuse_cuda();
}

double cuda_cycles_per_second(Backends& /*backends*/) {
  refuse_cuda();
}

}  // namespace blitlens::benchmark
