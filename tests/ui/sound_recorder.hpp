#pragma once

#include <filesystem>
#include <mutex>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "tests/support/beep_clips.hpp"

namespace blitlens::test {

/// Listens to a FIFO of 48 kHz stereo floats, and notes when each beep passes.
class SoundRecorder : Immovable {
 public:
  static constexpr int rate = 48000;

  enum class Writer : std::uint8_t {
    disk_driver,  ///< SDL's, which writes each buffer at the moment when it begins to play
    recorder,     ///< a sound server's, which writes what has just been played
  };
  struct Beep {
    Clock::time_point time;
    std::int64_t position = 0;
  };
  struct Heard {
    std::vector<Beep> beeps;
    float peak = 0;  ///< of the latest samples
    std::int64_t samples = 0;
    std::int64_t last_loud = 0;  ///< `samples` when the peak was last above 0
  };

  SoundRecorder(const std::filesystem::path& fifo, Writer writer) : writer_(writer) {
    mkfifo(fifo.c_str(), S_IRUSR | S_IWUSR);
    // With write access too, the FIFO does not end when its writer closes it.
    file_ = open(fifo.c_str(), O_RDWR | O_CLOEXEC);  // NOLINT(cppcoreguidelines-pro-type-vararg)
    if (file_ < 0) {
      throw Error("{} cannot be opened", fifo.string());
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
  }
  ~SoundRecorder() {
    thread_ = {};
    close(file_);
  }

  Heard heard() const {
    const std::scoped_lock lock(mutex_);
    return heard_;
  }

 private:
  void listen(const std::stop_token& stop) {
    constexpr std::int64_t sdl_buffer = 1024;
    BeepFinder finder;
    std::vector<float> buffer(1 << 14);
    while (!stop.stop_requested()) {
      pollfd waiting{file_, POLLIN, 0};
      // Both writers write whole samples at once.
      const ssize_t bytes =
          poll(&waiting, 1, 50) > 0 ? read(file_, buffer.data(), buffer.size() * sizeof(float)) : 0;
      if (bytes <= 0) {
        continue;
      }
      const auto now = Clock::now();
      const auto samples = std::span(buffer).first(bytes / sizeof(float));
      const std::scoped_lock lock(mutex_);
      for (const std::int64_t onset : finder.find(samples)) {
        const std::int64_t ahead =
            writer_ == Writer::disk_driver ? onset % sdl_buffer : onset - finder.position();
        heard_.beeps.push_back({now + (Duration(std::chrono::seconds(ahead)) / rate), onset});
      }
      heard_.peak = peak_of(samples);
      heard_.samples = finder.position();
      heard_.last_loud = heard_.peak > 0 ? heard_.samples : heard_.last_loud;
    }
  }

  Writer writer_;
  int file_ = -1;
  mutable std::mutex mutex_;
  Heard heard_;
  std::jthread thread_;
};

}  // namespace blitlens::test
