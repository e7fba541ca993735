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

/// A user's kernel file as it was at one moment. Each reading is another object, and is compiled
/// on its own.
struct KernelSource {
  std::filesystem::path path;  ///< absolute
  KernelLanguage language = KernelLanguage::opencl;
  std::string text;                   ///< without a byte-order mark; its lines are the file's
  std::vector<Parameter> parameters;  ///< from its `// param` lines
  /// For each argument after `frame`, the index of the parameter that it takes.
  std::vector<std::size_t> argument_order;
};

using SharedKernelSource = std::shared_ptr<const KernelSource>;

/// How a user's kernel fares on the strategy in use.
struct KernelReport {
  enum class State : std::uint8_t {
    compiling,
    running,
    rejected,   ///< by the compiler
    unsuited,   ///< to the strategy
    timed_out,  ///< and is left out until it is edited, or taken out of the chain and put back
  };

  SharedKernelSource source;
  State state = State::compiling;
  bool runs_earlier_build = false;  ///< in its place; otherwise it is left out until it runs
  std::string message;  ///< why not, or a warning if it runs; errors begin with file and line

  bool operator==(const KernelReport&) const = default;
};

}  // namespace blitlens
