#pragma once

#include <functional>
#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

struct LivePacket;

/// How a live input is read. The defaults are for a recording.
struct StreamOptions {
  /// Gets every packet of every stream, before any frame that comes from it. Its media times are on
  /// the scale of Presentation::time, and keep increasing over reconnections. It is called on the
  /// thread that reads the input, must not block, and is not called once the producer is gone.
  std::function<void(const LivePacket&)> on_packet;
  /// For the viewer: a reader that falls behind a real-time sender skips frames, a stall is only
  /// reported, and a lost connection is tried again. A pipe is never opened twice.
  bool is_for_viewing = false;
  /// Decodes one frame at a time, as the viewer does, for a reader that wants only a few frames.
  bool minimises_delay = false;
  /// How long no video may arrive, from the start too, before that counts as a stall. It ends a
  /// recording. `Duration::max()` waits for ever.
  Duration stall_timeout = std::chrono::seconds(10);
  /// The wait before the first attempt to reconnect. It doubles after each failure, three times.
  Duration retry_delay = std::chrono::milliseconds(250);
  /// If set, the frames up to this time are left out, and most of them are not decoded.
  std::optional<Duration> starts_after;
};

}  // namespace blitlens
