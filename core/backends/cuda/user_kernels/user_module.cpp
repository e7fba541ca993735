#include "core/backends/cuda/user_kernels/user_module.hpp"

#include <atomic>
#include <vector>

#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::cuda {

UserModule::UserModule(const KernelSource& source, const Cubin& cubin) : KernelBuild(source.path) {
  *outside_flag() = 0;
  CUmodule module = nullptr;
  BLITLENS_DRIVER(cuModuleLoadData, &module, cubin.code.data());
  module_.reset(module);
  BLITLENS_DRIVER(cuModuleGetFunction, &function_, module, cubin.entry.c_str());
  // Check the limits now, because a failed launch would be reported as a failure of the strategy.
  int most = 0;
  BLITLENS_DRIVER(cuFuncGetAttribute, &most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function_);
  if (const int threads = user_kernel_group.width * user_kernel_group.height; most < threads) {
    throw Error("the kernel is launched in blocks of {} threads, but allows at most {}", threads,
                most);
  }
}

bool UserModule::wrote_outside() const {
  return std::atomic_ref(*outside_flag()).load() != 0;
}

void UserModule::unload(CUmodule module) {
  static_cast<void>(cudaDeviceSynchronize());  // the kernel may still be running
  static_cast<void>(BLITLENS_DRIVER_FUNCTION(cuModuleUnload)(module));
}

void UserModule::launch(const DevicePixels& source, const DevicePixels& target, FrameNumber number,
                        std::span<const float> arguments, cudaStream_t stream) const {
  // cuLaunchKernel takes a non-const pointer to each argument, hence the local copies.
  CudaAddress from = source.plane.start;
  CudaAddress to = target.plane.start;
  auto from_pitch = static_cast<int>(source.plane.pitch);
  auto to_pitch = static_cast<int>(target.plane.pitch);
  Size size = source.size;
  auto frame = static_cast<int>(number);
  std::vector<float> values(arguments.begin(), arguments.end());
  std::vector<void*> addresses{&from,       &from_pitch,  &to,   &to_pitch,
                               &size.width, &size.height, &frame};
  for (float& value : values) {
    addresses.push_back(&value);
  }
  const Size groups = kernels::groups_for(size, user_kernel_group);
  BLITLENS_DRIVER(cuLaunchKernel, function_, groups.width, groups.height, 1,
                  user_kernel_group.width, user_kernel_group.height, 1, 0, stream, addresses.data(),
                  nullptr);
}

}  // namespace blitlens::cuda
