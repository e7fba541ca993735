#pragma once

#include <cstdint>
#include <string>

#include "core/base/time.hpp"

namespace blitlens {

enum class Connection : std::uint8_t {
  connecting,    ///< no frame has arrived yet
  receiving,     ///< also while a sender that may be silent is silent
  stalled,       ///< the connection is open, but frames have stopped arriving
  reconnecting,  ///< the connection is lost, and is being tried again
  ended,         ///< no more frames will come
};

/// The state of a live source.
struct LiveStatus {
  Connection connection = Connection::connecting;
  std::string problem;  ///< why it is stalled or reconnecting, or ended in a failure; may be empty
  /// The sender sets the pace, and only the newest frame is shown. Otherwise the sender waits, as a
  /// pipe does that is faster than real time, and its frames are played like those of a file.
  bool is_real_time = true;
  int reconnections = 0;
  std::int64_t received = 0;  ///< the frames so far, including those dropped
  /// The frames that newer ones overtook before they were taken. Those that pass during a pause are
  /// not counted.
  std::int64_t dropped = 0;
  /// How much the intervals between arrivals differ from those between timestamps, smoothed as in
  /// RFC 3550. Zero unless `is_real_time`.
  Duration jitter{};
  Duration newest_time{};      ///< Presentation::time of the newest frame
  bool has_timed_out = false;  ///< it has ended because nothing arrived in time
  /// Differs from one batch to the next. It is 0 unless the latest arrival was a batch.
  std::uint64_t batch_serial = 0;

  /// A batch's frames are numbered from 0, and served like a file's.
  bool is_batch() const { return batch_serial != 0; }
  bool operator==(const LiveStatus&) const = default;
};

}  // namespace blitlens
