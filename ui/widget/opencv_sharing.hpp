#pragma once

namespace blitlens::ui {

/// Binds OpenCV, on this thread, to an OpenCL context that shares with the upload context. The
/// first call makes that context, which lasts until the application ends. Throws Unavailable if no
/// device shares with GL. For the GUI thread.
void share_opencv_with_gl();

}  // namespace blitlens::ui
