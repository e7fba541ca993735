#include "ui/actions.hpp"

#include <QAction>
#include <QWidget>

#include "ui/theme.hpp"

namespace blitlens::ui {
namespace {

QAction* add(QWidget& window, const QString& text, const QString& meaning,
             const char* icon = nullptr, const QList<QKeySequence>& keys = {}) {
  QAction* action = window.addAction(text);
  action->setObjectName(action->iconText());
  action->setStatusTip(meaning);
  action->setShortcuts(keys);
  if (icon != nullptr) {
    action->setIcon(theme::icon(icon));
    action->setToolTip(QString("%1 (%2)").arg(meaning, keys[0].toString(QKeySequence::NativeText)));
  }
  return action;
}

QAction* checkable(QAction* action) {
  action->setCheckable(true);
  action->setIconVisibleInMenu(false);  // it would take the tick's place
  return action;
}

}  // namespace

Actions::Actions(QWidget& window)
    : play(add(window, "&Play", "Play or pause", "play", {Qt::Key_Space})),
      previous(add(window, "P&revious Frame", "Step one frame back", "previous",
                   {Qt::Key_Left, Qt::Key_Comma})),
      next(add(window, "&Next Frame", "Step one frame forward", "next",
               {Qt::Key_Right, Qt::Key_Period})),
      first(add(window, "&First Frame", "Jump to the first frame", "first", {Qt::Key_Home})),
      last(add(window, "&Last Frame", "Jump to the last frame", "last", {Qt::Key_End})),
      overlay(
          checkable(add(window, "&Overlay", "Show or hide the overlay", "overlay", {Qt::Key_I}))),
      details(checkable(add(window, "Overlay &Details", "Show the overlay's full or compact page",
                            nullptr, {Qt::Key_D}))),
      filters(
          checkable(add(window, "F&ilters", "Show or hide the filters", "filters", {Qt::Key_E}))),
      full_screen(checkable(
          add(window, "&Full Screen", "Enter or leave full screen", "full-screen", {Qt::Key_F}))),
      dismiss(add(window, "Dismiss", "Leave full screen, or dismiss a message", nullptr,
                  {Qt::Key_Escape})),
      open(add(window, "&Open…", "Open a video", "open", {Qt::CTRL | Qt::Key_O})),
      open_demo(add(window, "Open &Demo Clip", "Open the built-in clip")),
      quit(add(window, "&Quit", "Quit", nullptr, {Qt::CTRL | Qt::Key_Q})),
      software_decoding(checkable(
          add(window, "Decode in &Software", "Decode on the CPU even where NVDEC could"))),
      overlap(checkable(add(window, "&Overlap Frames", "Let neighbouring frames overlap, or not",
                            nullptr, {Qt::Key_O}))),
      race(add(window, "&Race…", "Race the strategies on this video", "race", {Qt::Key_R})),
      keys(add(window, "&Keys", "List the keys", nullptr, {Qt::Key_Question})),
      diagnostics(add(window, "&Diagnostics", "Say what works here, and why the rest does not")),
      about(add(window, "&About Blitlens", "Version and licence")) {}

}  // namespace blitlens::ui
