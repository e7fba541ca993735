#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/backends/common/device_choice.hpp"
#include "core/image/frame.hpp"
#include "core/media/decode/decoder_options.hpp"
#include "core/media/io/damage.hpp"
#include "core/media/io/media_info.hpp"
#include "core/source/live/live_status.hpp"

namespace blitlens {

class LiveTap;

/// How many of its latest frames a producer may be asked to deliver again.
inline constexpr std::size_t most_frames_delivered_again = 8;

/// How the consumer wants its frames.
struct ProducerSetup {
  DecoderOptions decoder;
  DeviceChoice devices;
  bool is_cuda_usable = true;  ///< false once CUDA has failed, or a kernel is stuck on it
};

struct ProducedFrame {
  /// Any size and format, in host or CUDA memory, and complete for use on any stream. Its time must
  /// increase from frame to frame. The LiveSource gives it its number.
  Frame frame;
  Clock::time_point arrival;  ///< when the last of its data reached this process
  /// With LiveStatus::is_batch, all the frames that arrived together. `frame` is the first. They
  /// may be held for any time.
  std::vector<Frame> batch = {};
};

struct ProducerStatus {
  std::shared_ptr<const MediaInfo> info;  ///< must be set by the time of the first frame
  DecoderReport decoder;
  /// `received` and `dropped` count only the frames that `next` has left out. The LiveSource adds
  /// the others, and measures the jitter.
  LiveStatus live;
  Damage damage;
};

/// Where a LiveSource's frames come from: the decoder of a live input, or another process. Unless
/// noted, the calls come from one thread at a time.
class FrameProducer : Immovable {
 public:
  virtual ~FrameProducer() = default;

  /// Called before the first `next`, and again whenever the user's choice or a failure changes the
  /// setup. The connection must survive it. The consumer has then let go of its frames in CUDA
  /// memory, so a producer that may be silent should deliver its latest picture again if it can.
  virtual void configure(const ProducerSetup& setup) = 0;

  /// Blocks until there is a frame. Returns empty as soon as `stop` is requested, or if there is no
  /// frame but `status` has changed. It may be called again after a stop, and must then have lost
  /// nothing. It is not called once the connection has `ended`. An exception ends the source, with
  /// the message as the problem. The consumer holds up to `most_nvdec_frames_held` of these frames.
  virtual std::optional<ProducedFrame> next(const std::stop_token& stop) = 0;

  /// A frame with the same picture that may be held for any time, in the cache or as a neighbour.
  /// This is a copy (see FrameCopier), unless `frame` holds nothing that is scarce. It must outlive
  /// the producer. Throws if there is no memory.
  virtual Frame keep(const Frame& frame) = 0;

  /// Read after each `next`.
  virtual ProducerStatus status() const = 0;

  /// Stops reading. `next` gives what has already arrived, and then ends. Thread-safe.
  virtual void finish() {}
  /// Lets go of all memory of the last setup's devices and pool. `configure` follows.
  virtual void release_devices() {}
  /// Makes `next` go back to the frame with this time, one of the latest few, because the consumer
  /// has lost it. Returns false if that is impossible. `configure` follows.
  virtual bool deliver_again_from(Duration /*time*/) { return false; }
  /// A producer that takes over the connection, and shares nothing on a device with this one, whose
  /// thread may be held up by a stuck kernel. Null if there is none. Thread-safe.
  virtual std::shared_ptr<FrameProducer> successor() { return nullptr; }
  /// Null if there is no better way to tap this producer than to copy its frames.
  virtual std::shared_ptr<LiveTap> tap() { return nullptr; }
};

}  // namespace blitlens
