#pragma once

#include "core/audio/sound_queue.hpp"

namespace blitlens {

/// Keeps a device open while the queue has something to play, and decodes the queue's runs. Blocks
/// until the queue is closed, so it needs a thread of its own. Failures go to the queue.
void feed_sound(SoundQueue& queue, const AudioDevice::Opener& open_device);

}  // namespace blitlens
