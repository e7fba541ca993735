#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/filters/parameter.hpp"

namespace blitlens {

enum class KernelLanguage : std::uint8_t { cuda, opencl };

/// A snapshot of a user's kernel file. Each reload creates a new object, which is compiled
/// separately.
struct KernelSource {
  std::filesystem::path path;  ///< absolute
  KernelLanguage language = KernelLanguage::opencl;
  std::string text;                   ///< no byte-order mark; line numbers match the file
  std::vector<Parameter> parameters;  ///< from its `// param` lines
  /// For each argument after `frame`, the index of the parameter that it takes.
  std::vector<std::size_t> argument_order;
  bool takes_floats = false;  ///< it has the line `// pixels float`
};

using SharedKernelSource = std::shared_ptr<const KernelSource>;

/// The status of a user's kernel under the current strategy.
struct KernelReport {
  enum class State : std::uint8_t {
    compiling,
    running,
    rejected,   ///< the compiler reported errors
    unsuited,   ///< the current strategy cannot run this kernel
    timed_out,  ///< skipped until it is edited, or removed from the chain and added again
  };

  SharedKernelSource source;
  State state = State::compiling;
  /// The last good build runs instead; if false, the kernel is skipped.
  bool runs_earlier_build = false;
  /// Why the kernel is not running, or a warning if it is; compiler errors begin with file and
  /// line.
  std::string message;

  bool operator==(const KernelReport&) const = default;
};

}  // namespace blitlens
