#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "tests/support/beep_clips.hpp"

namespace blitlens::test {

inline constexpr int device_rate = 48000;

/// The controls of a FakeDevice, and what it has played.
struct Speaker {
  std::atomic<bool> is_connected = true;
  std::atomic<bool> is_stalled = false;
  std::atomic<int> openings = 0;
  std::atomic<int> beeps = 0;
  std::atomic<std::int64_t> beep_spacing = 0;   ///< between the last two, in samples
  std::atomic<std::int64_t> quiet_buffers = 0;  ///< in a row
  std::atomic<Clock::time_point> beeped_at;
};

class FakeDevice final : public AudioDevice {
 public:
  FakeDevice(const std::shared_ptr<Speaker>& speaker, const Fill& fill)
      : speaker_(speaker),
        thread_([speaker, fill](const std::stop_token& stop) { play(*speaker, fill, stop); }) {}

  int rate() const override { return device_rate; }
  Duration latency() const override { return {}; }
  bool is_connected() const override { return speaker_->is_connected; }

 private:
  static void play(Speaker& speaker, const Fill& fill, const std::stop_token& stop) {
    BeepFinder finder;
    std::int64_t previous = 0;
    std::vector<float> samples(std::size_t{480} * playback_channels);
    for (auto due = Clock::now(); !stop.stop_requested(); due += std::chrono::milliseconds(10)) {
      std::this_thread::sleep_until(due);
      if (!speaker.is_stalled) {
        fill(samples);
        speaker.quiet_buffers = peak_of(samples) == 0 ? speaker.quiet_buffers + 1 : 0;
        for (const std::int64_t onset : finder.find(samples)) {
          speaker.beep_spacing = onset - previous;
          previous = onset;
          speaker.beeped_at = Clock::now();
          ++speaker.beeps;
        }
      }
    }
  }

  std::shared_ptr<Speaker> speaker_;
  std::jthread thread_;
};

}  // namespace blitlens::test
