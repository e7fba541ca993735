#pragma once

#include <filesystem>
#include <functional>

#include <QMenu>

#include "core/filters/filter.hpp"
#include "ui/controls/actions.hpp"

class QFileDialog;

namespace blitlens::ui {

class CapabilityProbe;
class ChainModel;
class Screen;
struct FilesInUse;

/// The Filters menu: the filters that can be added, undo and bypass, and the file dialogs for
/// kernels and presets. A filter that is added while there is a selection is confined to it.
class FilterMenu : public QMenu {
  Q_OBJECT

 public:
  FilterMenu(const Actions& actions, ChainModel& model, FilesInUse& in_use, Screen& screen,
             const CapabilityProbe& capability_probe, QWidget* parent);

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

  void fill_catalogue(const Actions& actions);
  void add_history_actions(const Actions& actions);
  void add_bypass_action(const Actions& actions);
  /// Runs `work`, and emits `failed` if it throws.
  void attempt(const std::function<void()>& work);
  void append(Filter filter);
  /// The language of the strategy in use, or else that of the best strategy that runs kernels.
  KernelLanguage kernel_language() const;
  void ask_for_new_kernel();

  QString& folder_for(FileHandler handler);
  QFileDialog* file_dialog(const QString& title, const QString& types, FileHandler handler);
  void try_file(FileHandler handler, const std::filesystem::path& path);
  void add_kernel(const std::filesystem::path& path);
  void new_kernel(const std::filesystem::path& path);
  void load_preset(const std::filesystem::path& path);
  void save_preset(const std::filesystem::path& path);

  ChainModel* model_;
  FilesInUse* in_use_;
  Screen* screen_;
  const CapabilityProbe* capability_probe_;
  QMenu* catalogue_;
  QList<QAction*> preset_actions_;
  // Where the next file dialogs start.
  QString kernel_folder_;
  QString preset_folder_;
};

}  // namespace blitlens::ui
