#pragma once

#include <QWidget>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class Playlist;

/// Lists the playlist's files, and opens the one that is clicked.
class PlaylistPanel : public QWidget {
  Q_OBJECT

 public:
  PlaylistPanel(Playlist& playlist, const Actions& actions);

  QSize sizeHint() const override { return {200, 200}; }
};

}  // namespace blitlens::ui
