#include "core/backends/cuda/runtime/refusals.hpp"

#include "core/gl/context.hpp"

namespace blitlens::cuda {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Refusal why_no_device(int driver_version, int runtime_version, std::string_view error) {
  if (driver_version == 0) {
    return {"no NVIDIA driver is installed", "install it, if this machine has an NVIDIA GPU"};
  }
  // Within a major version, an older driver runs a newer runtime.
  if (driver_version / 1000 < runtime_version / 1000) {
    return {fmt::format("the NVIDIA driver runs CUDA {}, and this build needs {}",
                        version_text(driver_version), version_text(runtime_version)),
            "update the driver, or build with an older CUDA Toolkit"};
  }
  return {fmt::format("CUDA finds no GPU: {}", error), "check nvidia-smi and CUDA_VISIBLE_DEVICES"};
}

Refusal why_gl_is_not_on_cuda(std::string_view renderer) {
  if (gl::is_software(renderer)) {
    return gl::software_refusal(renderer);
  }
  return {fmt::format("GL runs on another GPU, {}, which is not a CUDA device", renderer),
          "set __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"};
}

Refusal why_gl_is_on_other_device(int gl_ordinal, int chosen_ordinal) {
  return {fmt::format("GL runs on cuda:{}, and cuda:{} was chosen", gl_ordinal, chosen_ordinal),
          fmt::format("choose cuda:{}, or a strategy that copies through the host", gl_ordinal)};
}

void refuse_for_lack_of_cuda() {
  throw Unavailable({"this build has no CUDA", "install the CUDA Toolkit and build again"});
}

}  // namespace blitlens::cuda
