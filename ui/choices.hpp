#pragma once

#include <QByteArray>
#include <QStringList>

#include "core/filters/preset.hpp"
#include "core/image/viewing.hpp"
#include "core/pipeline/playback.hpp"

namespace blitlens::ui {

/// What a window starts with. docs/viewer.md lists those that are kept from one run to the next.
struct Choices {
  const Strategy* strategy = nullptr;  ///< null for auto
  Preset chain;
  std::filesystem::path preset;  ///< the file that the chain came from, if any
  bool overlap = true;
  ColourOverride colour;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  std::size_t cache_bytes = default_cache_bytes;
  Viewing viewing;

  bool shows_overlay = true;
  bool shows_details = true;
  bool shows_filters = true;
  bool shows_inspector = false;
  bool shows_histogram = true;
  QByteArray geometry;
  QByteArray layout;

  QStringList complaints;  ///< about stored values that could not be used
};

inline constexpr std::size_t mebibyte = 1 << 20;

Choices load_choices();

/// Writes only what differs, so that neither a flag on the command line, nor another window's
/// choice, nor a value that could not be read is stored over. Returns false if that failed.
bool store_changes(const Choices& before, const Choices& after);

}  // namespace blitlens::ui
