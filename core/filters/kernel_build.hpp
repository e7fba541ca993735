#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/ownership.hpp"

namespace blitlens {

/// A user's kernel, compiled for one backend, which alone knows what is in it.
class KernelBuild : Immovable {
 public:
  explicit KernelBuild(std::filesystem::path path) : path_(std::move(path)) {}
  virtual ~KernelBuild() = default;

  const std::filesystem::path& path() const { return path_; }

  /// Whether any run that has finished wrote into the margins around the picture. Never waits.
  virtual bool wrote_outside() const = 0;
  /// The line that tells the user so, if it did.
  std::optional<std::string> warning() const {
    if (!wrote_outside()) {
      return std::nullopt;
    }
    return path_.filename().string() +
           " wrote outside the picture; check its indices against width and height";
  }

  /// Whether `set_stop` has any effect.
  virtual bool can_be_stopped() const { return false; }
  /// While this is set, the kernel's loops end at once, and its result is of no use.
  virtual void set_stop(bool /*stop*/) {}

 private:
  std::filesystem::path path_;
};

using SharedKernelBuild = std::shared_ptr<KernelBuild>;

}  // namespace blitlens
