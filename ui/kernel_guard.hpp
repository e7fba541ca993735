#pragma once

#include <QStringList>

#include "core/base/ownership.hpp"
#include "core/filters/preset.hpp"

namespace blitlens::ui {

/// On a CPU's OpenCL a user's kernel can end the program, and would again at every start. So the
/// settings name the OpenCL kernels for as long as they run, and a crash leaves the names there.
class KernelGuard : Immovable {
 public:
  /// Switches off those that are still named, and returns a line about each.
  static QStringList switch_off_suspects(Preset& chain);

  KernelGuard() = default;
  ~KernelGuard() { follow({}); }

  /// Before the chain runs.
  void follow(const Preset& chain);

 private:
  QStringList running_;
};

}  // namespace blitlens::ui
