#include "ui/filters/chain_model.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/text_file.hpp"
#include "core/filters/spec.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int undo_limit = 1000;

/// Whether both steps have the same built-in filter or the same kernel file, whatever their values.
bool is_same_filter(const PresetStep& a, const PresetStep& b) {
  const SharedKernelSource& kernel = a.filter.kernel();
  return a.filter.kind() == b.filter.kind() && (!kernel || kernel->path == b.filter.kernel()->path);
}

}  // namespace

/// One step of the history: the whole chain before and after an edit.
class ChainModel::Edit final : public QUndoCommand {
 public:
  /// Consecutive edits with the same `drag` are merged, unless that is -1.
  Edit(ChainModel& model, const QString& text, Preset before, int drag)
      : QUndoCommand(text),
        model_(&model),
        before_(std::move(before)),
        after_(model.steps_),
        drag_(drag) {}

  void undo() override {
    is_applied_ = false;
    model_->restore(before_);
  }
  void redo() override {
    if (!is_applied_) {  // the stack also calls this for a new edit, which the model already has
      is_applied_ = true;
      model_->restore(after_);
    }
  }
  int id() const override { return drag_; }
  bool mergeWith(const QUndoCommand* next) override {
    after_ = dynamic_cast<const Edit&>(*next).after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  ChainModel* model_;
  Preset before_;
  Preset after_;
  int drag_;
  bool is_applied_ = true;
};

ChainModel::ChainModel(Preset initial) : steps_(std::move(initial)) {
  history_.setUndoLimit(undo_limit);
  connect(&watcher_, &FileWatcher::files_changed, this, &ChainModel::reload_kernels);
  notify_changed();
}

int ChainModel::active_count() const {
  return static_cast<int>(std::ranges::count(steps_, true, &PresetStep::is_on));
}

void ChainModel::set_bypassed(bool bypassed) {
  if (bypassed != is_bypassed_) {
    is_bypassed_ = bypassed;
    notify_changed();
  }
}

void ChainModel::set_dragging(bool dragging) {
  is_dragging_ = dragging;
  drags_ += dragging ? 1 : 0;
}

QString ChainModel::read_error(const KernelSource& kernel) const {
  const auto found = read_errors_.find(kernel.path);
  return found != read_errors_.end() ? found->second : QString();
}

QString ChainModel::why_switched_off(const SharedKernelSource& kernel) const {
  const auto found = switched_off_.find(kernel);
  return found != switched_off_.end() ? found->second : QString();
}

void ChainModel::switch_off(const SharedKernelSource& kernel, const QString& reason) {
  bool was_on = false;
  for (PresetStep& step : steps_) {
    if (step.is_on && step.filter.kernel() == kernel) {
      step.is_on = false;
      was_on = true;
    }
  }
  if (was_on) {
    switched_off_[kernel] = reason;
    notify_changed();
  }
}

void ChainModel::append(const FilterChain& filters) {
  check_chain_length(steps_.size() + filters.size());
  Preset before = steps_;
  for (const Filter& filter : filters) {
    disable_conflicts_with({filter});
    steps_.push_back({filter});
    emit appended();
  }
  record("Add " + label_of(filters.back()), std::move(before));
}

void ChainModel::set(int index, PresetStep step) {
  Preset before = steps_;
  if (!steps_[index].is_on) {
    disable_conflicts_with(step);
  }
  steps_[index] = std::move(step);
  record("Change " + label_of(steps_[index].filter), std::move(before), true);
}

void ChainModel::set_regions(const std::vector<int>& indices, const Rect& region) {
  Preset before = steps_;
  for (const int index : indices) {
    steps_[index].filter.set_region(region);
  }
  record("Change Region", std::move(before), true);
}

void ChainModel::move(int from, int to) {
  Preset before = steps_;
  steps_.erase(steps_.begin() + from);
  steps_.insert(steps_.begin() + to, before[from]);
  emit moved(from, to);
  record("Move " + label_of(steps_[to].filter), std::move(before));
}

void ChainModel::remove(int index) {
  Preset before = steps_;
  const QString text = "Remove " + label_of(steps_[index].filter);
  steps_.erase(steps_.begin() + index);
  emit removed(index);
  record(text, std::move(before));
}

void ChainModel::replace(Preset steps) {
  Preset before = std::exchange(steps_, std::move(steps));
  emit replaced();
  record(steps_.empty() ? "Remove All" : "Load Preset", std::move(before));
}

void ChainModel::record(const QString& text, Preset before, bool is_draggable) {
  is_dragging_ = is_dragging_ && is_draggable;
  if (before != steps_) {
    history_.push(new Edit(*this, text, std::move(before), is_dragging_ ? drags_ : -1));
  }
  is_bypassed_ = false;
  notify_changed();
}

/// Goes to a chain from the history. Its kernels keep their current text, and a kernel that was
/// switched off for misbehaving stays off.
void ChainModel::restore(Preset steps) {
  const bool keeps_cards = std::ranges::equal(steps, steps_, is_same_filter);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    PresetStep& step = steps[i];
    if (!step.filter.kernel()) {
      continue;
    }
    const auto current = keeps_cards
                             ? steps_.begin() + static_cast<std::ptrdiff_t>(i)
                             : std::ranges::find_if(steps_, std::bind_front(is_same_filter, step));
    if (current != steps_.end()) {
      step.filter = step.filter.with_kernel(current->filter.kernel());
    }
    step.is_on = step.is_on && !switched_off_.contains(step.filter.kernel());
  }
  steps_ = std::move(steps);
  read_kernel_files();
  is_bypassed_ = false;
  is_dragging_ = false;
  if (!keeps_cards) {
    emit replaced();
  }
  notify_changed();
}

void ChainModel::disable_conflicts_with(const PresetStep& added) {
  for (PresetStep& step : steps_) {
    if (added.needs_previous() && step.needs_previous()) {
      step.is_on = false;
      emit notice(QString("Only one filter can use the previous frame, so the other %1 is now off")
                      .arg(to_qt(step.filter.name())));
    }
  }
}

void ChainModel::notify_changed() {
  is_bypassed_ = is_bypassed_ && active_count() > 0;
  std::erase_if(switched_off_, [this](const auto& entry) {
    return std::ranges::none_of(steps_, [&](const PresetStep& step) {
      return !step.is_on && step.filter.kernel() == entry.first;
    });
  });
  QStringList paths;
  for (const PresetStep& step : steps_) {
    if (step.filter.kernel()) {
      paths.append(path_to_qt(step.filter.kernel()->path));
    }
  }
  watcher_.watch(paths);
  emit changed();
}

void ChainModel::reload_kernels() {
  if (read_kernel_files()) {
    notify_changed();
  }
}

bool ChainModel::read_kernel_files() {
  std::map<std::filesystem::path, QString> errors;
  bool has_new_text = false;
  for (PresetStep& step : steps_) {
    const SharedKernelSource held = step.filter.kernel();
    if (!held) {
      continue;
    }
    try {
      if (const SharedKernelSource now = read_kernel(held->path); now->text != held->text) {
        step.filter = step.filter.with_kernel(now);
        step.is_on = step.is_on || switched_off_.contains(held);
        has_new_text = true;
      }
    } catch (const BadFile& error) {
      errors[held->path] = error.what();
    }
  }
  const bool has_changed = errors != read_errors_ || has_new_text;
  read_errors_ = std::move(errors);
  return has_changed;
}

QString label_of(const Filter& filter) {
  return filter.kernel() ? to_qt(title_of(filter)) : heading_text(filter.name());
}

}  // namespace blitlens::ui
