#pragma once

#include <filesystem>
#include <map>

#include <QObject>

#include "core/filters/preset.hpp"
#include "ui/filters/file_watcher.hpp"

namespace blitlens::ui {

/// The filter chain that the user is editing. Kernels are reloaded when their files change.
class ChainModel : public QObject {
  Q_OBJECT

 public:
  explicit ChainModel(Preset initial);

  const Preset& steps() const { return steps_; }
  FilterChain chain() const { return enabled_filters(steps_); }
  /// The error from the latest attempt to reload the kernel's file. Empty if that succeeded.
  QString read_error(const KernelSource& kernel) const;

  /// The reason that was passed to `switch_off` for this kernel. Empty if there was none, or if the
  /// kernel is on again.
  QString why_switched_off(const SharedKernelSource& kernel) const;

  /// Disables a kernel that has misbehaved. The kernel is enabled again when its file changes.
  void switch_off(const SharedKernelSource& kernel, const QString& reason);
  /// Throws if the chain is full.
  void append(Filter filter);
  void set(int index, PresetStep step);
  void move(int from, int to);
  void remove(int index);
  void replace(Preset steps);

 signals:
  void appended();
  void moved(int from, int to);
  void removed(int index);
  void replaced();
  /// Emitted after every change to the chain, including those that have a signal above.
  void changed();
  /// Describes a change that the model made by itself, such as disabling a conflicting filter.
  void notice(const QString& message);

 private:
  void disable_conflicts_with(const PresetStep& added);
  void notify_changed();
  void reload_kernels();

  Preset steps_;
  std::map<std::filesystem::path, QString> read_errors_;
  std::map<SharedKernelSource, QString> switched_off_;
  FileWatcher watcher_;
};

}  // namespace blitlens::ui
