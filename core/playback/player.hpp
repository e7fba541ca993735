#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/gl/context.hpp"
#include "core/playback/playback.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens {

/// Runs a Playback and its Pipeline on a dedicated thread, which sleeps when there is nothing to
/// do. No member function waits for decoding or for the GPU.
class Player : Immovable {
 public:
  /// The callbacks are called on the player's thread.
  struct Listener {
    /// Called when the status, the statistics or the newest frame may have changed.
    std::function<void()> on_change;
    std::function<void(std::string)> on_notice;
    /// See Playback::Hooks::open_failed.
    std::function<void(const OpenRequest&, const std::string& why)> on_open_failed;
  };

  /// `make_context` is called on the player's thread. The GL context that it makes must share
  /// objects with the context in which `show` is called.
  Player(gl::ContextFactory make_context, Listener listener);

  /// Posted commands run on the player's thread, in order, between frames.
  using Command = std::function<void(Playback&)>;
  void post(Command command);

  PlaybackStatus status() const;
  Summary statistics() const;

  /// Calls `draw` with the newest frame; see Swapchain::show. Always call it from the same thread.
  void show(const Swapchain::Draw& draw);

 private:
  void run(const std::stop_token& stop, const gl::ContextFactory& make_context);
  void play(const std::stop_token& stop, Pipeline& pipeline);
  void wake();
  void set_swapchain(Swapchain* swapchain);

  const Listener listener_;
  LatencyMeter latency_;

  mutable std::mutex mutex_;  // guards the fields down to the next mutex
  std::condition_variable_any wake_;
  std::vector<Command> commands_;
  bool has_work_ = false;
  PlaybackStatus status_;
  Statistics statistics_;

  std::mutex showing_mutex_;  // keeps the swapchain alive through `show`
  Swapchain* swapchain_ = nullptr;

  std::jthread thread_;
};

}  // namespace blitlens
