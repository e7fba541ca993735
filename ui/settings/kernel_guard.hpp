#pragma once

#include <QStringList>

#include "core/base/ownership.hpp"
#include "core/filters/preset.hpp"

namespace blitlens::ui {

/// Prevents a crash loop. On a CPU OpenCL device a user's kernel can crash the program, and would
/// do so again at every start. The settings therefore list the OpenCL kernels while they run, and a
/// crash leaves them listed.
class KernelGuard : Immovable {
 public:
  /// Disables the steps of `chain` whose kernels are still listed, and returns a warning for each.
  static QStringList disable_crashed_kernels(Preset& chain);

  KernelGuard() = default;
  ~KernelGuard() { update_from({}); }

  /// Lists the enabled OpenCL kernels of `chain` in the settings. Call it before the chain runs.
  void update_from(const Preset& chain);

 private:
  QStringList running_;
};

}  // namespace blitlens::ui
