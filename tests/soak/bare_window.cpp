#include "tests/soak/bare_window.hpp"

#include <algorithm>

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QTest>

#include "core/base/error.hpp"
#include "tests/soak/resource_monitor.hpp"

namespace blitlens::test {
namespace {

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
    window.show();
    if (!QTest::qWaitForWindowExposed(&window)) {
      throw Error("timed out waiting for a bare window");
    }
  }
}

}  // namespace

double heap_kept_by_a_bare_window() {
  constexpr int measured = 20;
  open_and_close_bare_windows(3);
  const double before = heap_in_mib();
  open_and_close_bare_windows(measured);
  return std::max(0.0, heap_in_mib() - before) / measured;
}

}  // namespace blitlens::test
