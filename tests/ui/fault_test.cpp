#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/saboteur.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"

namespace blitlens::test {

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

std::unique_ptr<QObject> make_fault_test() {
  return std::make_unique<FaultTest>();
}

}  // namespace blitlens::test

#include "fault_test.moc"
