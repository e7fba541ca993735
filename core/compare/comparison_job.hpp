#pragma once

#include <memory>
#include <optional>

#include "blitlens/decoder_choice.hpp"
#include "core/compare/comparison.hpp"
#include "core/process/backend_table.hpp"

namespace blitlens {

/// How many threads decode and measure. Each has one decoder for each file.
struct ComparisonWorkers {
  std::optional<int> nvdec;     ///< those that use NVDEC; by default, enough for every engine
  std::optional<int> software;  ///< those that decode on the CPU; by default, as the cores allow
};

struct ComparisonRequest {
  Input a;
  Input b;
  std::optional<FrameNumber> offset;  ///< empty to find it from the pictures
  ColourOverride colour;              ///< applies to both
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  const BackendInfo* backend = nullptr;  ///< null for the best that works
  /// The job runs beside the viewer: at a low priority, and with few decoders.
  bool is_background = false;
  ComparisonWorkers workers;
};

/// Measures every pair of frames of two files, on threads of its own. It needs no GL. The methods
/// are for one thread, and only `wait` blocks. The destructor stops the work, and waits for about
/// as long as one frame takes.
class ComparisonJob : Immovable {
 public:
  /// Starts the work. Every error, such as a missing file or a live input, shows as Stage::failed.
  explicit ComparisonJob(ComparisonRequest request);
  ~ComparisonJob();

  /// Takes in what has been measured since the last call, and returns the whole. Its cost depends
  /// only on the number of new pairs. The reference stays valid, and only this and `set_offset`
  /// change what it refers to.
  const ComparisonResult& update();
  /// Blocks until the job has finished or failed, or for `limit`. Returns whether it has.
  bool wait(Duration limit);

  /// Discards the figures and starts again with this offset, or looks for the offset if it is
  /// empty. The indexes are kept, and so is an offset that has been found.
  void set_offset(std::optional<FrameNumber> offset);

  enum class Pace : std::uint8_t {
    full,
    gentle,  ///< one worker goes on for a third of the time, for while the viewer plays
    paused,
  };
  /// Takes effect within a few frames.
  void set_pace(Pace pace);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
