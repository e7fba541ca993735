#include "ui/window/jobs.hpp"

#include <limits>

#include "ui/screen/screen.hpp"

namespace blitlens::ui {

RaceSetup race_setup(const PlaybackStatus& status, const Settings& settings) {
  return {.file = status.source.info->input,
          .filters = settings.filters,
          .overlap = status.overlap,
          .decoder = background_decoder(status),
          .devices = status.devices};
}

ExportSource export_source(const PlaybackStatus& status, const Settings& settings,
                           const Screen& screen, const InputFiles& files_in_use) {
  const FrameMetadata frame = status.frame.value_or(FrameMetadata{});
  ExportSetup setup;
  setup.input = status.source.info->input;
  setup.tap = status.source.tap;
  setup.backend = status.has_stuck_kernel ? &cpu_backend : backend_of(settings.strategy);
  setup.filters = settings.filters;
  setup.crop = screen.crop();
  setup.colour = settings.colour;
  setup.deinterlace = settings.deinterlace;
  setup.insists_on_colour = false;
  setup.decoder = background_decoder(status);
  setup.devices = status.devices;
  setup.other_inputs = files_in_use;
  if (status.loop) {
    setup.from = status.loop->first;
  }
  if (status.loop && status.loop->last < std::numeric_limits<int>::max()) {
    setup.to = status.loop->last;
  }
  ExportSource source{setup, frame.presentation.orientation.upright(frame.source.size)};
  source.display = screen.display();
  source.index = status.source.index;
  source.has_sound = status.sound.stream.has_value();
  return source;
}

void open_with_playback_paused(QDialog* dialog, PlayerLink& link) {
  const bool playing = link.player().status().is_playing;
  link.post(&Playback::set_playing, false);
  QObject::connect(dialog, &QDialog::finished, &link,
                   [&link, playing] { link.post(&Playback::set_playing, playing); });
  dialog->open();
}

}  // namespace blitlens::ui
