#include "ui/playlist/playlist_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QListView>
#include <QToolButton>

#include "ui/playlist/playlist.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// Keeps the open file's row in sight. It takes no focus, so that all keys stay with the player.
class FileListView final : public QListView {
 public:
  explicit FileListView(FileList& files) : files_(&files) {
    setObjectName("playlist files");
    setAccessibleName("Playlist");
    setModel(&files);
    setUniformItemSizes(true);  // or every name in a huge folder would be measured
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setFrameShape(NoFrame);
    setSpacing(2);
    setViewportMargins(3, 2, 3, 2);
    connect(&files, &FileList::changed, this, &FileListView::show_open_row);
  }

 protected:
  void showEvent(QShowEvent* event) override {
    QListView::showEvent(event);
    show_open_row();
  }

 private:
  void show_open_row() {
    if (const std::optional<int> row = files_->open_row(); row && isVisible()) {
      for (const int shown : {*row - 1, *row + 1, *row}) {  // with the files before and after it
        scrollTo(files_->index(shown));
      }
    }
  }

  FileList* files_;
};

QToolButton* make_page_button(QAction* action, const char* icon) {
  auto* button = new QToolButton;
  button->setIcon(theme::icon(icon));
  button->setToolTip(action->statusTip() + " (" +
                     action->shortcut().toString(QKeySequence::NativeText) + ')');
  button->setAccessibleName(action->iconText());
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
  return button;
}

}  // namespace

PlaylistPanel::PlaylistPanel(Playlist& playlist, const Actions& actions) {
  FileList& files = playlist.files();
  auto* list = new FileListView(files);
  auto* position = new QLabel;
  position->setObjectName("playlist position");
  theme::use_secondary_colour(*position);

  auto* footer = new QHBoxLayout;
  footer->setContentsMargins(8, 0, 2, 0);
  footer->addWidget(position, 1);
  footer->addWidget(make_page_button(actions.previous_file, "up"));
  footer->addWidget(make_page_button(actions.next_file, "down"));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(2);
  column->addWidget(list, 1);
  column->addLayout(footer);

  connect(list, &QListView::clicked, &playlist,
          [&playlist](const QModelIndex& index) { playlist.open_row(index.row()); });
  connect(&files, &FileList::changed, position,
          [position, &files] { position->setText(files.position_text()); });
}

}  // namespace blitlens::ui
