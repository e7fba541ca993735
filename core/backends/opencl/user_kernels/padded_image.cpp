#include "core/backends/opencl/user_kernels/padded_image.hpp"

namespace blitlens::opencl {

void PaddedImage::resize(const Device& device, const PictureFormat& format) {
  if (format == format_) {
    return;
  }
  format_ = {};  // stays empty if a call below throws
  sub_buffer_ = cl::Buffer();
  const PaddedLayout layout(format);
  whole_ = memory_.reserve(layout.bytes(), device).buffer();

  // The sub-buffer includes the trailing margin, because some devices discard writes beyond a
  // buffer's end, which would hide them from the check.
  const cl_buffer_region region{layout.margin_bytes(), layout.bytes() - layout.margin_bytes()};
  cl_int status = CL_SUCCESS;
  sub_buffer_ =
      whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer");
  format_ = format;
}

}  // namespace blitlens::opencl
