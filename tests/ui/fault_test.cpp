#include <QCoreApplication>
#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/saboteur.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "widgets/text.hpp"

namespace blitlens::test {
namespace {

/// Passes the picture through, until at frame 12 it writes a terabyte beyond it.
Filter wild_kernel(bool is_cuda) {
  const std::string text = fmt::format(
      R"({0} void filter({1} const unsigned char* src, int src_pitch, {1} unsigned char* dst,
                         int dst_pitch, int width, int height, int frame) {{
  const int x = {2}, y = {3};
  if (x >= width || y >= height) return;
  for (int i = 4 * x; i < 4 * x + 4; ++i) {{
    dst[y * dst_pitch + i + (frame == 12 ? 1L << 40 : 0)] = src[y * src_pitch + i];
  }}
}})",
      is_cuda ? "extern \"C\" __global__" : "kernel", is_cuda ? "" : "global",
      is_cuda ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)",
      is_cuda ? "blockIdx.y * blockDim.y + threadIdx.y" : "get_global_id(1)");
  return Filter::parse("kernel:file=" + write_file(is_cuda ? "wild.cu" : "wild.cl", text).string());
}

void wait_for_message(WindowDriver& viewer, const QString& part) {
  WindowDriver::wait_until(part.toStdString(),
                           [&] { return viewer.messages().join('\n').contains(part); });
}

}  // namespace

class FaultTest : public QObject {
  Q_OBJECT

 private slots:
  static void plays_on_when_opencl_is_lost_and_says_so() {
    const Strategy* strategy = find_strategy("opencl-pinned");
    WindowDriver viewer({.strategy = strategy});
    viewer.open({counting_clip(), 0, false});
    viewer.working_strategies();
    QCOMPARE(viewer.shown().strategy, strategy);
    std::optional<Census> census(std::in_place);
    viewer.play_frames(3);
    census.reset();

    const std::set<Site> sites = Census::sites();
    const auto launch = std::ranges::find(sites, "clEnqueueNDRangeKernel", &Site::call);
    QVERIFY(launch != sites.end());
    const Saboteur saboteur(*launch, Harm::for_good);
    wait_for_message(viewer, "opencl-pinned failed: clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES");
    viewer.play_frames(5);
    QVERIFY(viewer.shown().strategy != strategy);
    QVERIFY(!viewer.part<QAction>("opencl-pinned").isEnabled());
    viewer.window().player().post([](Playback& playback) {
      playback.step(0);
      playback.seek(40);
    });
    viewer.wait_for_frame(40);
  }

  static void survives_a_kernel_that_writes_out_of_bounds_data() {
    QTest::addColumn<QString>("id");
    QTest::addColumn<bool>("is_playing");
    if (!is_required("nvdec")) {
      QSKIP("only a GPU stops such a kernel");
    }
    // Few, because the driver can take most of a minute over each.
    QTest::newRow("cuda") << "cuda-texture" << true;
    QTest::newRow("opencl") << "opencl-texture" << false;
  }

  static void survives_a_kernel_that_writes_out_of_bounds() {
    // The fault ends that API for the whole process, so each gets one of its own.
    if (!qEnvironmentVariableIsSet("BLITLENS_IS_ALONE")) {
      const Outcome outcome =
          run(fmt::format("BLITLENS_IS_ALONE=1 {} FaultTest {}:{}",
                          quoted(ui::path_from_qt(QCoreApplication::applicationFilePath())),
                          QTest::currentTestFunction(), QTest::currentDataTag()));
      qInfo().noquote() << ui::to_qt(outcome.out + outcome.err);
      QCOMPARE(outcome.status, 0);
      return;
    }
    QFETCH(const QString, id);
    QFETCH(const bool, is_playing);
    const Strategy* strategy = find_strategy(id.toStdString());
    const bool is_cuda = strategy->api == Api::cuda;
    WindowDriver viewer({.strategy = strategy, .chain = {{wild_kernel(is_cuda)}}});
    viewer.open({counting_clip(), 11, true});
    WindowDriver::wait_until("the kernel", [&] { return viewer.shown().is_filtered; });
    viewer.wait_for_frame(11);
    viewer.working_strategies();
    QVERIFY(viewer.status().source.decoder.is_nvdec);

    viewer.press(is_playing ? Qt::Key_Space : Qt::Key_Right);
    wait_for_message(viewer, id + " failed with wild.c");
    WindowDriver::wait_until("another API",
                             [&] { return viewer.shown().strategy->api != strategy->api; });
    if (is_playing) {
      viewer.play_frames(10);
      viewer.press(Qt::Key_Space);
    } else {
      viewer.wait_for_frame(12);
    }
    qInfo() << viewer.messages();
    QVERIFY(!is_cuda || !viewer.status().source.decoder.is_nvdec);
    viewer.press(Qt::Key_Home);
    viewer.wait_for_frame(0);
  }
};

std::unique_ptr<QObject> make_fault_test() {
  return std::make_unique<FaultTest>();
}

}  // namespace blitlens::test

#include "fault_test.moc"
