#pragma once

#include <array>
#include <memory>
#include <string>

#include "core/compare/measuring_pass.hpp"
#include "core/compare/offset_finder.hpp"
#include "core/compare/pair_meter.hpp"
#include "core/compare/read_ahead.hpp"

namespace blitlens {

/// A decoder for each file, and a PairMeter. The two decoders run side by side on their own
/// threads. The rest runs on the thread that made the worker, whose calls block.
class ComparisonWorker : Immovable {
 public:
  /// Worker 0 leads: it stays in a pass until its end, to take over from any other that stops.
  /// `request` and `gate` must outlive the worker.
  ComparisonWorker(std::size_t number, const ComparisonRequest& request, PaceGate& gate);

  PairMeter& meter() { return meter_; }
  /// Sets up the decoder of A (0) or B (1), in place of any earlier one. `index` may be null.
  void use_decoder(std::size_t side, const DecoderOptions& options, SharedIndex index);
  ReadAhead& reader(std::size_t side) { return *readers_.at(side); }

  /// A ThumbnailReader. Throws if `stop` is requested.
  void read_thumbnails(std::array<ThumbnailRun*, 2> runs, std::array<FrameNumber, 2> ends,
                       const std::stop_token& stop);
  /// Measures pairs until the pass has none left for this worker. `planes` is as in
  /// ComparisonResult. If it throws, it has given its frames back.
  void measure(MeasuringPass& pass, const std::string& planes);

 private:
  void measure_pairs(MeasuringPass& pass, const std::string& planes,
                     std::vector<FrameNumber>& requested);

  std::size_t number_;
  const ComparisonRequest* request_;
  PaceGate* gate_;
  PairMeter meter_;
  std::array<std::unique_ptr<ReadAhead>, 2> readers_;
};

/// The reader's next frame. Throws if `stop` is requested.
Frame next_frame_of(ReadAhead& reader, const std::stop_token& stop);

}  // namespace blitlens
