#pragma once

#include <filesystem>

#include <QMenu>

namespace blitlens::ui {

/// The File > Open Camera menu. It looks for cameras each time that it opens.
class CameraMenu : public QMenu {
  Q_OBJECT

 public:
  explicit CameraMenu(QWidget* parent);

 signals:
  void chosen(const std::filesystem::path& device);

 private:
  void rebuild();
};

}  // namespace blitlens::ui
