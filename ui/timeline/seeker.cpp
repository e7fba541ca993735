#include "ui/timeline/seeker.hpp"

#include <QAction>

namespace blitlens::ui {

std::optional<Jumps::Place> place_of(const Playback& playback) {
  const PlaybackStatus status = playback.status();
  if (!status.frame || !status.source.info) {
    return std::nullopt;
  }
  return Jumps::Place{playback.position(), status.frame->presentation, status.source.partial_index,
                      status.source.info->frame_rate, status.is_playing};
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
