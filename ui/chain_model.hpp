#pragma once

#include <filesystem>
#include <map>

#include <QObject>

#include "core/filters/preset.hpp"
#include "ui/file_watcher.hpp"

namespace blitlens::ui {

/// The chain that the user is editing. Its kernels follow their files.
class ChainModel : public QObject {
  Q_OBJECT

 public:
  explicit ChainModel(Preset initial);

  const Preset& steps() const { return steps_; }
  FilterChain chain() const { return filters_that_are_on(steps_); }
  /// Why its file, as it is now, is not what the kernel holds. Empty if it is.
  QString read_error(const KernelSource& kernel) const;

  /// Why `switch_off` was called for it. Empty if it was not, or the kernel is on again.
  QString why_switched_off(const SharedKernelSource& kernel) const;

  /// For a kernel that has misbehaved. It is switched on again when its file changes.
  void switch_off(const SharedKernelSource& kernel, const QString& reason);
  /// Throws if the chain is full.
  void append(Filter filter);
  void set(int place, PresetStep step);
  void move(int from, int to);
  void remove(int place);
  void replace(Preset steps);

 signals:
  void appended();
  void moved(int from, int to);
  void removed(int place);
  void replaced();
  /// After any of those, and after any other change.
  void changed();
  /// Something was done that the user did not ask for.
  void remarked(const QString& remark);

 private:
  void give_way_to(const PresetStep& newcomer);
  void announce();
  void read_kernels_again();

  Preset steps_;
  std::map<std::filesystem::path, QString> read_errors_;
  std::map<SharedKernelSource, QString> switched_off_;
  FileWatcher watcher_;
};

}  // namespace blitlens::ui
