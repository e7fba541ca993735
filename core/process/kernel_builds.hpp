#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <optional>

#include "core/backends/common/backends.hpp"
#include "core/filters/filter.hpp"

namespace blitlens {

/// The report for a kernel that cannot be run at all.
KernelReport refused_kernel_report(SharedKernelSource source, const Refusal& refusal);

/// Compiles users' kernels, each version of a file once, with the backend for its language.
/// Destroying this waits for any compilation that is running in the background.
class KernelBuilds : Immovable {
 public:
  explicit KernelBuilds(Backends& backends) : backends_(&backends) {}

  /// Returns the filter's kernel, compiling it on the calling thread if necessary. Throws an Error
  /// with the compiler's errors, one per line.
  ops::UserKernel build(const Filter& filter);
  /// Like `build`, but throws only the first error, for subcommands that report a failure in one
  /// line.
  ops::UserKernel wait_for(const Filter& filter);

  struct Newest {
    /// The build of this version of the file, or else the file's last build that compiled.
    std::optional<ops::UserKernel> kernel;
    KernelReport report;
  };
  /// Returns the newest usable build without waiting, and starts a background compilation if
  /// needed.
  Newest newest(const Filter& filter);
  bool is_compiling(const SharedKernelSource& source) const;

  /// The KernelBuild::warning of the build that runs for this file.
  std::optional<std::string> warning(const std::filesystem::path& file) const;
  /// Stops using the file's last good build in place of a version that does not compile.
  void forget_last_good(const std::filesystem::path& file) { good_.erase(file); }

  /// Drops all builds, as is necessary when the devices change.
  void forget();

 private:
  using Build = std::shared_future<SharedKernelBuild>;
  struct GoodBuild {
    SharedKernelSource source;
    SharedKernelBuild build;
  };

  const Build& build_of(const SharedKernelSource& source, std::launch how);
  /// Waits for the build, and records it as its file's last good one. Throws if it has failed.
  void accept(const SharedKernelSource& source, const Build& build);
  std::optional<ops::UserKernel> last_good(const Filter& filter) const;

  Backends* backends_;
  std::map<std::weak_ptr<const KernelSource>, Build, std::owner_less<>> builds_;
  std::map<std::filesystem::path, GoodBuild> good_;
};

}  // namespace blitlens
