#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/misbehaving_kernels.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/filters/filter_card.hpp"

namespace blitlens::test {

class KernelOnCpuOpenClTest : public QObject {
  Q_OBJECT

  static ui::Preferences running(const std::string& spec) {
    ui::Preferences preferences{.strategy = find_strategy("opencl-pinned"),
                                .chain = {{Filter::parse(spec)}}};
    const std::optional<DeviceChoice> devices = cpu_opencl_device();
    if (!devices) {
      throw Error("there is no OpenCL device that is a CPU");
    }
    preferences.devices = *devices;
    preferences.shows_filters = true;
    return preferences;
  }

  static void wait_for_problem(const ui::FilterCard& card, const QString& part) {
    WindowDriver::wait_until("the card", [&] { return card.status().problem.contains(part); });
  }

 private slots:
  static void cleanup() { qunsetenv("BLITLENS_KERNEL_TIMEOUT"); }

  static void an_endless_kernel_is_switched_off_until_it_is_saved_again() {
    qputenv("BLITLENS_KERNEL_TIMEOUT", "1");
    WindowDriver viewer(running(kernel_spec("endless.cl", copying_kernel(endless_from_frame_3))));
    viewer.open({counting_clip()});
    const auto& card = viewer.part<ui::FilterCard>();
    wait_for_problem(card, "endless.cl did not finish");
    QVERIFY(card.status().summary.startsWith("Switched off"));
    viewer.play_frames(5);
    QVERIFY(!viewer.shown().is_filtered);

    write_file("endless.cl", copying_kernel("dst[y * dst_pitch / 4 + x] = 0xff000007;"));
    WindowDriver::wait_until("the new version", [&] { return viewer.level() == 7; });
    WindowDriver::wait_until("the card", [&] { return card.status().problem.isEmpty(); });
  }

  static void the_card_reports_an_out_of_bounds_write() {
    WindowDriver viewer(
        running(kernel_spec("stray.cl", copying_kernel(writing_amount_rows_off)) + ",amount=2"));
    viewer.open({counting_clip(), 4, true});
    wait_for_problem(viewer.part<ui::FilterCard>(), "stray.cl wrote outside the picture");
    viewer.wait_for_frame(4);
  }
};

std::unique_ptr<QObject> make_kernel_on_cpu_opencl_test() {
  return std::make_unique<KernelOnCpuOpenClTest>();
}

}  // namespace blitlens::test

#include "kernel_on_cpu_opencl_test.moc"
