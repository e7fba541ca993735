#include "core/playback/paired_source.hpp"

#include <algorithm>
#include <utility>

#include "core/source/frame_copier.hpp"

namespace blitlens {
namespace {

/// A frame number beyond any real video. Unlike `beyond_any_end`, it can be converted to a time.
constexpr FrameNumber farthest_paired = FrameNumber{1} << 28;

FrameNumber within_reach(FrameNumber number) {
  return std::clamp(number, -farthest_paired, farthest_paired);
}

}  // namespace

PairedSource::PairedSource(std::unique_ptr<FrameSource> a, std::unique_ptr<FrameSource> b,
                           const FileSource::Start& start_of_b, FrameNumber offset)
    : a_(std::move(a)),
      offset_(within_reach(offset)),
      order_(start_of_b.order),
      b_(std::move(b), start_of_b.frame, start_of_b.order) {}

FrameNumber PairedSource::likely_partner(FrameNumber first, FrameNumber offset) {
  return std::max<FrameNumber>(within_reach(first) + within_reach(offset), 0);
}

void PairedSource::set_offset(FrameNumber offset) {
  offset_ = within_reach(offset);
}

bool PairedSource::take_change_for(const Frame& frame) {
  update_pairing();
  const bool has_changed = std::exchange(has_changed_, false);
  const std::optional<FrameNumber> attached =
      frame.reference ? std::optional(frame.reference->presentation.number) : std::nullopt;
  return has_changed && attached != partner_of(frame.presentation.number);
}

void PairedSource::set_order(const PlaybackOrder& order) {
  order_ = order;
  a_->set_order(order);
  update_order_of_b();
}

std::optional<Presentation> PairedSource::peek() const {
  const std::optional<Presentation> next = a_->peek();
  return next && is_partner_ready(next->number) ? next : std::nullopt;
}

std::optional<Frame> PairedSource::take() {
  std::optional<Frame> frame = peek() ? a_->take() : std::nullopt;
  if (!frame || failure_of_b_) {
    return frame;
  }
  frame->is_paired = true;
  frame->reference.reset();
  const std::optional<FrameNumber> partner = partner_of(frame->presentation.number);
  if (partner && b_.poll(*partner) == PartnerReader::State::ready) {
    frame->reference = std::make_shared<Frame>(b_.take(*partner));
    share_cache(*frame);
  } else {
    b_.release();
  }
  return frame;
}

bool PairedSource::can_catch_up(double speed) const {
  return a_->can_catch_up(speed) && b_.source().can_catch_up(speed);
}

bool PairedSource::has(FrameNumber number) const {
  const std::optional<FrameNumber> partner = partner_of(number);
  return a_->has(number) && (!partner || b_.has(*partner));
}

FrameNumber PairedSource::nearest_reachable(FrameNumber number) const {
  return a_->nearest_reachable(number);
}

void PairedSource::seek(FrameNumber number) {
  a_->seek(number);
  update_pairing();
  if (const std::optional<FrameNumber> partner = partner_of(number); partner && !failure_of_b_) {
    b_.seek(*partner);  // now, so that the two decode at the same time
  }
}

void PairedSource::limit_cache(CacheSize size) {
  cache_bytes_ = size.value_or(default_cache_bytes);
  apply_cache_size();
}

SourceStatus PairedSource::source() const {
  SourceStatus status = a_->source();
  const CacheReport of_b = status_of_b().cache;
  status.cache.bytes += of_b.bytes;
  status.cache.limit += of_b.limit;
  return status;
}

void PairedSource::update_pairing() const {
  const SourceStatus a = a_->source();
  const SourceStatus b = status_of_b();
  const Basis basis{a.index, b.index, offset_, b_.source().count() == 1};
  if (!a.info || !b.info || (pairing_ && basis == basis_)) {
    return;
  }
  basis_ = basis;
  // The decoder may find that B is one picture before the indexer does.
  const SharedIndex index_of_b =
      basis.is_b_still && !b.index ? std::make_shared<FrameIndex>(1, b.info->frame_rate) : b.index;
  pairing_.emplace(VideoTiming::of(*a.info, a.index), VideoTiming::of(*b.info, index_of_b),
                   offset_);
  has_changed_ = true;
  update_order_of_b();
}

/// Loops B over the partners of the frames that A plays, so that it is ready when A wraps around.
void PairedSource::update_order_of_b() const {
  PlaybackOrder order = order_;
  const FrameRange played = order_.range(a_->count());
  const FrameRange partners{partner_of(played.first).value_or(0),
                            partner_of(played.last).value_or(beyond_any_end)};
  const FrameNumber last = b_.source().count().value_or(farthest_paired / 2) - 1;
  const bool is_whole = !order_.loop && partners.first == 0 && partners.last >= last;
  order.loop = order.wraps && !is_whole ? std::optional(partners) : std::nullopt;
  b_.set_order(order);
}

std::optional<FrameNumber> PairedSource::partner_of(FrameNumber number) const {
  const std::optional<FrameNumber> partner =
      pairing_ ? pairing_->partner_of(within_reach(number)) : std::nullopt;
  return partner < b_.source().count().value_or(beyond_any_end) ? partner : std::nullopt;
}

/// Whether A's frame can be taken without waiting for B. That includes a frame with no partner, and
/// any frame once B has failed.
bool PairedSource::is_partner_ready(FrameNumber number) const {
  if (failure_of_b_) {
    return true;
  }
  update_pairing();
  const std::optional<FrameNumber> partner = partner_of(number);
  const PartnerReader::State state = partner ? b_.poll(*partner) : PartnerReader::State::ready;
  if (state == PartnerReader::State::beyond_end) {
    return is_partner_ready(number);  // B's length is now known, and B may be a still
  }
  if (pairing_ && state == PartnerReader::State::ready) {
    return true;
  }
  failure_of_b_ = b_.source().take_failure();
  return failure_of_b_.has_value();
}

void PairedSource::share_cache(const Frame& frame) {
  const auto of_b = static_cast<double>(FrameCopier::footprint(*frame.reference));
  const auto of_both = static_cast<double>(FrameCopier::footprint(frame));
  const double share = basis_.is_b_still ? 0 : of_b / of_both;  // `b_` holds a still itself
  if (share != cache_share_of_b_) {
    cache_share_of_b_ = share;
    apply_cache_size();
  }
}

void PairedSource::apply_cache_size() {
  const auto of_b = static_cast<std::size_t>(static_cast<double>(cache_bytes_) * cache_share_of_b_);
  a_->limit_cache(cache_bytes_ - of_b);
  b_.source().limit_cache(of_b);
}

}  // namespace blitlens
