#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>

#include "core/source/live/frame_producer.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {

/// Stands in for another process that sends pictures whenever it likes.
class ManualProducer final : public FrameProducer {
 public:
  /// Sends a picture whose every sample is `value`, and waits until it has been received.
  void send(std::uint8_t value, Size size = {8, 8}) {
    const PictureFormat format{rgba8, size};
    const auto bytes = std::make_shared<std::vector<std::uint8_t>>(format.bytes(), value);
    std::unique_lock lock(mutex_);
    frames_.push_back({{HostPicture::packed(format, bytes->data()), bytes}, Clock::now()});
    frames_.back().frame.presentation.time = Clock::now().time_since_epoch();
    is_waiting_ = false;
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::minutes(1),
                      [this] { return is_waiting_ || !has_reader_; });
  }

  void configure(const ProducerSetup& /*setup*/) override {}

  std::optional<ProducedFrame> next(const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    has_reader_ = true;
    is_waiting_ = frames_.empty();
    changed_.notify_all();
    changed_.wait(lock, stop, [this] { return !frames_.empty() || is_finished_; });
    if (frames_.empty()) {
      status_.live.connection = is_finished_ ? Connection::ended : Connection::receiving;
      return std::nullopt;
    }
    ProducedFrame frame = frames_.front();
    frames_.pop_front();
    return frame;
  }

  Frame keep(const Frame& frame) override { return frame; }
  ProducerStatus status() const override { return status_; }

  void finish() override {
    const std::scoped_lock lock(mutex_);
    is_finished_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<ProducedFrame> frames_;
  bool has_reader_ = false;
  bool is_waiting_ = false;
  bool is_finished_ = false;
  ProducerStatus status_{.info = std::make_shared<MediaInfo>(MediaInfo{Input("sender")}),
                         .live = {Connection::receiving}};
};

class LivePlayback : public PlaybackTest {
 protected:
  LiveStatus live() const { return playback.status().source.live.value_or(LiveStatus{}); }

  void run_until_state(Connection connection) {
    run_until([&] { return playback.status().source.live && live().connection == connection; });
  }

  void open_sender() {
    sender->send(10);
    playback.open({.input = Input("sender"), .producer = sender});
    settled();
  }

  /// Plays to the end of a counting source, and checks each new picture against its number.
  void play_to_the_end(const std::function<void()>& at_each_frame = [] {}) {
    std::size_t checked = shown.size();
    playback.set_speed(Pace::unpaced);
    run_until([&] {
      if (checked < shown.size()) {
        checked = shown.size();
        EXPECT_EQ(frame_number_from_level(level), shown.back());
        at_each_frame();
      }
      return !playback.status().is_opening && !playback.status().is_playing;
    });
  }

  /// Whether the frames from 0 to `count - 1` were shown in order, some perhaps more than once.
  bool has_shown_all_of(std::size_t count) {
    std::vector<FrameNumber> every(count);
    std::iota(every.begin(), every.end(), 0);
    shown.erase(std::ranges::unique(shown).begin(), shown.end());
    EXPECT_EQ(shown, every);
    return shown == every;
  }

  std::shared_ptr<ManualProducer> sender = std::make_shared<ManualProducer>();
};

}  // namespace blitlens::test
