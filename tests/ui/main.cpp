#include <QApplication>
#include <QTest>

#include "core/media/library.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "ui/display.hpp"
#include "ui/theme.hpp"

int main(int argc, char** argv) {
  using namespace blitlens;
  qputenv("XDG_CONFIG_HOME", test::scratch_folder().c_str());
  ffmpeg::capture_log();
  const auto application = ui::start_application();
  ui::theme::apply();
  int failures = 0;
  for (const auto make_suite : {test::make_window_test, test::make_diagnosis_test}) {
    failures += QTest::qExec(make_suite().get(), argc, argv);
  }
  return failures == 0 ? 0 : 1;
}
