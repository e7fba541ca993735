#include "core/source/parallel/parallel_reader.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"

namespace blitlens {

ParallelReader::ParallelReader(const Input& input, const DecoderOptions& options,
                               ReaderTuning tuning)
    : options_(options), tuning_(std::move(tuning)), first_(input, options) {}

Damage ParallelReader::damage() const {
  Damage all = damage_;
  all.add(first_.damage());
  return all;
}

const FrameIndex& ParallelReader::index() {
  if (scan_.valid()) {
    finish_scan();
  }
  if (!index_) {
    index_ = index_of(info().input);
    first_.use_index(index_);
  }
  return *index_;
}

std::optional<Frame> ParallelReader::read(FrameNumber number) {
  if (number != next_) {
    stop_reading_ahead();
  }
  next_ = number + 1;
  if (ahead_ && number < index_->count()) {
    std::optional<Frame> frame;
    const std::optional<Refusal> failure =
        refusal_from([&, &ahead = *ahead_] { frame = take_from(ahead, number); });
    if (frame) {
      return frame;
    }
    if (failure) {
      failure_ = failure->reason;
      stop_reading_ahead();
    }
  }
  std::optional<Frame> frame = read_alone(number);
  if (frame && !ahead_ && failure_.empty()) {
    const std::optional<Refusal> failure = refusal_from([this] { consider_reading_ahead(); });
    failure_ = failure ? failure->reason : "";
  }
  run_.returned = Clock::now();
  return frame;
}

std::optional<Frame> ParallelReader::read_alone(FrameNumber number) {
  const auto began = Clock::now();
  std::optional<Frame> frame = first_.read(number);
  if (run_.frames > 0) {  // a run's first frame includes a seek, or opening the decoder
    run_.waited += (Clock::now() - began) - (began - run_.returned);
  }
  ++run_.frames;
  frame_bytes_ = frame ? FrameCopier::footprint(*frame) : frame_bytes_;
  return frame;
}

int ParallelReader::max_decoders() {
  if (options_.nvdec && !decoder().is_nvdec) {
    return 1;
  }
  if (!max_decoders_) {
    max_decoders_ = tuning_.make_policy()->max_decoders(options_.nvdec.get(), frame_bytes_);
  }
  return *max_decoders_;
}

void ParallelReader::finish_scan() {
  index_ = scan_.get();
  first_.use_index(index_);
}

/// Starts a scan for the index, and later the decoders, if the first decoder keeps the caller
/// waiting. A file that only decoding can index is not indexed for this purpose.
void ParallelReader::consider_reading_ahead() {
  if (run_.frames < tuning_.frames_in_order || max_decoders() == 1) {
    return;
  }
  if (!index_ && !has_begun_scan_ && run_.waited > Duration{}) {
    has_begun_scan_ = true;
    scan_ = std::async(std::launch::async, index_by_scanning, info().input, stop_scan_.get_token());
  }
  if (scan_.valid() && scan_.wait_for(Duration{}) == std::future_status::ready) {
    finish_scan();
  }
  const std::optional<FrameNumber> start = index_ ? index_->next_seek_point(next_) : std::nullopt;
  if (!start || run_.waited / run_.frames * (index_->count() - *start) < tuning_.least_saving) {
    return;
  }
  extras_.clear();
  const FileSource::Start from{.frame = *start,
                               .order = {.wants_max_throughput = true},
                               .cache_bytes = std::nullopt,
                               .index = index_,
                               .fills_cache = false};
  ahead_ = {std::make_unique<BlockingSource>(
                info().input, extra_decoder_options(options_, most_nvdec_frames_held), from,
                tuning_.make_policy()),
            *start};
}

/// Empty if the frame comes before the ones that are read ahead.
std::optional<Frame> ParallelReader::take_from(ReadAhead& ahead, FrameNumber number) {
  if (number < ahead.start) {
    // A source decodes in parallel only once its first frame has been taken.
    if (!ahead.start_frame && ahead.source->is_ready()) {
      ahead.start_frame = ahead.source->take();
    }
    return std::nullopt;
  }
  Frame frame = ahead.start_frame ? std::move(*ahead.start_frame) : ahead.source->take();
  ahead.start_frame.reset();
  if (frame.presentation.number != number) {
    throw Error("frame {} cannot be decoded", number);
  }
  const SourceStatus status = ahead.source->source();
  damage_.add(status.damage);
  most_used_ = std::max(most_used_, status.parallel.decoders);
  failure_ = status.parallel_failure;
  return frame;
}

void ParallelReader::stop_reading_ahead() {
  if (ahead_ && next_ < index_->count()) {
    tuning_.frames_in_order *= 2;
  }
  ahead_.reset();
  run_ = {};
}

void ParallelReader::read_each(std::span<const FrameNumber> numbers, const UseFrame& use) {
  stop_reading_ahead();
  const std::vector<FrameGroup> groups = group_by_gop(numbers, index());
  std::set<FrameNumber> unread(numbers.begin(), numbers.end());
  if (const int decoders = decoders_for(groups); decoders > 1) {
    extras_.resize(std::max<std::size_t>(extras_.size(), decoders - 1));
    most_used_ = std::max(most_used_, decoders);
    failure_ =
        read_in_parallel(groups, decoders, std::bind_front(&ParallelReader::reader_for, this),
                         [&](const Frame& frame) {
                           unread.erase(frame.presentation.number);
                           use(frame);
                         });
    for (const std::unique_ptr<FrameReader>& extra : extras_) {
      damage_.add(extra ? extra->damage() : Damage{});
    }
    if (!failure_.empty()) {
      extras_.clear();
    }
  }
  for (const FrameGroup& group : group_by_gop(std::vector(unread.begin(), unread.end()), index())) {
    read_group(first_, group, use);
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
  const std::size_t worthwhile = 1 + std::max(extras_.size(), bytes / tuning_.bytes_per_decoder);
  return static_cast<int>(
      std::min<std::size_t>({worthwhile, groups.size(), static_cast<std::size_t>(max_decoders())}));
}

FrameReader* ParallelReader::reader_for(int thread, const std::stop_token& /*stop*/) {
  if (thread == 0) {
    return &first_;
  }
  std::unique_ptr<FrameReader>& extra = extras_.at(thread - 1);
  if (!extra) {
    extra = std::make_unique<FrameReader>(info().input,
                                          extra_decoder_options(options_, frames_held_for_lists));
    extra->use_index(index_);
  }
  return extra.get();
}

}  // namespace blitlens
