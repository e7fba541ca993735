#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <optional>

#include "core/backend/backends.hpp"
#include "core/filters/filter.hpp"
#include "core/pipeline/strategy.hpp"

namespace blitlens {

/// Users' kernels, each compiled once, on a thread of its own. Destroying this waits for those.
class KernelBuilds : Immovable {
 public:
  explicit KernelBuilds(Backends& backends) : backends_(&backends) {}

  /// Blocks. Throws Unavailable if the strategy cannot run it, or else the compiler's first error.
  ops::UserKernel wait_for(const Filter& filter, const Strategy& strategy);

  struct Newest {
    std::optional<ops::UserKernel>
        kernel;  ///< this source's, or else the last good one of its file
    KernelReport report;
  };
  /// Starts compiling if need be, and returns at once.
  Newest newest(const Filter& filter, const Strategy& strategy);
  bool is_compiling(const SharedKernelSource& source) const;

  /// The KernelBuild::warning of the build that runs for this file.
  std::optional<std::string> warning(const std::filesystem::path& file) const;
  /// Its last good build no longer stands in for a later reading of the file.
  void distrust(const std::filesystem::path& file) { good_.erase(file); }

  /// For when the devices change.
  void forget();

 private:
  using Build = std::shared_future<SharedKernelBuild>;
  struct Good {
    SharedKernelSource source;
    SharedKernelBuild build;
  };

  const Build& build_of(const SharedKernelSource& source, const Strategy& strategy);
  /// Waits for it, and notes it as its file's last good one.
  void accept(const SharedKernelSource& source, const Build& build);
  std::optional<ops::UserKernel> last_good(const Filter& filter) const;

  Backends* backends_;
  std::map<std::weak_ptr<const KernelSource>, Build, std::owner_less<>> builds_;
  std::map<std::filesystem::path, Good> good_;
};

}  // namespace blitlens
