#include "core/api/play/function_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "blitlens/cuda_streams.hpp"
#include "core/api/play/function_runner.hpp"

namespace blitlens::api {
namespace {

constexpr std::size_t results_ahead = 2;

DecoderOptions decoder_for_function(DecoderOptions options, const FunctionLink& link) {
  options.pool = nullptr;  // no device reads a software decoder's frames, so they need no pinning
  if (!link.takes_cuda_frames()) {
    options.nvdec = nullptr;
    options.why_not_nvdec = "the function takes its frames on the host";
  }
  return options;
}

/// A source is made on the player's thread, whose current device is the pipeline's.
std::optional<int> device_of_pipeline() {
  std::optional<int> device;
  refusal_from([&] { device = cuda::current_device(); });
  return device;
}

}  // namespace

FunctionSource::FunctionSource(std::shared_ptr<FunctionLink> link, const Input& input,
                               DecoderOptions options, const FileSource::Start& start,
                               std::function<void()> on_change)
    : link_(std::move(link)),
      on_change_(std::move(on_change)),
      order_(start.order),
      has_paused_for_function_(!link_->failure().empty()),
      file_(input, decoder_for_function(std::move(options), *link_), start,
            [this] { announce_change(); }),
      on_function_failure_(link_->failure_token(), on_change_),
      thread_([this, device = device_of_pipeline()](const std::stop_token& stop) {
        work(stop, device);
      }) {}

void FunctionSource::set_order(const PlaybackOrder& order) {
  const std::scoped_lock lock(mutex_);
  order_ = order;
  file_.set_order(order);
  if (const std::optional<FrameNumber> taken = taken_; taken && !is_seeking_) {
    // The file is ahead of the screen by the frames that were queued or skipped.
    discard_frames();
    if (const std::optional<FrameNumber> next = order.after(*taken, file_.count())) {
      file_.seek(*next);
    }
  }
  is_halted_ = is_halted_ && !order.wraps;
  wake_.notify_all();
}

std::optional<Presentation> FunctionSource::peek() const {
  const std::scoped_lock lock(mutex_);
  return ready_.empty() ? std::nullopt : std::optional(ready_.front().presentation);
}

std::optional<Frame> FunctionSource::take() {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty()) {
    return std::nullopt;
  }
  Frame frame = std::move(ready_.front());
  ready_.pop_front();
  taken_ = frame.presentation.number;
  is_seeking_ = false;
  if (!frame.reference && !has_paused_for_function_) {
    has_paused_for_function_ = true;
    if (order_.wraps) {
      failure_ = fmt::format("Paused at frame {}, the first that is not processed.", *taken_);
    }
  }
  wake_.notify_all();
  return frame;
}

bool FunctionSource::can_catch_up(double speed) const {
  constexpr double highest_load = 0.8;
  const std::scoped_lock lock(mutex_);
  speed_ = speed;
  return load_ * speed < highest_load && file_.can_catch_up(speed);
}

bool FunctionSource::has(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return !ready_.empty() && ready_.front().presentation.number == number;
}

void FunctionSource::seek(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  discard_frames();
  file_.seek(number);
  is_seeking_ = true;
  is_halted_ = false;
  wake_.notify_all();
}

SourceStatus FunctionSource::source() const {
  SourceStatus status = file_.source();
  status.function_failure = link_->failure();
  return status;
}

std::optional<std::string> FunctionSource::take_failure() {
  const std::scoped_lock lock(mutex_);
  if (failure_) {
    return std::exchange(failure_, std::nullopt);
  }
  return ready_.empty() && !is_working_ ? file_.take_failure() : std::nullopt;
}

void FunctionSource::work(const std::stop_token& stop, std::optional<int> device) {
  if (device) {
    link_->use_device(*device);
  }
  FunctionRunner runner(*link_);
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return wants_a_frame() && file_.peek(); }) &&
         !stop.stop_requested()) {
    const std::optional<Frame> decoded = file_.take();
    if (!decoded || frames_to_skip_ > 0) {
      frames_to_skip_ -= decoded ? 1 : 0;
      continue;
    }
    const std::uint64_t generation = generation_;
    is_working_ = true;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    std::optional<Frame> result;
    const std::optional<Refusal> refusal =
        refusal_from([&] { result = runner.run(*decoded, stop); });
    const Duration took = Clock::now() - start;

    lock.lock();
    is_working_ = false;
    if (refusal && generation == generation_) {
      failure_ = fmt::format("Frame {} cannot be sent to the function: {}",
                             decoded->presentation.number, refusal->reason);
      is_halted_ = true;
      is_seeking_ = !taken_;
    } else if (result && generation == generation_) {
      queue(std::move(*result), took);
    }
    lock.unlock();
    on_change_();
    lock.lock();
  }
  lock.unlock();  // the runner's destructor may wait for the device
}

void FunctionSource::announce_change() {
  {
    const std::scoped_lock lock(mutex_);
    wake_.notify_all();
  }
  on_change_();
}

bool FunctionSource::wants_a_frame() const {
  return !is_halted_ &&
         (is_seeking_ ? ready_.empty() : order_.wraps && ready_.size() < results_ahead);
}

void FunctionSource::discard_frames() {
  ready_.clear();
  ++generation_;
  frames_to_skip_ = 0;
}

/// Queues a result. If the function is too slow for real time, the result also stands for some of
/// the frames after it, which the function never gets.
void FunctionSource::queue(Frame result, Duration took) {
  Presentation& presentation = result.presentation;
  // One slow call, such as a model's first, says nothing of the next.
  const Duration usual = std::min(took, std::exchange(last_took_, took));
  load_ = presentation.duration > Duration{} ? in_seconds(usual) / in_seconds(presentation.duration)
                                             : 0;
  if (const double needed = load_ * speed_; needed > 1 && std::isfinite(needed) && order_.wraps &&
                                            !is_seeking_ && link_->may_skip_frames()) {
    constexpr double margin = 1.05;
    const FrameRange frames = order_.range(file_.count());
    const FrameNumber to_the_end =
        order_.is_backward ? presentation.number - frames.first : frames.last - presentation.number;
    double whole = 0;
    frames_owed_ = std::modf(frames_owed_ + (needed * margin), &whole);
    const auto stride = static_cast<FrameNumber>(
        std::min(whole, static_cast<double>(std::max<FrameNumber>(to_the_end, 1))));
    frames_to_skip_ = stride - 1;
    presentation.duration *= stride;
  }
  ready_.push_back(std::move(result));
}

}  // namespace blitlens::api
