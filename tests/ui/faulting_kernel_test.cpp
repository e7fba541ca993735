// Tests kernels that cause a real GPU fault. A fault disables its backend for the whole process, so
// each data row must be run in a process of its own.

#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"

namespace blitlens::test {
namespace {

/// A kernel that copies the picture, except that on frame 12 it writes its first pixel a terabyte
/// out of bounds.
Filter faulting_kernel(bool is_cuda) {
  const std::string text = fmt::format(
      R"({0} void filter({1} const unsigned char* src, int src_pitch, {1} unsigned char* dst,
                         int dst_pitch, int width, int height, int frame) {{
  const int x = {2}, y = {3};
  if (x >= width || y >= height) return;
  for (int i = 4 * x; i < 4 * x + 4; ++i) {{
    dst[y * dst_pitch + i + (frame == 12 && x + y == 0 ? 1L << 40 : 0)] = src[y * src_pitch + i];
  }}
}})",
      is_cuda ? "extern \"C\" __global__" : "kernel", is_cuda ? "" : "global",
      is_cuda ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)",
      is_cuda ? "blockIdx.y * blockDim.y + threadIdx.y" : "get_global_id(1)");
  return Filter::parse("kernel:file=" + write_file(is_cuda ? "wild.cu" : "wild.cl", text).string());
}

}  // namespace

class FaultingKernelTest : public QObject {
  Q_OBJECT

 private slots:
  static void is_survived_data() {
    QTest::addColumn<QString>("id");
    QTest::addColumn<bool>("is_playing");
    QTest::newRow("cuda") << "cuda-texture" << true;
    QTest::newRow("opencl") << "opencl-texture" << false;
  }

  static void is_survived() {
    QFETCH(const QString, id);
    QFETCH(const bool, is_playing);
    const Strategy* strategy = find_strategy(id.toStdString());
    const bool is_cuda = strategy->backend == &cuda_backend;
    WindowDriver viewer({.strategy = strategy, .chain = {{faulting_kernel(is_cuda)}}});
    viewer.open({counting_clip(), 11, true});
    viewer.working_strategies();
    QCOMPARE(viewer.shown().strategy, strategy);
    QVERIFY(viewer.status().source.decoder.is_nvdec);
    WindowDriver::wait_until("the kernel", [&] { return viewer.shown().is_filtered; });
    viewer.wait_for_frame(11);

    const auto began = Clock::now();
    viewer.press(is_playing ? Qt::Key_Space : Qt::Key_Right);
    viewer.wait_for_message(id + " failed with wild.c");
    WindowDriver::wait_until("another backend", [&] {
      return viewer.shown().strategy->backend->memory != strategy->backend->memory;
    });
    qInfo() << "after" << in_seconds(Clock::now() - began) << "s:" << viewer.messages();
    if (is_playing) {
      viewer.play_frames(10);
      viewer.press(Qt::Key_Space);
    } else {
      // Poll the picture, because the driver can lose GL's first draw after a fault.
      WindowDriver::wait_until("the picture of frame 12", [&] {
        return viewer.shown().presentation.number == 12 &&
               frame_number_from_level(viewer.level()) == 12;
      });
    }
    QCOMPARE(viewer.status().source.decoder.is_nvdec, !is_cuda);
    viewer.press(Qt::Key_Home);
    viewer.wait_for_frame(0);
  }
};

std::unique_ptr<QObject> make_faulting_kernel_test() {
  return std::make_unique<FaultingKernelTest>();
}

}  // namespace blitlens::test

#include "faulting_kernel_test.moc"
