#pragma once

#include <QByteArray>
#include <QStringList>

#include "core/filters/preset.hpp"
#include "core/image/view_settings.hpp"
#include "core/playback/playback.hpp"

namespace blitlens::ui {

/// The preferences that a window starts with. docs/viewer.md lists the ones that are saved between
/// runs.
struct Preferences {
  const Strategy* strategy = nullptr;  ///< null for auto
  Preset chain;
  std::filesystem::path preset;  ///< the file that the chain came from, if any
  bool overlap = true;
  ColourOverride colour;
  Deinterlace deinterlace = Deinterlace::off;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  CacheSize cache_bytes;
  ViewSettings view_settings;
  RangeFit range_fit = RangeFit::if_needed;

  bool plays_sound = true;  ///< false with --no-audio, which is not saved
  int volume = 100;         ///< in per cent
  bool is_muted = false;

  bool shows_overlay = true;
  bool shows_scale = true;
  bool shows_details = false;  ///< the overlay is the full one, not the strip
  bool shows_timings = false;
  bool shows_playlist = true;  ///< once several files or a folder are opened
  bool shows_filters = true;   ///< applies only if the chain has a filter
  bool shows_inspector = false;
  AnalysisSet analyses{Analysis::histogram};  ///< those that the inspector shows
  QByteArray geometry;
  QByteArray layout;
  /// The window shows another program's pictures. It stores no filters, comparison or geometry.
  bool is_for_a_sender = false;

  QStringList warnings;  ///< one for each saved value that could not be used
};

inline constexpr std::size_t mebibyte = 1 << 20;

Preferences load_preferences();

/// Saves only the values that differ between `before` and `after`. Thus command-line options are
/// not saved, and neither another window's changes nor unreadable values are overwritten. Returns
/// false if the write failed.
bool store_changes(const Preferences& before, const Preferences& after);

}  // namespace blitlens::ui
