#pragma once

#include "core/playback/playback.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/race/race_dialog.hpp"

// The race and export open a file separately from the player, and take a live source's frames from
// it. These functions set them up to work on what the window shows.
namespace blitlens::ui {

class PlayerLink;
class Screen;

// `status` must have a frame.
RaceSetup race_setup(const PlaybackStatus& status, const Settings& settings);
ExportSource export_source(const PlaybackStatus& status, const Settings& settings,
                           const Screen& screen, const InputFiles& files_in_use);

/// Opens `dialog` and pauses playback until it closes, since playback would compete with its work.
void open_with_playback_paused(QDialog* dialog, PlayerLink& link);

}  // namespace blitlens::ui
