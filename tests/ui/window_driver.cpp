#include "tests/ui/window_driver.hpp"

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>
#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"
#include "ui/controls/banner.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

WindowDriver::WindowDriver(const ui::Preferences& preferences) : window_(preferences) {
  // The real pointer would hover over the picture.
  QCursor::setPos(window_.screen()->geometry().bottomRight());
  window_.show();
  window_.activateWindow();
  wait_until("the window to be active", [this] { return window_.isActiveWindow(); });
}

void WindowDriver::wait_until(const std::string& what, const std::function<bool()>& is_done) {
  constexpr int timeout_ms = 120'000;  // a race on a GPU that other tests share takes over a minute
  if (!QTest::qWaitFor(is_done, timeout_ms)) {
    throw Error("timed out waiting for {}", what);
  }
}

void WindowDriver::open(const OpenRequest& request) {
  const auto before = status().source.info;
  part<ui::Banner>().clear();
  window_.open(request);
  wait_until(request.input.path, [&] {
    const PlaybackStatus now = status();
    const bool is_shown =
        now.source.info != before && now.frame && now.frame->generation == shown().generation;
    return is_shown || !messages().isEmpty();
  });
  QCoreApplication::processEvents();
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(window_.windowHandle(), key, modifiers);
}

void WindowDriver::drop(const std::filesystem::path& file) {
  drop({file}, Qt::NoModifier);
}

void WindowDriver::drop(const std::vector<std::filesystem::path>& files,
                        Qt::KeyboardModifiers modifiers) {
  QList<QUrl> urls;
  for (const std::filesystem::path& file : files) {
    urls.append(QUrl::fromLocalFile(ui::path_to_qt(file)));
  }
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter(QPoint(50, 50), Qt::CopyAction, &data, Qt::LeftButton, modifiers);
  QCoreApplication::sendEvent(&window_, &enter);
  if (!enter.isAccepted()) {
    throw Error("{} cannot be dropped", files.front().string());
  }
  QDropEvent release({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, modifiers);
  QCoreApplication::sendEvent(&window_, &release);
}

QPoint WindowDriver::position_of(Point pixel) {
  const auto& screen = part<ui::Screen>();
  const std::optional<Placement> placement = screen.placement_at({});
  if (!placement) {
    throw Error("no picture is shown");
  }
  const Vector place = placement->to_screen({pixel.x + 0.5, pixel.y + 0.5});
  return (QPointF(place.x, place.y) / screen.devicePixelRatioF()).toPoint();
}

void WindowDriver::hover(Point pixel) {
  // A file's notice ends `open` before the picture has been drawn.
  wait_until("the picture", [&] { return part<ui::Screen>().placement_at({}).has_value(); });
  QTest::mouseMove(window_.windowHandle(), part<ui::Screen>().mapTo(&window_, position_of(pixel)));
}

void WindowDriver::choose_file(const std::filesystem::path& file) {
  const QPointer<QDialog> dialog = &part<QFileDialog>();
  part_of<QLineEdit>(*dialog, "fileNameEdit").setText(ui::path_to_qt(file));
  dialog->accept();
  wait_until("the file dialog to go", [&] { return dialog.isNull(); });
  // Without a window manager, nothing else restores the keyboard focus.
  window_.activateWindow();
}

void WindowDriver::press_key_of(const Strategy& strategy) {
  const auto place = static_cast<int>(&strategy - strategies().data());
  QTest::keyClick(window_.windowHandle(), static_cast<Qt::Key>(Qt::Key_1 + (place % 9)),
                  place < 9 ? Qt::NoModifier : Qt::ControlModifier);
}

void WindowDriver::switch_to(const Strategy& strategy) {
  press_key_of(strategy);
  wait_until(std::string(strategy.id), [&] { return shown().strategy == &strategy; });
}

std::vector<const Strategy*> WindowDriver::working_strategies() {
  wait_until("the strategies' trials", [this] { return window_.capability_probe().is_complete(); });
  std::vector<const Strategy*> working;
  for (const Strategy& strategy : strategies()) {
    const auto& action = part<QAction>(ui::to_qt(strategy.id));
    if (action.isEnabled()) {
      working.push_back(&strategy);
    } else if (is_required(strategy.id)) {
      throw Error("required, but greyed out: {}", action.text().toStdString());
    }
  }
  return working;
}

void WindowDriver::play_frames(int count) {
  for (int i = 0; i < count; ++i) {
    const FrameNumber before = shown().presentation.number;
    wait_until("another frame", [&] { return shown().presentation.number != before; });
  }
}

void WindowDriver::wait_for_frame(int number) {
  wait_until(fmt::format("a pause at frame {}", number), [&] {
    const PlaybackStatus now = status();
    return shown().presentation.number == number && !now.is_playing && !now.is_seeking;
  });
  if (const int encoded = frame_number_from_level(level()); encoded != number) {
    throw Error("frame {} shows the picture of frame {}, and its metadata says {}", number, encoded,
                shown().presentation.number);
  }
}

void WindowDriver::wait_for_message(const QString& part) {
  wait_until(part.toStdString(), [&] { return messages().join('\n').contains(part); });
}

FrameMetadata WindowDriver::shown() {
  return part<ui::Screen>().shown().value_or(FrameMetadata{});
}

QImage WindowDriver::picture() {
  return part<ui::Screen>().grabFramebuffer();
}

int WindowDriver::level() {
  const QImage image = picture();
  return image.pixelColor(image.rect().center()).red();
}

QString WindowDriver::label_text(const QString& name) {
  const auto* label = window_.findChild<QLabel*>(name);
  return label != nullptr ? label->text() : "";
}

QStringList WindowDriver::messages() {
  return part<ui::Banner>().lines();
}

ui::OverlayReport WindowDriver::overlay() {
  const ui::OverlayReport& report = part<ui::Overlay>().report();
  wait_until("the overlay's statistics", [&] {
    return !report.history.empty() && report.history.back().generation == shown().generation &&
           !report.rows.empty() && report.rows.back().cells[0] == "draw";
  });
  return report;
}

}  // namespace blitlens::test
