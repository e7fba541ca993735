#include "core/opencl/refusals.hpp"

#include "core/gl/context.hpp"

namespace blitlens::opencl {

Refusal why_not_sharing(const FailedSharing& attempt) {
  if (!attempt.is_gpu) {
    return {
        fmt::format("OpenCL runs on the CPU ({}), which cannot share GL objects", attempt.device),
        "install or choose the OpenCL driver of the GPU that runs GL"};
  }
  if (gl::is_software(attempt.renderer)) {
    return gl::software_refusal(attempt.renderer);
  }
  if (attempt.is_nvidia && attempt.is_egl) {
    return {fmt::format("NVIDIA's OpenCL does not share with EGL: {}", attempt.status),
            "use an X11 display and --gl display, since it shares with GLX"};
  }
  // NVIDIA's list says nothing: see `try_sharing`.
  if (!attempt.lists_gl_sharing && !attempt.is_nvidia) {
    return {fmt::format("the OpenCL driver of {} has no GL sharing", attempt.device),
            "install one that has cl_khr_gl_sharing, or use opencl-pinned or opencl-mapped"};
  }
  return {fmt::format("OpenCL on {} does not share with GL on {}: {}", attempt.device,
                      attempt.renderer, attempt.status),
          "run GL and OpenCL on the same GPU; --device chooses OpenCL's"};
}

}  // namespace blitlens::opencl
