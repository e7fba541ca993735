#include "core/backends/common/work.hpp"

#include <algorithm>

namespace blitlens {

WorkingFormat format_for_kernel(WorkingFormat input, const ops::UserKernel& kernel) {
  input.pixel = kernel.takes_floats ? rgba32f : rgba8;
  if (!kernel.takes_floats && input.colour.transfer != Transfer::sdr) {
    input.colour = {.range = Range::full};
    input.full_scale = 255;
  }
  return input;
}

bool Work::has_user_kernel() const {
  return std::ranges::any_of(passes, [](const Pass& pass) {
    return std::holds_alternative<ops::UserKernel>(pass.operation);
  });
}

bool Work::can_keep_yuv(const PictureFormat& source) const {
  return !source.has_field_chroma() && std::ranges::none_of(passes, [](const Pass& pass) {
    const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation);
    return (kernel != nullptr && !kernel->takes_floats) ||
           std::holds_alternative<ops::Sobel>(pass.operation) ||
           std::holds_alternative<ops::StencilKernel>(pass.operation);
  });
}

WorkingFormat Work::working_format(const PictureFormat& source) const {
  WorkingFormat format = working_format_for(source);
  if (returns_to_yuv) {
    format.pixel = rgba32f;
  }
  return format;
}

WorkingFormat Work::result_format(const PictureFormat& source) const {
  WorkingFormat format = working_format(source);
  for (const Pass& pass : passes) {
    if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
      format = format_for_kernel(format, *kernel);
    }
  }
  return format;
}

}  // namespace blitlens
