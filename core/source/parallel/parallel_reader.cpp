#include "core/source/parallel/parallel_reader.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/interrupt_scope.hpp"

namespace blitlens {
namespace {

/// x264's and x265's GOPs have up to 250 frames.
constexpr FrameNumber longest_usual_gop = 256;

/// Room for the frames that each extra decoder has decoded ahead. Half a GOP is enough once the
/// decoders are staggered, but staggering them leaves each idle for half a GOP on average. That is
/// worth twice the memory only if it would be more than 5% of the time.
std::size_t frames_per_decoder(FrameNumber frames_left, int decoders) {
  const bool is_short = frames_left < 10 * longest_usual_gop * decoders;
  return is_short ? longest_usual_gop : longest_usual_gop / 2;
}

}  // namespace

ParallelReader::ParallelReader(const Input& input, const DecoderOptions& options,
                               ReaderTuning tuning, std::stop_token stop)
    : options_(options),
      tuning_(std::move(tuning)),
      stop_(std::move(stop)),
      first_(input, options) {}

void ParallelReader::throw_if_stopped() const {
  if (stop_.stop_requested()) {
    throw Error("{}: reading was stopped", info().input.path.string());
  }
}

DecoderReport ParallelReader::decoder() const {
  return ahead_ ? ahead_->source().decoder : first_.decoder();
}

Damage ParallelReader::damage() const {
  Damage all = damage_;
  all.add(ahead_ ? ahead_->source().damage : first_.damage());
  return all;
}

const FrameIndex& ParallelReader::index() {
  if (scan_.valid()) {
    const std::stop_callback on_stop(stop_, [this] { stop_scan_.request_stop(); });
    finish_scan();
  }
  if (!index_) {
    index_ = index_of(info().input, stop_);
    throw_if_stopped();
    first_.use_index(index_);
  }
  return *index_;
}

const FrameIndex& ParallelReader::index_for(std::span<const FrameNumber> numbers) {
  if (!index_) {
    // Until the GOPs are known, assume long ones, and that only the wanted frames are decoded.
    std::map<FrameNumber, FrameNumber> wanted_in_gop;
    for (const FrameNumber number : std::set(numbers.begin(), numbers.end())) {
      ++wanted_in_gop[number / longest_usual_gop];
    }
    std::vector<FrameGroup> groups;
    groups.reserve(wanted_in_gop.size());
    for (const auto& [gop, wanted] : wanted_in_gop) {
      groups.push_back({.cost = wanted});
    }
    if (groups.size() > 1) {
      begin_scan();
      extras().open(decoders_for(groups) - 1);
    }
  }
  return index();
}

std::optional<Frame> ParallelReader::read(FrameNumber number) {
  if (number != next_) {
    end_run_and_close_its_extras();
  } else if (!ahead_ && failure_.empty()) {
    const std::optional<Refusal> failure = refusal_from([this] { consider_reading_ahead(); });
    failure_ = failure ? failure->reason : "";
  }
  next_ = number + 1;
  if (ahead_) {
    std::optional<Frame> frame;
    const std::optional<Refusal> failure = refusal_from([&] {
      frame = number < index_->count() ? std::optional(take_from_ahead(number)) : std::nullopt;
    });
    if (!failure) {
      return frame;
    }
    failure_ = failure->reason;
    end_run_and_close_its_extras();
  }
  return read_alone(number);
}

std::optional<Frame> ParallelReader::read_alone(FrameNumber number) {
  const auto began = Clock::now();
  std::optional<Frame> frame = first_.read(number, [this] { return stop_.stop_requested(); });
  throw_if_stopped();
  const auto now = Clock::now();
  if (run_.frames > 0) {  // a run's first frame includes a seek, or opening the decoder
    run_.reading += now - began;
    run_.waited += (now - began) - (began - run_.returned);
  }
  ++run_.frames;
  run_.returned = now;
  frame_bytes_ = frame ? FrameCopier::footprint(*frame) : frame_bytes_;
  return frame;
}

int ParallelReader::max_decoders() {
  if (frame_bytes_ == 0 || (options_.nvdec && !first_.decoder().is_nvdec)) {
    return 1;
  }
  if (!max_decoders_) {
    max_decoders_ = tuning_.make_policy()->max_decoders(options_.nvdec.get(), frame_bytes_);
  }
  return *max_decoders_;
}

/// A file that only decoding can index is not indexed by this.
void ParallelReader::begin_scan() {
  if (!index_ && !std::exchange(has_begun_scan_, true)) {
    scan_ = std::async(std::launch::async, [input = info().input, stop = stop_scan_.get_token()] {
      const InterruptScope scope(stop);
      return index_by_scanning(input, stop);
    });
  }
}

void ParallelReader::finish_scan() {
  index_ = scan_.get();
  first_.use_index(index_);
}

ExtraReaders& ParallelReader::extras() {
  if (!extras_) {
    extras_ = std::make_unique<ExtraReaders>(info().input, options_);
  }
  return *extras_;
}

/// Runs on the decoder's thread.
FrameReader* ParallelReader::reader_for(int decoder, const std::stop_token& stop) {
  FrameReader* reader = decoder == 0 ? &first_ : extras_->wait_for(decoder - 1, stop);
  if (reader != nullptr) {
    reader->use_index(index_);
  }
  return reader;
}

/// If the first decoder keeps the caller waiting, this starts the scan for the index, then opens
/// the other decoders, and reads ahead once there is an index.
void ParallelReader::consider_reading_ahead() {
  if (run_.frames < std::max<FrameNumber>(tuning_.frames_in_order / 8, 2) || max_decoders() == 1) {
    return;
  }
  if (run_.waited > Duration{}) {
    begin_scan();
  }
  if (run_.frames < tuning_.frames_in_order) {
    return;
  }
  if (scan_.valid() && scan_.wait_for(Duration{}) == std::future_status::ready) {
    finish_scan();
  }
  const auto is_worth_sharing = [this](FrameNumber frames) {
    return frames > 0 && run_.waited / run_.frames * frames >= tuning_.least_saving;
  };
  if (scan_.valid()) {
    if (is_worth_sharing(info().estimated_frames - next_)) {
      run_.has_extras = true;
      extras().open(max_decoders() - 1);
    }
  } else if (index_ && is_worth_sharing(index_->count() -
                                        index_->next_seek_point(next_).value_or(index_->count()))) {
    start_reading_ahead();
  } else if (run_.has_extras) {
    end_run_and_close_its_extras();
  }
}

/// The first decoder goes on where it is, so the hand-over needs no seek.
void ParallelReader::start_reading_ahead() {
  std::unique_ptr<ParallelPolicy> policy = tuning_.make_policy();
  for (FrameNumber frame = 1; frame < run_.frames; ++frame) {
    policy->add_sequential_frame(run_.reading / (run_.frames - 1));
  }
  extras();
  run_.has_extras = true;
  const FileSource::Start from{
      .frame = next_,
      .order = {.wraps = false, .wants_max_throughput = true},
      .cache_bytes = std::nullopt,
      .index = index_,
      .fills_cache = false,
      .frames_per_decoder = frames_per_decoder(index_->count() - next_, max_decoders()),
      .reader_for = std::bind_front(&ParallelReader::reader_for, this)};
  ahead_ = std::make_unique<BlockingSource>(info().input, options_, from, std::move(policy));
}

Frame ParallelReader::take_from_ahead(FrameNumber number) {
  Frame frame = ahead_->take(stop_).value_or(Frame{});
  if (frame.presentation.number != number) {
    throw Error("frame {} cannot be decoded", number);
  }
  const SourceStatus status = ahead_->source();
  most_used_ = std::max(most_used_, status.parallel.decoders);
  failure_ = status.parallel_failure;
  return frame;
}

void ParallelReader::end_run() {
  if (ahead_) {
    damage_.add(ahead_->source().damage);
    ahead_.reset();
  }
  if (run_.has_extras && (!index_ || next_ < index_->count())) {
    tuning_.frames_in_order *= 2;
  }
  run_ = {};
}

/// The extras of a list stay open, because another list is likely to follow.
void ParallelReader::end_run_and_close_its_extras() {
  const bool had_extras = run_.has_extras;
  end_run();
  if (had_extras) {
    extras_.reset();
  }
}

void ParallelReader::read_each(std::span<const FrameNumber> numbers, const UseFrame& use) {
  end_run();
  const std::vector<FrameGroup> groups = group_by_gop(numbers, index_for(numbers));
  std::set<FrameNumber> unread(numbers.begin(), numbers.end());
  if (const int decoders = decoders_for(groups); decoders > 1) {
    extras().open(decoders - 1);
    std::atomic<int> used = 0;
    failure_ = read_in_parallel(
        groups, decoders,
        [&](int decoder, const std::stop_token& stop) {
          FrameReader* reader = reader_for(decoder, stop);
          used += reader != nullptr ? 1 : 0;
          return reader;
        },
        [&](const Frame& frame) {
          unread.erase(frame.presentation.number);
          use(frame);
        },
        stop_);
    most_used_ = std::max(most_used_, used.load());
    damage_.add(extras_->damage());
    if (!failure_.empty()) {
      extras_.reset();
    }
  }
  for (const FrameGroup& group : group_by_gop(std::vector(unread.begin(), unread.end()), index())) {
    read_group(first_, group, use, stop_);
    throw_if_stopped();
  }
}

int ParallelReader::decoders_for(std::span<const FrameGroup> groups) {
  if (groups.size() < 2 || !failure_.empty()) {
    return 1;
  }
  if (frame_bytes_ == 0) {
    read_alone(0);  // which also shows whether NVDEC takes the video
    run_ = {};
  }
  std::size_t bytes = 0;
  for (const FrameGroup& group : groups) {
    bytes += group.cost * frame_bytes_;
  }
  const std::size_t worthwhile =
      1 + std::max<std::size_t>(extras_ ? extras_->count() : 0, bytes / tuning_.bytes_per_decoder);
  return static_cast<int>(
      std::min<std::size_t>({worthwhile, groups.size(), static_cast<std::size_t>(max_decoders())}));
}

}  // namespace blitlens
