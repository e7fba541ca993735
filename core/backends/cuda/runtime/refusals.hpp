#pragma once

#include <string>
#include <string_view>

#include "core/base/error.hpp"

// Why CUDA does not work, in words. Free of the toolkit, so every build can test them.
namespace blitlens::cuda {

/// As CUDA counts them: 12040 is "12.4".
std::string version_text(int version);

/// `driver_version` is 0 where there is none. `error` is what cudaGetDeviceCount said.
Refusal why_no_device(int driver_version, int runtime_version, std::string_view error);

/// GL runs on something that is no CUDA device.
Refusal why_gl_is_foreign(std::string_view renderer);

/// GL runs on another CUDA device than the one that was chosen.
Refusal why_gl_is_elsewhere(int gl_ordinal, int chosen_ordinal);

[[noreturn]] void refuse_for_lack_of_cuda();

}  // namespace blitlens::cuda
