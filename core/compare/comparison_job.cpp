#include "core/compare/comparison_job.hpp"

#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <sys/resource.h>

#include "core/compare/comparison_attempt.hpp"
#include "core/compare/quality_mean.hpp"

namespace blitlens {

class ComparisonJob::State : Immovable {
 public:
  explicit State(ComparisonRequest request) {
    start(request.offset);
    thread_ = std::jthread(
        [this, request = std::move(request)](const std::stop_token& stop) { run(request, stop); });
  }

  ~State() {
    thread_.request_stop();
    current_.stop.request_stop();
  }

  void start(std::optional<FrameNumber> offset) {
    current_.stop.request_stop();
    current_ = {offset};
    result_ = {};
    means_ = {};
    const std::scoped_lock lock(mutex_);
    waiting_ = current_;
    has_waiting_.notify_all();
  }

  const ComparisonResult& update() {
    ComparisonResult news = current_.progress->take();
    for (const FrameQuality& frame : news.frames) {
      for (std::size_t plane = 0; plane < frame.planes.size(); ++plane) {
        means_.at(plane).add(frame.planes.at(plane));
      }
      means_.back().add(frame.average);
      result_.frames.push_back(frame);
    }
    news.frames = std::move(result_.frames);
    for (std::size_t plane = 0; plane < news.overall_planes.size(); ++plane) {
      news.overall_planes.at(plane) = means_.at(plane).mean();
    }
    news.overall = means_.back().mean();
    result_ = std::move(news);
    return result_;
  }

  bool wait(Duration limit) const { return current_.progress->wait_for_end(limit); }
  PaceGate& gate() { return gate_; }

 private:
  struct Attempt {
    std::optional<FrameNumber> offset;
    std::shared_ptr<ComparisonProgress> progress = std::make_shared<ComparisonProgress>();
    std::stop_source stop;
  };

  void run(ComparisonRequest request, const std::stop_token& stop) {
    if (request.is_background) {
      // On Linux this applies only to this thread and those that it starts.
      setpriority(PRIO_PROCESS, 0, 10);
    }
    KnownAboutFiles known;
    while (const std::optional<Attempt> attempt = next_attempt(stop)) {
      request.offset = attempt->offset;
      attempt_comparison(request, known, *attempt->progress, gate_, attempt->stop.get_token());
    }
  }

  std::optional<Attempt> next_attempt(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    has_waiting_.wait(lock, stop, [this] { return waiting_.has_value(); });
    return stop.stop_requested() ? std::nullopt : std::exchange(waiting_, std::nullopt);
  }

  // Only the thread that owns the job uses these three members.
  Attempt current_;
  ComparisonResult result_;
  std::array<QualityMean, max_planes + 1> means_;  // the last is for the average

  PaceGate gate_;
  std::mutex mutex_;  // guards `waiting_`
  std::optional<Attempt> waiting_;
  std::condition_variable_any has_waiting_;
  std::jthread thread_;
};

ComparisonJob::ComparisonJob(ComparisonRequest request)
    : state_(std::make_unique<State>(std::move(request))) {}

ComparisonJob::~ComparisonJob() = default;

const ComparisonResult& ComparisonJob::update() {
  return state_->update();
}

bool ComparisonJob::wait(Duration limit) {
  return state_->wait(limit);
}

void ComparisonJob::set_offset(std::optional<FrameNumber> offset) {
  state_->start(offset);
}

void ComparisonJob::set_pace(Pace pace) {
  state_->gate().set(pace);
}

}  // namespace blitlens
