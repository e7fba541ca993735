#include "tests/soak/bare_window.hpp"

#include <algorithm>

#include <QCoreApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLWidget>

#include "core/base/error.hpp"
#include "tests/soak/resource_monitor.hpp"
#include "tests/soak/waiting.hpp"

namespace blitlens::test {
namespace {

/// The widget is small, so that buffers which are freed late do not show in the heap.
void change_a_bare_widget(WidgetChanges changes) {
  QWidget window;
  window.resize(64, 64);
  auto* picture = new QOpenGLWidget(&window);
  picture->resize(32, 32);
  show_and_wait(window);
  for (int done = 0; done < changes.resizes; ++done) {
    picture->resize(33 - (done % 2), 32);
    QCoreApplication::processEvents();
  }
  for (int done = 0; done < changes.moves; ++done) {
    QWidget other;
    picture->setParent(&other);
    show_and_wait(other);
    picture->setParent(&window);
    picture->show();
    QCoreApplication::processEvents();
  }
}

void open_and_close_bare_windows(int count) {
  for (; count > 0; --count) {
    for (const char* owner : {"the player", "the capability probe"}) {
      QOffscreenSurface surface;
      surface.create();
      QOpenGLContext context;
      context.setShareContext(QOpenGLContext::globalShareContext());
      if (!context.create() || !context.makeCurrent(&surface)) {
        throw Error("there is no GL context to stand in for that of {}", owner);
      }
    }
    QWidget window;
    QOpenGLWidget picture(&window);
    show_and_wait(window);
  }
}

/// Runs `work` with `first` to fill the caches, and then measures it with `measured`.
template <class Amount>
double heap_kept_by(void (*work)(Amount), Amount first, Amount measured) {
  work(first);
  const double before = heap_in_mib();
  work(measured);
  return std::max(0.0, heap_in_mib() - before);
}

}  // namespace

double heap_kept_by_a_bare_widget(WidgetChanges changes) {
  return heap_kept_by(change_a_bare_widget, {.resizes = 10, .moves = 3}, changes);
}

double heap_kept_by_bare_windows(int count) {
  return heap_kept_by(open_and_close_bare_windows, 3, count);
}

}  // namespace blitlens::test
