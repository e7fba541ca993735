#pragma once

#include <future>
#include <memory>
#include <vector>

#include "core/source/blocking_source.hpp"
#include "core/source/parallel/frame_list.hpp"

namespace blitlens {

/// When a ParallelReader opens more decoders. Each takes about a tenth of a second to open.
struct ReaderTuning {
  /// How many frames must be read in order first. It doubles whenever a seek wastes the frames that
  /// were decoded ahead, so that a caller who reads short clips soon stays on one decoder.
  FrameNumber frames_in_order = 32;
  /// The least time that the caller would otherwise wait during the rest of the file.
  Duration least_saving = std::chrono::seconds(1);
  /// A list of frames gets a decoder for each time that it needs this many bytes decoded.
  std::size_t bytes_per_decoder = 250'000'000;
  /// Makes a policy whose `stalls_before_start` is 0.
  std::function<std::unique_ptr<ParallelPolicy>()> make_policy = [] {
    return std::make_unique<AdaptiveParallelPolicy>(0);
  };
};

/// A FrameReader that uses several of a GPU's decoding engines where that is faster: for a long run
/// of frames in order, and for a list of frames. If an extra decoder fails, the first one does its
/// work. For one thread at a time.
class ParallelReader : Immovable {
 public:
  ParallelReader(const Input& input, const DecoderOptions& options, ReaderTuning tuning = {});
  ~ParallelReader() { stop_scan_.request_stop(); }

  // See the FrameReader functions of the same names.
  const MediaInfo& info() const { return first_.info(); }
  DecoderReport decoder() const { return first_.decoder(); }
  Damage damage() const;
  std::optional<Frame> read(FrameNumber number);

  /// The first call may block while the file is read.
  const FrameIndex& index();
  /// Calls `use` once for each distinct frame, in no particular order. The numbers must be in the
  /// index. `use` may keep the latest frame.
  void read_each(std::span<const FrameNumber> numbers, const UseFrame& use);

  /// The most decoders that have worked at once.
  int most_decoders_used() const { return most_used_; }
  /// Why extra decoders are no longer used. Empty if none has failed.
  const std::string& parallel_failure() const { return failure_; }

 private:
  /// The frames that have been read in order since the last seek.
  struct Run {
    FrameNumber frames = 0;
    Duration waited{};  ///< the time in `read`, less the caller's own time between the calls
    Clock::time_point returned;
  };
  /// Decodes from a keyframe ahead of the caller, while the first decoder finishes its GOP.
  struct ReadAhead {
    std::unique_ptr<BlockingSource> source;
    FrameNumber start = 0;
    std::optional<Frame> start_frame;
  };

  std::optional<Frame> read_alone(FrameNumber number);
  int max_decoders();
  void finish_scan();
  void consider_reading_ahead();
  std::optional<Frame> take_from(ReadAhead& ahead, FrameNumber number);
  void stop_reading_ahead();
  int decoders_for(std::span<const FrameGroup> groups);
  FrameReader* reader_for(int thread, const std::stop_token& stop);

  DecoderOptions options_;
  ReaderTuning tuning_;
  FrameReader first_;
  SharedIndex index_;
  std::stop_source stop_scan_;
  std::future<SharedIndex> scan_;
  bool has_begun_scan_ = false;

  std::size_t frame_bytes_ = 0;  // of the latest frame; 0 before the first
  std::optional<int> max_decoders_;
  FrameNumber next_ = 0;
  Run run_;
  std::optional<ReadAhead> ahead_;
  std::vector<std::unique_ptr<FrameReader>> extras_;  // for lists; null until a thread opens one

  Damage damage_;  // found by the decoders other than the first
  int most_used_ = 1;
  std::string failure_;
};

}  // namespace blitlens
