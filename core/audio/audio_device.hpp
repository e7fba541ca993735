#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/base/ownership.hpp"
#include "core/base/time.hpp"

namespace blitlens {

/// Playback's samples are floats, with the left and right channels interleaved.
inline constexpr int playback_channels = 2;

/// A device that is playing. The viewer supplies the implementation, so that users of the library
/// do not load an audio library.
class AudioDevice : Immovable {
 public:
  /// Writes the next samples. The device calls it on a thread of its own until it is destroyed.
  using Fill = std::function<void(std::span<float> samples)>;
  /// Opens a device, or throws an Error that says why there is none. May block, and so may the
  /// device's destructor.
  using Opener = std::function<std::unique_ptr<AudioDevice>(Fill fill)>;

  virtual ~AudioDevice() = default;

  virtual int rate() const = 0;
  /// How long after a call to Fill its first sample is heard.
  virtual Duration latency() const = 0;
  /// False once the device has been unplugged, or its server has gone.
  virtual bool is_connected() const = 0;
};

}  // namespace blitlens
