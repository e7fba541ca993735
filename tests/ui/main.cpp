#include <vector>

#include <QApplication>
#include <QTest>
#include <fmt/format.h>

#include "core/media/io/library.hpp"
#include "tests/support/misbehaving_kernels.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "ui/session/display.hpp"

int main(int argc, char** argv) {
  using namespace blitlens;
  qputenv("XDG_CONFIG_HOME", test::scratch_folder().c_str());
  qputenv("SDL_AUDIODRIVER", "dummy");
  ffmpeg::capture_log();
  // A suite's name as the first argument runs it alone, and --list prints those names. The other
  // arguments are Qt Test's.
  QStringList arguments(argv, argv + argc);
  const QString only = arguments.value(1).endsWith("Test") ? arguments.takeAt(1) : "";
  std::vector<test::SuiteMaker> makers = test::registered_suites();
  if ((only.isEmpty() || only.contains("OnCpuOpenCl")) && test::cpu_opencl_device()) {
    makers.push_back(test::make_kernel_on_cpu_opencl_test);
  }
  // Run only on request, since a GPU fault also affects the GPU's other users.
  if (only == "FaultingKernelTest") {
    makers = {test::make_faulting_kernel_test};
  }
  if (arguments.value(1) == "--list") {
    for (const auto make_suite : makers) {
      const QString name = make_suite()->metaObject()->className();
      fmt::print("{}\n", name.section("::", -1).toStdString());
    }
    return 0;
  }
  const auto application = ui::start_viewer();
  int suites = 0;
  int failures = 0;
  for (const auto make_suite : makers) {
    const std::unique_ptr<QObject> suite = make_suite();
    if (QString(suite->metaObject()->className()).endsWith(only)) {
      failures += QTest::qExec(suite.get(), arguments);
      ++suites;
    }
  }
  return suites > 0 && failures == 0 ? 0 : 1;
}
