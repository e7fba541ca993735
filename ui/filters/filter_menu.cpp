#include "ui/filters/filter_menu.hpp"

#include <QFileDialog>

#include "core/base/path_in_errors.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/filters/files_in_use.hpp"
#include "ui/filters/kernel_files.hpp"
#include "ui/screen/screen.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr auto kernel_file_types = "CUDA and OpenCL kernels (*.cu *.cl)";

}  // namespace

FilterMenu::FilterMenu(const Actions& actions, ChainModel& model, FilesInUse& in_use,
                       Screen& screen, const CapabilityProbe& capability_probe, QWidget* parent)
    : QMenu("Fi&lters", parent),
      model_(&model),
      in_use_(&in_use),
      screen_(&screen),
      capability_probe_(&capability_probe),
      catalogue_(addMenu(theme::icon("add"), "&Add")),
      preset_actions_{actions.load_preset, actions.save_preset} {
  fill_catalogue(actions);
  add_bypass_action(actions);
  addSeparator();
  add_history_actions(actions);
  QAction* remove_all = addAction("&Remove All", this, [this] { model_->replace({}); });
  remove_all->setObjectName(remove_all->iconText());
  addSeparator();
  addActions(preset_actions_);
  actions.load_preset->setIconText("Load…");
  actions.save_preset->setIconText("Save…");

  connect(actions.new_kernel, &QAction::triggered, this, &FilterMenu::ask_for_new_kernel);
  connect(actions.add_kernel, &QAction::triggered, this, [this] {
    file_dialog("Add Kernel", kernel_file_types, &FilterMenu::add_kernel)->open();
  });
  connect(actions.load_preset, &QAction::triggered, this, [this] {
    file_dialog("Load Preset", "Presets (*.json);;All files (*)", &FilterMenu::load_preset)->open();
  });
  connect(actions.save_preset, &QAction::triggered, this, [this] {
    QFileDialog* dialog = file_dialog("Save Preset", "Presets (*.json)", &FilterMenu::save_preset);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setFileMode(QFileDialog::AnyFile);
    dialog->setDefaultSuffix("json");
    dialog->open();
  });
}

bool FilterMenu::open_if_filter_file(const std::filesystem::path& path) {
  const bool is_preset = path_to_qt(path).endsWith(".json", Qt::CaseInsensitive);
  if (!is_preset && !kernel_language_of(path)) {
    return false;
  }
  try_file(is_preset ? &FilterMenu::load_preset : &FilterMenu::add_kernel, path);
  return true;
}

void FilterMenu::fill_catalogue(const Actions& actions) {
  catalogue_->setToolTipsVisible(true);
  add_action()->setToolTip("Add a filter to the end of the chain");
  QAction* heading = catalogue_->addAction("In the selection only:");
  heading->setEnabled(false);
  heading->setVisible(false);
  connect(&screen_->selection(), &Selection::changed, this,
          [this, heading] { heading->setVisible(screen_->selection().rect().has_value()); });
  for (const FilterKind& kind : filter_catalogue()) {
    QAction* action = catalogue_->addAction(
        heading_text(kind.name), this, [this, &kind] { attempt([&] { append(Filter(kind)); }); });
    action->setObjectName("Add " + to_qt(kind.name));
    action->setToolTip(to_qt(kind.summary));
  }
  catalogue_->addSeparator();
  catalogue_->addActions({actions.new_kernel, actions.add_kernel});
  QMenu* examples = catalogue_->addMenu("&Example Kernels");
  for (const QString& name : example_kernels()) {
    QAction* action = examples->addAction(heading_text(name.toStdString()), this, [this, name] {
      attempt([&] { add_kernel(example_kernel_file(name, kernel_language())); });
    });
    action->setObjectName("Add example " + name);
  }
}

void FilterMenu::add_history_actions(const Actions& actions) {
  const QUndoStack* history = &model_->history();
  const auto update_texts = [history, undo = actions.undo, redo = actions.redo] {
    undo->setEnabled(history->canUndo());
    undo->setText(("&Undo " + history->undoText().replace('&', "&&")).trimmed());
    redo->setEnabled(history->canRedo());
    redo->setText(("Re&do " + history->redoText().replace('&', "&&")).trimmed());
  };
  update_texts();
  connect(history, &QUndoStack::indexChanged, this, update_texts);
  // The Filters panel may be hidden, so say what has changed.
  connect(actions.undo, &QAction::triggered, this, [this] {
    emit done("Undone: " + model_->history().undoText());
    model_->history().undo();
  });
  connect(actions.redo, &QAction::triggered, this, [this] {
    emit done("Redone: " + model_->history().redoText());
    model_->history().redo();
  });
  addActions({actions.undo, actions.redo});
}

void FilterMenu::add_bypass_action(const Actions& actions) {
  QAction* bypass = actions.bypass;
  addAction(bypass);
  connect(bypass, &QAction::triggered, this, [this](bool bypassed) {
    model_->set_bypassed(bypassed);
    if (model_->active_count() == 0) {
      emit done("No filter is on, so there is nothing to bypass");
    }
  });
  connect(model_, &ChainModel::changed, this, [this, bypass] {
    bypass->setChecked(model_->is_bypassed());
    screen_->show_bypass(model_->is_bypassed());
  });
  // A forgotten bypass must not export a face without its blur. So an export and a race always use
  // the filters, and the picture on screen is made to agree with them.
  for (const QAction* action : {actions.export_video, actions.race}) {
    connect(action, &QAction::triggered, this, [this] {
      if (model_->is_bypassed()) {
        model_->set_bypassed(false);
        emit done("The filters are on again, since Export and Race always use them");
      }
    });
  }
}

void FilterMenu::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    emit failed(error.what());
  }
}

void FilterMenu::append(Filter filter) {
  filter.set_region(screen_->selection().rect());
  model_->append({filter});
}

KernelLanguage FilterMenu::kernel_language() const {
  const std::optional<FrameMetadata>& frame = screen_->shown();
  const Strategy* best = frame ? frame->strategy : nullptr;
  if (best == nullptr || !best->backend->language) {
    best = nullptr;
    for (const auto& [strategy, refusal] : capability_probe_->diagnosis().probe_results) {
      if (!refusal && strategy->backend->language &&
          (best == nullptr || strategy->preference < best->preference)) {
        best = strategy;
      }
    }
  }
  return (best != nullptr ? best->backend->language : std::nullopt)
      .value_or(KernelLanguage::opencl);
}

void FilterMenu::ask_for_new_kernel() {
  const QString suffix = kernel_suffix(kernel_language());
  QFileDialog* dialog = file_dialog("New Kernel", kernel_file_types, &FilterMenu::new_kernel);
  if (kernel_folder_.isEmpty()) {
    attempt([&] { dialog->setDirectory(path_to_qt(user_kernel_folder())); });
  }
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setFileMode(QFileDialog::AnyFile);
  dialog->setOption(QFileDialog::DontConfirmOverwrite);  // the template replaces no file
  dialog->setDefaultSuffix(suffix);
  QString name = "kernel." + suffix;
  for (int number = 2; dialog->directory().exists(name); ++number) {
    name = QString("kernel-%1.%2").arg(number).arg(suffix);
  }
  dialog->selectFile(name);
  dialog->open();
}

QString& FilterMenu::folder_for(FileHandler handler) {
  const bool is_for_kernel =
      handler == &FilterMenu::add_kernel || handler == &FilterMenu::new_kernel;
  return is_for_kernel ? kernel_folder_ : preset_folder_;
}

QFileDialog* FilterMenu::file_dialog(const QString& title, const QString& types,
                                     FileHandler handler) {
  auto* dialog = new QFileDialog(parentWidget(), title, folder_for(handler), types);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, handler](const QString& name) { try_file(handler, path_from_qt(name)); });
  return dialog;
}

void FilterMenu::try_file(FileHandler handler, const std::filesystem::path& path) {
  folder_for(handler) = path_to_qt(path.parent_path());
  attempt([&] { (this->*handler)(path); });
}

void FilterMenu::add_kernel(const std::filesystem::path& path) {
  const Filter filter(read_kernel(path));
  with_path_in_errors(path, [&] { append(filter); });
  emit done("Added " + path_to_qt(path));
}

void FilterMenu::new_kernel(const std::filesystem::path& path) {
  with_path_in_errors(path, [&] { check_chain_length(model_->steps().size() + 1); });
  write_kernel_template(path);
  add_kernel(path);
  open_in_editor(path);
}

void FilterMenu::load_preset(const std::filesystem::path& path) {
  model_->replace(read_preset(path));
  in_use_->preset = path;
  emit done("Loaded " + path_to_qt(path));
}

void FilterMenu::save_preset(const std::filesystem::path& path) {
  save_file(path, preset_json(model_->steps(), path), preset_file, in_use_->video_and_kernels());
  in_use_->preset = path;
  emit done("Saved " + path_to_qt(path));
}

}  // namespace blitlens::ui
