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

/// The real window, shown and active, with the ways in which a user acts on it and looks at it.
class WindowDriver {
 public:
  explicit WindowDriver(const ui::Preferences& choices = {});

  ui::MainWindow& window() { return window_; }
  template <class Part>
  Part& part(const QString& name = {}) {
    return part_of<Part>(window_, name);
  }

  /// Runs the event loop until `is_done`, and throws if that takes too long.
  static void wait_until(const std::string& what, const std::function<bool()>& is_done);

  /// Returns once its first frame is on screen, or a message is.
  void open(const OpenRequest& request);
  /// Goes through the window system's path, so shortcuts and focus act as they do for a user.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  /// Throws if the window turns it away.
  void drop(const std::filesystem::path& file);
  /// Types it into the file dialog that is open, and accepts.
  void choose_file(const std::filesystem::path& file);
  void press_key_of(const Strategy& strategy);
  /// By its key. Returns once a frame that it made is on screen.
  void switch_to(const Strategy& strategy);
  /// Waits for every strategy's trial. Throws if a required one is greyed out.
  std::vector<const Strategy*> working_strategies();
  void play_frames(int count);
  /// Waits for a pause there, since looking repaints, and a player that was passing by has moved
  /// on. Throws if the counting clip's picture spells another number.
  void wait_for_frame(int number);
  void wait_for_message(const QString& part);

  PlaybackStatus status() { return window_.player().status(); }
  FrameMetadata shown();
  QImage picture();
  /// The red level in the middle of the picture.
  int level();
  QStringList messages();
  /// Waits until the overlay has figures for what is on screen.
  ui::OverlayReport overlay();

 private:
  ui::MainWindow window_;
};

}  // namespace blitlens::test
