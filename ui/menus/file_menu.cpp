#include "ui/menus/file_menu.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

#include "ui/filters/files_in_use.hpp"
#include "ui/menus/raw_dialog.hpp"
#include "ui/screen/screen.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/save.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QFileDialog* make_file_dialog(QWidget* parent, const QString& title) {
  auto* dialog = new QFileDialog(parent, title, QFileInfo(RecentFiles::paths().value(0)).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

}  // namespace

FileMenu::FileMenu(const Actions& actions, Screen& video, FilesInUse& in_use, QWidget* parent)
    : QMenu("&File", parent), video_(&video), in_use_(&in_use) {
  auto* recent = new RecentFiles(this);
  addAction(actions.open);
  addMenu(recent);
  addActions({actions.open_sequence, actions.open_folder, actions.open_raw, actions.open_demo});
  addSeparator();
  addActions({actions.save_frame, actions.copy_frame, actions.export_video});
  addSeparator();
  addAction(actions.quit);

  connect(actions.open, &QAction::triggered, this,
          [this] { ask_for_file("Open Video", [this](const Input& input) { open({input}); }); });
  connect(actions.open_sequence, &QAction::triggered, this, [this] {
    ask_for_file("Open Any Image of a Sequence", [this](Input input) {
      input.is_sequence = true;
      open({input});
    });
  });
  connect(actions.open_folder, &QAction::triggered, this, [this] {
    ask_for_file("Open Folder of Images", [this](const Input& input) { open({input}); }, true);
  });
  connect(actions.open_raw, &QAction::triggered, this, [this] {
    ask_for_file("Open Raw Frames", [this](const Input& input) { ask_for_raw_format({input}); });
  });
  connect(recent, &RecentFiles::chosen, this,
          [this](const QString& path) { open({path_from_qt(path)}); });
  connect(actions.open_demo, &QAction::triggered, this, [this] { open({demo_clip()}); });
  connect(actions.save_frame, &QAction::triggered, this, &FileMenu::save_frame);
  connect(actions.copy_frame, &QAction::triggered, this, &FileMenu::copy_frame);
}

void FileMenu::open(const OpenRequest& request) {
  if (!request.input.raw && is_headerless(request.input.path)) {
    ask_for_raw_format(request);
  } else {
    emit open_requested(request);
  }
}

void FileMenu::remember(const Input& input) {
  in_use_->video = input;
  // The recent list stores only paths, so it omits inputs that a path alone would not reopen.
  if (!is_demo_clip(input.path) && !input.is_sequence &&
      (!input.raw || is_headerless(input.path))) {
    RecentFiles::remember(path_to_qt(input.path));
  }
}

void FileMenu::ask_for_file(const QString& title, const std::function<void(Input)>& then,
                            bool is_folder) {
  QFileDialog* dialog = make_file_dialog(parentWidget(), title);
  dialog->setFileMode(is_folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [then](const QString& path) { then(path_from_qt(path)); });
  dialog->open();
}

void FileMenu::ask_for_raw_format(const OpenRequest& request) {
  auto* dialog = new RawDialog(request.input.path, parentWidget());
  connect(dialog, &QDialog::accepted, this, [this, dialog, request] {
    OpenRequest described = request;
    described.input = dialog->input();
    described.input.is_sequence = request.input.is_sequence;
    emit open_requested(described);
  });
  dialog->open();
}

void FileMenu::save_frame() {
  // Grab now, since playback continues behind the dialog.
  const QImage frame = video_->grab_frame();
  const FrameNumber number = video_->shown().value_or(FrameMetadata{}).presentation.number;
  QFileDialog* dialog = make_file_dialog(parentWidget(), QString("Save Frame %1").arg(number));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter("PNG (*.png)");
  dialog->setDefaultSuffix("png");
  dialog->selectFile(QFileInfo(title_of(in_use_->video.path)).completeBaseName() + '-' +
                     QString::number(number) + ".png");
  connect(dialog, &QFileDialog::fileSelected, this, [this, frame](const QString& name) {
    savers_.start([this, frame, name, inputs = in_use_->all()] {
      try {
        save_png(frame, path_from_qt(name), inputs);
        emit done("Saved " + name);
      } catch (const Error& error) {
        emit failed(error.what());
      }
    });
  });
  dialog->open();
}

void FileMenu::copy_frame() {
  QApplication::clipboard()->setImage(video_->grab_frame());
  emit done(QString("Copied frame %1")
                .arg(video_->shown().value_or(FrameMetadata{}).presentation.number));
}

}  // namespace blitlens::ui
