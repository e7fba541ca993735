#include "core/backends/opencl/runtime/refusals.hpp"

#include "core/gl/context.hpp"

namespace blitlens::opencl {

std::string driver_advice(std::string_view renderer) {
  const auto names = [&](std::string_view word) {
    return renderer.find(word) != std::string_view::npos;
  };
  if (names("Intel")) {
    return "intel-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=iris";
  }
  if (names("AMD") || names("Radeon")) {
    return "mesa-opencl-icd 23.1 or later with RUSTICL_ENABLE=radeonsi, or ROCm's OpenCL";
  }
  if (names("NVIDIA")) {
    return "NVIDIA's driver with nvidia-opencl-icd";
  }
  return "nvidia-opencl-icd, intel-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=iris for "
         "Intel or radeonsi for AMD";
}

Refusal why_no_device(std::string_view renderer) {
  return {"no OpenCL device was found",
          fmt::format("install the GPU's OpenCL driver ({}), or pocl-opencl-icd for the CPU",
                      driver_advice(renderer))};
}

Refusal why_not_sharing(const FailedSharing& attempt) {
  if (!attempt.is_gpu) {
    return {
        fmt::format("OpenCL runs on the CPU ({}), which cannot share GL objects", attempt.device),
        "install or choose the OpenCL driver of the GPU that runs GL: " +
            driver_advice(attempt.renderer)};
  }
  if (gl::is_software(attempt.renderer)) {
    return gl::software_refusal(attempt.renderer);
  }
  if (attempt.is_nvidia && attempt.is_egl) {
    return {fmt::format("NVIDIA's OpenCL does not share with EGL: {}", attempt.status),
            "use an X11 display and --gl display, since it shares with GLX"};
  }
  // NVIDIA's extension list is not reliable: see `try_sharing` in device.cpp.
  if (!attempt.lists_gl_sharing && !attempt.is_nvidia) {
    return {fmt::format("the OpenCL driver of {} has no GL sharing", attempt.device),
            "install a driver that has cl_khr_gl_sharing, or use opencl-pinned or opencl-mapped"};
  }
  return {fmt::format("OpenCL on {} does not share with GL on {}: {}", attempt.device,
                      attempt.renderer, attempt.status),
          "run GL and OpenCL on the same GPU; --device chooses the OpenCL device"};
}

}  // namespace blitlens::opencl
