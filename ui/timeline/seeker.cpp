#include "ui/timeline/seeker.hpp"

#include <climits>

#include <QAction>

namespace blitlens::ui {

std::optional<Jumps::Place> place_of(const Playback& playback) {
  const PlaybackStatus status = playback.status();
  if (!status.frame || !status.source.info) {
    return std::nullopt;
  }
  const Presentation& shown = status.frame->presentation;
  Ratio rate = status.source.info->frame_rate;
  if (const auto micros = std::chrono::round<std::chrono::microseconds>(shown.duration).count();
      status.source.live && micros > 0 && micros < INT_MAX) {  // its header may give no rate
    rate = {1'000'000, static_cast<int>(micros)};
  }
  return Jumps::Place{playback.position(), shown, status.source.partial_index, rate,
                      status.is_playing};
}

void go_to_end(Playback& playback) {
  const std::optional<LiveStatus> live = playback.status().source.live;
  const bool is_running = live && !live->is_batch() && live->connection != Connection::ended;
  // Playback of a file would loop straight past the last frame.
  playback.set_playing(is_running);
  if (!is_running || !live->is_real_time) {
    playback.seek(beyond_any_end);
  }
}

Seeker::Seeker(const Actions& actions, PlayerLink& link, QObject* parent)
    : QObject(parent), link_(&link) {
  const auto on = [this](QAction* action, auto jump, auto amount) {
    connect(action, &QAction::triggered, this, [this, jump, amount] {
      post([=](Jumps& jumps, const Jumps::Place& place) { return (jumps.*jump)(amount, place); });
    });
  };
  on(actions.back_second, &Jumps::by_time, std::chrono::seconds(-1));
  on(actions.forward_second, &Jumps::by_time, std::chrono::seconds(1));
  on(actions.back_ten_seconds, &Jumps::by_time, std::chrono::seconds(-10));
  on(actions.forward_ten_seconds, &Jumps::by_time, std::chrono::seconds(10));
  on(actions.previous_keyframe, &Jumps::by_keyframe, -1);
  on(actions.next_keyframe, &Jumps::by_keyframe, 1);
  for (QAction* action : {actions.first, actions.previous, actions.next, actions.last}) {
    connect(action, &QAction::triggered, this, &Seeker::cancel_jumps);
  }
  connect(&link, &PlayerLink::changed, this, [this](const PlaybackStatus& status) {
    if (status.source.partial_index != index_) {
      index_ = status.source.partial_index;
      post(&Jumps::resume);
    }
  });
}

void Seeker::go_to(const FrameOrTime& position) {
  if (const Duration* time = std::get_if<Duration>(&position)) {
    post(
        [to = *time](Jumps& jumps, const Jumps::Place& place) { return jumps.to_time(to, place); });
  } else {
    cancel_jumps();
    link_->post(&Playback::seek, std::get<FrameNumber>(position));
  }
}

void Seeker::post(std::function<std::optional<FrameNumber>(Jumps&, const Jumps::Place&)> jump) {
  link_->player().post([state = state_, jump = std::move(jump)](Playback& playback) {
    if (const std::uint64_t id = playback.status().request_id; id != state->request_id) {
      *state = {.request_id = id};
    }
    const std::optional<Jumps::Place> place = place_of(playback);
    if (const std::optional<FrameNumber> target =
            place ? jump(state->jumps, *place) : std::nullopt) {
      playback.seek(*target);
    }
  });
}

void Seeker::cancel_jumps() {
  link_->player().post([state = state_](Playback& /*playback*/) { state->jumps.cancel(); });
}

}  // namespace blitlens::ui
