#include "ui/timings/race_times.hpp"

#include "ui/filters/chain_model.hpp"
#include "ui/session/player_link.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

RaceTimes::RaceTimes(Overlay& overlay, PlayerLink& link, ChainModel& chain, QObject* parent)
    : QObject(parent), overlay_(&overlay), link_(&link), chain_(&chain) {
  connect(&link, &PlayerLink::changed, this, &RaceTimes::withdraw_if_outdated);
}

void RaceTimes::remember(const RaceReport& report) {
  QMap<QString, Duration> times;
  for (const RaceResult& result : report.ranking) {
    times.insert(to_qt(result.strategy->id), result.frame_time.median);
  }
  raced_ = current_conditions();
  raced_->filters = report.filters;  // a kernel's file may have changed during the race
  overlay_->set_race_times(times);
}

RaceTimes::Conditions RaceTimes::current_conditions() const {
  const PlaybackStatus status = link_->player().status();
  return {status.source.info ? status.source.info->input : Input{}, chain_->chain(),
          status.source.decoder.is_nvdec, status.devices, status.overlap};
}

void RaceTimes::withdraw_if_outdated() {
  if (raced_ && *raced_ != current_conditions()) {
    raced_.reset();
    overlay_->set_race_times({});
  }
}

}  // namespace blitlens::ui
