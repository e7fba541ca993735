#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/backends/opencl/services.hpp"
#include "core/filters/filter.hpp"
#include "tests/support/shell.hpp"

// Kernels that hang or write outside the picture harm a GPU's other users. They run only on the
// device that `cpu_opencl_device` gives, in suites with OnCpuOpenCl in their names.
namespace blitlens::test {

/// The choice of a CPU OpenCL device, or nothing if there is no such device.
inline std::optional<DeviceChoice> cpu_opencl_device() {
  try {
    // GPUs are listed first, so a CPU device would be last.
    const DeviceChoice last{.opencl = static_cast<int>(opencl::device_names().size()) - 1};
    Backends backends(last);
    return opencl::runs_on_gpu(backends) ? std::nullopt : std::optional(last);
  } catch (const Unavailable&) {
    return std::nullopt;
  }
}

/// The source of a kernel that copies its pixel and then runs `statements`, which may use `x`, `y`
/// and the parameter `amount`.
inline std::string copying_kernel(std::string_view statements) {
  return fmt::format(R"(// param amount 0 -100 100
kernel void filter(global const uint* src, int src_pitch, global uint* dst, int dst_pitch,
                   int width, int height, int frame, float amount) {{
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  dst[y * dst_pitch / 4 + x] = src[y * src_pitch / 4 + x];
  {}
}})",
                     statements);
}

inline constexpr auto endless_from_frame_3 =
    "for (volatile int i = 0; frame >= 3 && i < width;) dst[0] = src[0];";
inline constexpr auto writing_amount_rows_off =
    "if (y + amount < 0 || y + amount >= height) "
    "dst[(y + (int)amount) * dst_pitch / 4 + x] = 0;";

/// Writes the kernel file, and returns the filter spec that runs it.
inline std::string kernel_spec(const std::string& name, const std::string& text) {
  return "kernel:file=" + write_file(name, text).string();
}

}  // namespace blitlens::test
