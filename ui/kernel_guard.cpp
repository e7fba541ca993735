#include "ui/kernel_guard.hpp"

#include <utility>

#include "ui/settings_file.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

constexpr auto running_kernels_key = "running_kernels";

/// Empty unless it is an OpenCL kernel that is on.
QString path_to_guard(const PresetStep& step) {
  const SharedKernelSource& kernel = step.filter.kernel();
  return step.is_on && kernel && kernel->language == KernelLanguage::opencl
             ? path_to_qt(kernel->path)
             : QString();
}

}  // namespace

QStringList KernelGuard::switch_off_suspects(Preset& chain) {
  const QStringList suspects = stored_setting(running_kernels_key).toStringList();
  QStringList lines;
  for (PresetStep& step : chain) {
    if (const QString path = path_to_guard(step); !path.isEmpty() && suspects.contains(path)) {
      step.is_on = false;
      lines.append(path +
                   " is switched off, since it was last run by a window that has not closed.");
    }
  }
  return lines;
}

void KernelGuard::follow(const Preset& chain) {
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
