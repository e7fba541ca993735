#pragma once

#include <string>
#include <string_view>

#include "core/base/error.hpp"

// Messages that explain why CUDA is unavailable. They do not depend on the CUDA Toolkit, so every
// build can test them.
namespace blitlens::cuda {

/// Formats a CUDA version number: 12040 becomes "12.4".
std::string version_text(int version);

/// `driver_version` is 0 if there is no driver. `error` is the message from cudaGetDeviceCount.
Refusal why_no_device(int driver_version, int runtime_version, std::string_view error);

/// The refusal for when GL's renderer is not a CUDA device.
Refusal why_gl_is_not_on_cuda(std::string_view renderer);

/// The refusal for when GL runs on a different CUDA device from the chosen one.
Refusal why_gl_is_on_other_device(int gl_ordinal, int chosen_ordinal);

[[noreturn]] void refuse_for_lack_of_cuda();

}  // namespace blitlens::cuda
