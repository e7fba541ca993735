#pragma once

#include <optional>

#include <QObject>

#include "core/race/race_report.hpp"

namespace blitlens::ui {

class ChainModel;
class Overlay;
class PlayerLink;

/// Gives the overlay the last race's frame times, to set beside its own. It withdraws them once the
/// file, the filters, the decoder, the devices or overlap differ from the race's.
class RaceTimes : public QObject {
  Q_OBJECT

 public:
  RaceTimes(Overlay& overlay, PlayerLink& link, ChainModel& chain, QObject* parent);

  /// Takes the result of a race that ran with the viewer's current settings.
  void remember(const RaceReport& report);

 private:
  struct Conditions {
    Input input;
    FilterChain filters;
    bool is_nvdec = false;
    DeviceChoice devices;
    bool overlap = true;

    bool operator==(const Conditions&) const = default;
  };

  Conditions current_conditions() const;
  void withdraw_if_outdated();

  Overlay* overlay_;
  PlayerLink* link_;
  ChainModel* chain_;
  std::optional<Conditions> raced_;
};

}  // namespace blitlens::ui
