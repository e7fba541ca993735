#include "core/timing/recorder.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

bool is_settled(const std::shared_ptr<GpuSpan>& span) {
  return !span || span->is_ready();
}

bool has_result(const std::shared_ptr<GpuSpan>& span) {
  return span && span->is_ready();
}

}  // namespace

void Recorder::begin_frame(const FrameTimings& heading, std::shared_ptr<GpuSpan> whole) {
  if (!sink_) {
    return;
  }
  if (begun_ - delivered_ == ring_.size()) {
    deliver_oldest();  // with its late times missing, rather than wait for them
  }
  is_extra_ = false;  // in case `extra` was left by an exception
  current_ = begun_++;
  Draft& next = draft(current_);
  next.timings = heading;
  next.spans.clear();
  next.whole = std::move(whole);
  if (next.whole) {
    next.whole->begin();
    next.timings.start = Clock::now();
  }
}

void Recorder::end_frame() {
  if (!sink_) {
    return;
  }
  if (const auto& whole = draft(ended_).whole) {
    whole->end();
  }
  ++ended_;
}

void Recorder::forget_pending() {
  ring_ = {};
  delivered_ = begun_ = ended_;
}

void Recorder::add(const StageTiming& entry, std::shared_ptr<GpuSpan> span) {
  if (sink_) {
    draft(current_).timings.stages.emplace_back(entry).stage.is_extra = is_extra_;
    draft(current_).spans.push_back(std::move(span));
  }
}

void Recorder::collect() {
  while (has_pending()) {
    const Draft& oldest = draft(delivered_);
    if (!is_settled(oldest.whole) || !std::ranges::all_of(oldest.spans, is_settled)) {
      return;
    }
    deliver_oldest();
  }
}

void Recorder::deliver_oldest() {
  Draft& oldest = draft(delivered_++);
  for (std::size_t i = 0; i < oldest.spans.size(); ++i) {
    if (const auto& span = oldest.spans[i]; has_result(span)) {
      StageTiming& entry = oldest.timings.stages[i];
      entry.gpu = span->elapsed();
      entry.gpu_start = entry.gpu && detail_ == Detail::timeline ? span->started() : std::nullopt;
    }
  }
  oldest.timings.whole = has_result(oldest.whole) ? oldest.whole->elapsed() : std::nullopt;
  oldest.spans.clear();
  oldest.whole.reset();
  sink_(oldest.timings);
}

}  // namespace blitlens
