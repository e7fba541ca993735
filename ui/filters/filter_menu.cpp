#include "ui/filters/filter_menu.hpp"

#include <QFileDialog>

#include "core/base/path_in_errors.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/filters/files_in_use.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

FilterMenu::FilterMenu(const Actions& actions, ChainModel& model, FilesInUse& in_use,
                       QWidget* parent)
    : QMenu("Fi&lters", parent),
      model_(&model),
      in_use_(&in_use),
      catalogue_(addMenu(theme::icon("add"), "&Add")),
      preset_actions_{actions.load_preset, actions.save_preset} {
  catalogue_->setToolTipsVisible(true);
  add_action()->setToolTip("Add a filter to the end of the chain");
  for (const FilterKind& kind : filter_catalogue()) {
    QAction* action = catalogue_->addAction(heading_text(kind.name), this, [this, &kind] {
      try {
        model_->append({Filter(kind)});
      } catch (const Error& error) {
        emit failed(error.what());
      }
    });
    action->setObjectName("Add " + to_qt(kind.name));
    action->setToolTip(to_qt(kind.summary));
  }
  catalogue_->addSeparator();
  catalogue_->addAction(actions.add_kernel);
  QAction* remove_all = addAction("&Remove All", this, [this] { model_->replace({}); });
  remove_all->setObjectName(remove_all->iconText());
  addSeparator();
  addActions(preset_actions_);
  actions.load_preset->setIconText("Load…");
  actions.save_preset->setIconText("Save…");

  connect(actions.add_kernel, &QAction::triggered, this, [this] {
    file_dialog("Add Kernel", "CUDA and OpenCL kernels (*.cu *.cl)", &FilterMenu::add_kernel)
        ->open();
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

QFileDialog* FilterMenu::file_dialog(const QString& title, const QString& types,
                                     FileHandler handler) {
  auto* dialog = new QFileDialog(parentWidget(), title, folder_, types);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, handler](const QString& name) { try_file(handler, path_from_qt(name)); });
  return dialog;
}

void FilterMenu::try_file(FileHandler handler, const std::filesystem::path& path) {
  folder_ = path_to_qt(path.parent_path());
  try {
    (this->*handler)(path);
  } catch (const Error& error) {
    emit failed(error.what());
  }
}

void FilterMenu::add_kernel(const std::filesystem::path& path) {
  const Filter filter(read_kernel(path));
  with_path_in_errors(path, [&] { model_->append({filter}); });
  emit done("Added " + path_to_qt(path));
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
