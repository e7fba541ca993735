#pragma once

#include <filesystem>

#include <QMenu>

#include "ui/controls/actions.hpp"

class QFileDialog;

namespace blitlens::ui {

class ChainModel;
struct FilesInUse;

/// The Filters menu: the filters that can be added, and the file dialogs for kernels and presets.
class FilterMenu : public QMenu {
  Q_OBJECT

 public:
  FilterMenu(const Actions& actions, ChainModel& model, FilesInUse& in_use, QWidget* parent);

  QAction* add_action() const { return catalogue_->menuAction(); }
  const QList<QAction*>& preset_actions() const { return preset_actions_; }

  /// Adds a kernel or loads a preset, according to the file's extension. Returns false, and does
  /// nothing, for any other extension.
  bool open_if_filter_file(const std::filesystem::path& path);

 signals:
  void done(const QString& message);
  void failed(const QString& reason);

 private:
  using FileHandler = void (FilterMenu::*)(const std::filesystem::path& path);

  QFileDialog* file_dialog(const QString& title, const QString& types, FileHandler handler);
  void try_file(FileHandler handler, const std::filesystem::path& path);
  void add_kernel(const std::filesystem::path& path);
  void load_preset(const std::filesystem::path& path);
  void save_preset(const std::filesystem::path& path);

  ChainModel* model_;
  FilesInUse* in_use_;
  QMenu* catalogue_;
  QList<QAction*> preset_actions_;
  QString folder_;  // where the next file dialog starts
};

}  // namespace blitlens::ui
