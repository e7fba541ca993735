#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "ui/screen/screen.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::test {

template <class Part>
Part& part_of(const QObject& whole, const QString& name = {}) {
  auto* found = whole.findChild<Part*>(name);
  if (found == nullptr) {
    throw Error("the window has no {} '{}'", Part::staticMetaObject.className(),
                name.toStdString());
  }
  return *found;
}

/// Shows and activates the real main window, and operates and inspects it as a user would.
class WindowDriver {
 public:
  explicit WindowDriver(const ui::Preferences& preferences = {});

  ui::MainWindow& window() { return window_; }
  template <class Part>
  Part& part(const QString& name = {}) {
    return part_of<Part>(window_, name);
  }

  /// Runs the event loop until `is_done`, and throws if that takes too long.
  static void wait_until(const std::string& what, const std::function<bool()>& is_done);

  /// Opens a file, and blocks until its first frame or a message is on screen.
  void open(const OpenRequest& request);
  /// Sends a key through the window system interface, so that shortcuts and focus behave as they do
  /// for a user.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  /// Where the middle of a pixel of the picture is drawn, in the screen widget's coordinates.
  QPoint position_of(Point pixel);
  void hover(Point pixel);
  /// Drops `file` on the window. Throws if the window rejects the drop.
  void drop(const std::filesystem::path& file);
  void drop(const std::vector<std::filesystem::path>& files, Qt::KeyboardModifiers modifiers);
  /// Types `file` into the open file dialog, and accepts the dialog.
  void choose_file(const std::filesystem::path& file);
  void press_key_of(const Strategy& strategy);
  /// Presses the strategy's shortcut, and blocks until a frame rendered by it is on screen.
  void switch_to(const Strategy& strategy);
  /// Waits until every strategy has been probed, and returns those that work. Throws if a required
  /// strategy is greyed out.
  std::vector<const Strategy*> working_strategies();
  void play_frames(int count);
  /// Waits until playback is paused at frame `number`. Reading the picture repaints it, so a
  /// running player would have moved on. Throws if the counting clip's picture encodes another
  /// number.
  void wait_for_frame(int number);
  void wait_for_message(const QString& part);

  PlaybackStatus status() { return window_.player().status(); }
  FrameMetadata shown();
  QImage picture();
  /// The red level in the middle of the picture.
  int level();
  /// The text of the label with this object name. Empty if there is no such label.
  QString label_text(const QString& name);
  QStringList messages();
  /// Waits until the overlay has statistics for the picture on screen, and returns its report.
  ui::OverlayReport overlay();

 private:
  ui::MainWindow window_;
};

}  // namespace blitlens::test
