#pragma once

#include "core/audio/audio_device.hpp"

namespace blitlens::ui {

/// Opens the system's default output through SDL. It is an AudioDevice::Opener.
std::unique_ptr<AudioDevice> open_sdl_device(AudioDevice::Fill fill);

}  // namespace blitlens::ui
