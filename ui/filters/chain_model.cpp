#include "ui/filters/chain_model.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text_file.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

ChainModel::ChainModel(Preset initial) {
  connect(&watcher_, &FileWatcher::files_changed, this, &ChainModel::reload_kernels);
  replace(std::move(initial));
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

void ChainModel::append(Filter filter) {
  check_chain_length(steps_.size() + 1);
  PresetStep step{std::move(filter)};
  disable_conflicts_with(step);
  steps_.push_back(std::move(step));
  emit appended();
  notify_changed();
}

void ChainModel::set(int index, PresetStep step) {
  if (!steps_[index].is_on) {
    disable_conflicts_with(step);
  }
  steps_[index] = std::move(step);
  notify_changed();
}

void ChainModel::move(int from, int to) {
  PresetStep step = std::move(steps_[from]);
  steps_.erase(steps_.begin() + from);
  steps_.insert(steps_.begin() + to, std::move(step));
  emit moved(from, to);
  notify_changed();
}

void ChainModel::remove(int index) {
  steps_.erase(steps_.begin() + index);
  emit removed(index);
  notify_changed();
}

void ChainModel::replace(Preset steps) {
  steps_ = std::move(steps);
  emit replaced();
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
  if (errors != read_errors_ || has_new_text) {
    read_errors_ = std::move(errors);
    notify_changed();
  }
}

}  // namespace blitlens::ui
