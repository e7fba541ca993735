// blitlens-dropped-frames FILE SECONDS [FILTER...]
//
// Plays the start of a file in the viewer's real window, with default settings, and prints how many
// frames were dropped. A player that cannot catch up falls behind instead of dropping frames, so
// that is printed too. The last picture is compared with the CPU's. The times of the first
// drops go to stderr.
#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include <QApplication>
#include <QEventLoop>
#include <QFile>
#include <QTemporaryDir>
#include <QTimer>

#include "core/backends/cpu/services.hpp"
#include "core/media/io/library.hpp"
#include "core/race/verification.hpp"
#include "tests/benchmarks/figure.hpp"
#include "ui/screen/screen.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::benchmark {
namespace {

using namespace std::chrono_literals;

constexpr int most_drops_noted = 30;

/// Runs the event loop as the viewer does. QTest::qWait would sleep between events.
void run_events_until(std::string_view what, Duration limit, const std::function<bool()>& is_done) {
  const auto deadline = Clock::now() + limit;
  bool has_timed_out = false;
  QEventLoop loop;
  QTimer timer;
  QObject::connect(&timer, &QTimer::timeout, &loop, [&] {
    has_timed_out = Clock::now() > deadline;
    if (has_timed_out || is_done()) {
      timer.stop();
      loop.quit();
    }
  });
  timer.start(10ms);
  loop.exec();
  if (has_timed_out) {
    throw Error("timed out waiting for {}", what);
  }
}

void watch_playback(ui::MainWindow& window, Duration length) {
  const Player& player = window.player();
  run_events_until("the first frame", 30s, [&] { return player.status().frame.has_value(); });
  const auto position = [&] {
    return player.status().frame.value_or(FrameMetadata{}).presentation.time;
  };
  const auto began = Clock::now();
  Duration latest = position();
  Duration played{};
  Duration elapsed{};
  std::int64_t dropped = 0;
  run_events_until("the end", length + 30s, [&] {
    const Duration before = std::exchange(latest, position());
    played += std::max(latest - before, Duration{});  // a short file loops
    elapsed = Clock::now() - began;
    const std::int64_t earlier = std::exchange(dropped, player.status().dropped);
    if (dropped > earlier && earlier < most_drops_noted) {
      fmt::print(stderr, "{} dropped after {:.2f} s{}\n", dropped, in_seconds(elapsed),
                 window.capability_probe().is_complete() ? "" : ", during the capability probe");
    }
    return elapsed >= length;
  });
  print_figure("dropped", static_cast<double>(dropped));
  print_figure("seconds behind", in_seconds(std::max(elapsed - played, Duration{})));
}

void verify_picture(ui::MainWindow& window, const Input& file, const FilterChain& filters) {
  Player& player = window.player();
  player.post([](Playback& playback) { playback.set_playing(false); });
  run_events_until("the pause", 30s, [&] { return !player.status().is_playing; });
  cv::Mat shown;
  FrameMetadata metadata;
  window.findChild<ui::Screen*>()->makeCurrent();
  player.show([&](const Swapchain::Shown& showing) {
    shown = showing.texture.read_values();
    metadata = showing.metadata;
  });

  FrameReader reader(file, {});
  reader.index_now();
  const std::optional<Frame> frame = reader.read(metadata.presentation.number);
  if (!frame || shown.empty()) {
    throw Error("the window shows no frame of the file");
  }
  fmt::print(stderr, "{}, decoded {}\n", metadata.strategy->id,
             player.status().source.decoder.is_nvdec ? "by NVDEC" : "in software");
  const cv::Mat expected = cpu::process(std::get<HostPicture>(frame->picture), filters, nullptr,
                                        frame->presentation.orientation);
  if (const PixelError error{largest_difference(shown, expected), "the last filter"};
      !error.is_tolerable()) {
    throw Error("{}", error.describe());
  }
}

void count_drops(const Input& file, Duration length, const FilterChain& filters) {
  const QTemporaryDir settings;  // so that the user's are left alone
  qputenv("XDG_CONFIG_HOME", QFile::encodeName(settings.path()));
  const auto application = ui::start_viewer();
  ui::Preferences preferences;
  for (const Filter& filter : filters) {
    preferences.chain.push_back({filter});
  }
  ui::MainWindow window(preferences);
  window.open({file});
  window.show();
  watch_playback(window, length);
  verify_picture(window, file, filters);
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 2) {
      throw Error("usage: blitlens-dropped-frames FILE SECONDS [FILTER...]");
    }
    FilterChain filters;
    for (const std::string& spec : std::span(arguments).subspan(2)) {
      filters.push_back(Filter::parse(spec));
    }
    ffmpeg::capture_log();
    benchmark::count_drops(Input(arguments[0]), std::chrono::seconds(std::stoi(arguments[1])),
                           filters);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
