#pragma once

#include <filesystem>
#include <map>

#include <QObject>
#include <QUndoStack>

#include "core/filters/preset.hpp"
#include "ui/filters/file_watcher.hpp"

namespace blitlens::ui {

/// The filter chain that the user is editing, with the history of those edits. Kernels are reloaded
/// when their files change, which is not an edit.
class ChainModel : public QObject {
  Q_OBJECT

 public:
  explicit ChainModel(Preset initial);

  const Preset& steps() const { return steps_; }
  /// The filters that are switched on, whether or not they are bypassed.
  FilterChain chain() const { return enabled_filters(steps_); }
  int active_count() const;
  /// The filters that the picture on screen goes through: none while they are bypassed.
  FilterChain running_chain() const { return is_bypassed_ ? FilterChain() : chain(); }

  bool is_bypassed() const { return is_bypassed_; }
  /// Any edit ends the bypass, so that its effect can be seen. A chain with no active filter cannot
  /// be bypassed.
  void set_bypassed(bool bypassed);

  QUndoStack& history() { return history_; }
  /// Calls of `set` and `set_regions` between the start and the end of a drag are undone as one.
  void set_dragging(bool dragging);

  /// The error from the latest attempt to reload the kernel's file. Empty if that succeeded.
  QString read_error(const KernelSource& kernel) const;

  /// The reason that was passed to `switch_off` for this kernel. Empty if there was none, or if the
  /// kernel is on again.
  QString why_switched_off(const SharedKernelSource& kernel) const;

  /// Disables a kernel that has misbehaved. The kernel is enabled again when its file changes.
  void switch_off(const SharedKernelSource& kernel, const QString& reason);

  // Each of these edits is one step of the history.
  /// Throws, and adds nothing, if the chain has no room for all the filters.
  void append(const FilterChain& filters);
  void set(int index, PresetStep step);
  void set_regions(const std::vector<int>& indices, const Rect& region);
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
  class Edit;

  /// Adds the edit that has turned `before` into `steps_` to the history, and announces it.
  void record(const QString& text, Preset before, bool is_draggable = false);
  void restore(Preset steps);
  void disable_conflicts_with(const PresetStep& added);
  void notify_changed();
  void reload_kernels();
  /// Returns whether any kernel has new text, or a new error.
  bool read_kernel_files();

  Preset steps_;
  std::map<std::filesystem::path, QString> read_errors_;
  std::map<SharedKernelSource, QString> switched_off_;
  FileWatcher watcher_;
  bool is_bypassed_ = false;
  QUndoStack history_;
  int drags_ = 0;  // how many have started, which gives each drag's edits an id of their own
  bool is_dragging_ = false;
};

/// The name that the window shows for a filter, such as "Gaussian" or "edge.cl".
QString label_of(const Filter& filter);

}  // namespace blitlens::ui
