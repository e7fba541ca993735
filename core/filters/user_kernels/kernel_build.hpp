#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/ownership.hpp"

namespace blitlens {

/// A user's kernel, compiled for one backend. Each backend has its own subclass.
class KernelBuild : Immovable {
 public:
  explicit KernelBuild(std::filesystem::path path) : path_(std::move(path)) {}
  virtual ~KernelBuild() = default;

  const std::filesystem::path& path() const { return path_; }

  /// Whether any finished run wrote into the guard margins around the picture. Never blocks.
  virtual bool wrote_outside() const = 0;
  /// The warning to show the user if `wrote_outside`, and otherwise empty.
  std::optional<std::string> warning() const {
    if (!wrote_outside()) {
      return std::nullopt;
    }
    return path_.filename().string() +
           " wrote outside the picture; check its indices against width and height";
  }

  /// Whether `set_stop` has any effect.
  virtual bool can_be_stopped() const { return false; }
  /// While `stop` is set, the kernel's loops exit immediately and its output is invalid.
  virtual void set_stop(bool /*stop*/) {}

 private:
  std::filesystem::path path_;
};

using SharedKernelBuild = std::shared_ptr<KernelBuild>;

}  // namespace blitlens
