#include "core/timing/recorder.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

bool is_settled(const std::shared_ptr<GpuSpan>& span) {
  return !span || span->is_ready();
}

std::optional<Duration> read(const std::shared_ptr<GpuSpan>& span) {
  return span && span->is_ready() ? span->elapsed() : std::nullopt;
}

}  // namespace

void Recorder::begin_frame(Configuration configuration, std::shared_ptr<GpuSpan> whole) {
  if (ended_ - delivered_ == ring_.size()) {
    deliver_oldest();  // with its late times missing, rather than wait for them
  }
  Draft& next = draft(ended_);
  next.ledger.configuration = configuration;
  next.ledger.entries.clear();
  next.spans.clear();
  next.whole = std::move(whole);
  if (next.whole) {
    next.whole->begin();
  }
}

void Recorder::end_frame() {
  if (const auto& whole = draft(ended_).whole) {
    whole->end();
  }
  ++ended_;
}

void Recorder::add(const Entry& entry, std::shared_ptr<GpuSpan> span) {
  Draft& current = draft(ended_);
  current.ledger.entries.push_back(entry);
  current.spans.push_back(std::move(span));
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
    if (oldest.spans[i]) {
      oldest.ledger.entries[i].gpu = read(oldest.spans[i]);
    }
  }
  oldest.ledger.whole = read(oldest.whole);
  oldest.spans.clear();
  oldest.whole.reset();
  if (sink_) {
    sink_(oldest.ledger);
  }
}

}  // namespace blitlens
