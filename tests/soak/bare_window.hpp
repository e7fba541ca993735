// Measures the heap, in MiB, that Qt and the GL driver keep when a window has no Blitlens code.
// NVIDIA's GLX keeps some whenever a context leaves a drawable, as Qt's does at every resize.
#pragma once

namespace blitlens::test {

/// What has happened to a QOpenGLWidget.
struct WidgetChanges {
  int resizes = 0;  ///< that reached the screen
  int moves = 0;    ///< to a new window and back
};

double heap_kept_by_a_bare_widget(WidgetChanges changes);

/// Opens and closes `count` windows, each with as many GL contexts as the viewer's.
double heap_kept_by_bare_windows(int count);

}  // namespace blitlens::test
