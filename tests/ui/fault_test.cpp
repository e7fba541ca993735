#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/fault_injector.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"

namespace blitlens::test {

class FaultTest : public QObject {
  Q_OBJECT

 private slots:
  static void falls_back_and_reports_when_opencl_fails() {
    const Strategy* strategy = find_strategy("opencl-pinned");
    WindowDriver viewer({.strategy = strategy});
    viewer.open({counting_clip(), 0, false});
    viewer.working_strategies();
    QCOMPARE(viewer.shown().strategy, strategy);
    std::optional<CallSiteLog> site_log(std::in_place);
    viewer.play_frames(3);
    site_log.reset();

    const std::set<Site> sites = CallSiteLog::sites();
    const auto launch = std::ranges::find(sites, "clEnqueueNDRangeKernel", &Site::call);
    QVERIFY(launch != sites.end());
    const FaultInjector injector(*launch, FaultKind::permanent);
    viewer.wait_for_message("opencl-pinned failed: clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES");
    viewer.play_frames(5);
    QVERIFY(viewer.shown().strategy != strategy);
    QVERIFY(!viewer.part<QAction>("opencl-pinned").isEnabled());
    viewer.window().player().post([](Playback& playback) {
      playback.step(0);
      playback.seek(40);
    });
    viewer.wait_for_frame(40);
  }
};

const Registered<FaultTest> fault_test;

}  // namespace blitlens::test

#include "fault_test.moc"
