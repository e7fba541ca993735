#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/diagnose/race.hpp"
#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/planner.hpp"
#include "ui/gl_session.hpp"

namespace blitlens::app {

/// The command line, checked. Each command reads the part that concerns it.
struct Options {
  Settings settings;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  ui::GlChoice gl = ui::GlChoice::automatic;

  std::filesystem::path file;
  std::vector<FrameNumber> frames;
  std::vector<const Strategy*> strategies;  ///< to race; empty for all
  int frame_count = RaceSetup::default_frames;
  std::string output;
  bool sweep = false;
  bool paused = false;
  bool json = false;
};

/// Ends the program with status 2 rather than 1.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Returns the exit status, or throws.
using Command = int(const Options& options);

Command view;
Command doctor;
Command info;
Command snapshot;
Command race;

}  // namespace blitlens::app
