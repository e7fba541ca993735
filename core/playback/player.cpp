#include "core/playback/player.hpp"

#include <utility>

namespace blitlens {

Player::Player(gl::ContextFactory make_context, Listener listener)
    : listener_(std::move(listener)),
      thread_([this, make_context = std::move(make_context)](const std::stop_token& stop) {
        run(stop, make_context);
      }) {}

void Player::post(Command command) {
  {
    const std::scoped_lock lock(mutex_);
    commands_.push_back(std::move(command));
  }
  wake();
}

PlaybackStatus Player::status() const {
  const std::scoped_lock lock(mutex_);
  PlaybackStatus status = status_;
  status.latency = latency_.median();
  return status;
}

Summary Player::statistics() const {
  const std::scoped_lock lock(mutex_);
  return statistics_.summary();
}

void Player::show(const Swapchain::Draw& draw) {
  const std::scoped_lock lock(showing_mutex_);
  if (swapchain_ != nullptr) {
    swapchain_->show([&](const Swapchain::Shown& shown) {
      draw(shown);
      latency_.note_drawn(shown.metadata.presentation.number, Clock::now());
    });
  }
}

void Player::run(const std::stop_token& stop, const gl::ContextFactory& make_context) {
  try {
    const std::unique_ptr<gl::Context> context = make_context();
    Pipeline pipeline({}, Recorder([this](const FrameTimings& timings) {
                        const std::scoped_lock lock(mutex_);
                        statistics_.add(timings);
                      }));
    // The limit is shorter than for a subcommand, because the user is waiting and can simply retry.
    pipeline.kernel_monitor().set_time_limit(kernel_time_limit(std::chrono::seconds(10)));
    pipeline.kernel_monitor().set_stop_token(stop);
    set_swapchain(&pipeline.swapchain());
    const auto clear_swapchain = [](Player* player) { player->set_swapchain(nullptr); };
    const std::unique_ptr<Player, decltype(clear_swapchain)> on_exit(this);
    play(stop, pipeline);
  } catch (const std::exception& error) {
    listener_.on_notice(fmt::format("Video cannot be shown: {}", error.what()));
  }
}

void Player::play(const std::stop_token& stop, Pipeline& pipeline) {
  Playback playback(pipeline,
                    {[this] { wake(); }, listener_.on_notice, listener_.on_open_failed, &latency_});
  Clock::time_point next_work = never;
  std::vector<Command> commands;
  while (true) {
    {
      std::unique_lock lock(mutex_);
      wake_.wait_until(lock, stop, next_work, [this] { return has_work_; });
      has_work_ = false;
      commands.swap(commands_);
    }
    if (stop.stop_requested()) {
      return;
    }

    next_work = never;
    try {
      for (const Command& command : commands) {
        command(playback);
      }
      next_work = playback.advance();
    } catch (const std::exception& error) {
      playback.set_playing(false);
      listener_.on_notice(error.what());
    }
    commands.clear();

    {
      const std::scoped_lock lock(mutex_);
      status_ = playback.status();
    }
    listener_.on_change();
  }
}

void Player::wake() {
  const std::scoped_lock lock(mutex_);
  has_work_ = true;
  wake_.notify_one();
}

void Player::set_swapchain(Swapchain* swapchain) {
  const std::scoped_lock lock(showing_mutex_);
  swapchain_ = swapchain;
}

}  // namespace blitlens
