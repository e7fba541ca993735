#include "ui/settings/kernel_guard.hpp"

#include <utility>

#include "ui/settings/settings_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr auto running_kernels_key = "running_kernels";

/// The kernel's path if `step` is an enabled OpenCL kernel, and otherwise an empty string.
QString path_to_guard(const PresetStep& step) {
  const SharedKernelSource& kernel = step.filter.kernel();
  return step.is_on && kernel && kernel->language == KernelLanguage::opencl
             ? path_to_qt(kernel->path)
             : QString();
}

}  // namespace

QStringList KernelGuard::disable_crashed_kernels(Preset& chain) {
  const QStringList suspects = stored_setting(running_kernels_key).toStringList();
  QStringList lines;
  for (PresetStep& step : chain) {
    if (const QString path = path_to_guard(step); !path.isEmpty() && suspects.contains(path)) {
      step.is_on = false;
      lines.append(
          path + " is switched off, because the window that last ran it crashed or is still open.");
    }
  }
  return lines;
}

void KernelGuard::update_from(const Preset& chain) {
  QStringList running;
  for (const PresetStep& step : chain) {
    if (const QString path = path_to_guard(step); !path.isEmpty()) {
      running.append(path);
    }
  }
  if (running == running_) {
    return;
  }
  QStringList named = stored_setting(running_kernels_key).toStringList();
  for (const QString& path : std::exchange(running_, running) + running) {
    named.removeAll(path);
  }
  store_setting(running_kernels_key, named + running);
}

}  // namespace blitlens::ui
