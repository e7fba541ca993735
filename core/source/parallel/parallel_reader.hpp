#pragma once

#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/source/blocking_source.hpp"
#include "core/source/parallel/extra_readers.hpp"
#include "core/source/parallel/frame_list.hpp"

namespace blitlens {

/// When a ParallelReader opens more decoders. Each takes about a tenth of a second to open.
struct ReaderTuning {
  /// How many frames must be read in order first. It doubles whenever a seek wastes the frames that
  /// were decoded ahead, so that a caller who reads short clips soon stays on one decoder. The
  /// scan for the index starts after an eighth as many.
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
  /// After `stop` is requested, every call that reads the file soon throws an Error.
  ParallelReader(const Input& input, const DecoderOptions& options, ReaderTuning tuning = {},
                 std::stop_token stop = {});
  ~ParallelReader() { stop_scan_.request_stop(); }

  // See the FrameReader functions of the same names.
  const MediaInfo& info() const { return first_.info(); }
  DecoderReport decoder() const;
  Damage damage() const;
  std::optional<Frame> read(FrameNumber number);

  /// The first call may block while the file is read.
  const FrameIndex& index();
  /// Like `index`, but opens decoders for a list of frames while the file is read. The numbers need
  /// not be valid.
  const FrameIndex& index_for(std::span<const FrameNumber> numbers);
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
    Duration reading{};  ///< the time in `read`, without the first frame's
    Duration waited{};   ///< the same, less the caller's own time between the calls
    Clock::time_point returned;
    bool has_extras = false;  ///< extra readers have been opened for it
  };

  void throw_if_stopped() const;
  std::optional<Frame> read_alone(FrameNumber number);
  int max_decoders();
  void begin_scan();
  void finish_scan();
  ExtraReaders& extras();
  FrameReader* reader_for(int decoder, const std::stop_token& stop);

  void consider_reading_ahead();
  void start_reading_ahead();
  Frame take_from_ahead(FrameNumber number);
  void end_run();
  void end_run_and_close_its_extras();

  int decoders_for(std::span<const FrameGroup> groups);

  DecoderOptions options_;
  ReaderTuning tuning_;
  std::stop_token stop_;
  FrameReader first_;
  SharedIndex index_;
  std::stop_source stop_scan_;
  std::future<SharedIndex> scan_;
  bool has_begun_scan_ = false;

  std::size_t frame_bytes_ = 0;  // of the latest frame; 0 before the first
  std::optional<int> max_decoders_;
  FrameNumber next_ = 0;
  Run run_;
  std::unique_ptr<ExtraReaders> extras_;
  // Reads ahead with `first_` and the extras, which nothing else may use meanwhile.
  std::unique_ptr<BlockingSource> ahead_;

  Damage damage_;  // found while reading ahead, or by the extras
  int most_used_ = 1;
  std::string failure_;
};

}  // namespace blitlens
