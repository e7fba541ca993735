#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/compare/pairing.hpp"
#include "core/playback/partner_reader.hpp"
#include "core/source/file_source.hpp"

namespace blitlens {

/// Delivers the frames of one video, A, each with its partner in a second video, B, as its
/// Frame::reference. Numbers, times, status and failures are A's. A frame is ready only once its
/// partner is, and gets that partner as it is taken, so nothing that is queued can be out of date.
///
/// Unlike the sources that it wraps, it must be used by one thread only.
class PairedSource final : public FrameSource {
 public:
  /// `b` must have been started with `start_of_b`. Call `limit_cache` next.
  PairedSource(std::unique_ptr<FrameSource> a, std::unique_ptr<FrameSource> b,
               const FileSource::Start& start_of_b, FrameNumber offset);

  /// Where to start B, if A is at frame `first` and the two have the same rate.
  static FrameNumber likely_partner(FrameNumber first, FrameNumber offset);

  /// Hands back A's source, at its position. This object may then only be destroyed.
  std::unique_ptr<FrameSource> release_a() { return std::move(a_); }

  void set_offset(FrameNumber offset);
  /// Returns true once after the pairing has changed, by a new offset or an index, if a frame that
  /// was taken earlier would now get another partner.
  bool take_change_for(const Frame& frame);

  SourceStatus status_of_b() const { return b_.source().source(); }
  /// Why B has stopped. From then on, A's frames are delivered as they are.
  const std::optional<std::string>& failure_of_b() const { return failure_of_b_; }

  void set_order(const PlaybackOrder& order) override;
  std::optional<Presentation> peek() const override;
  std::optional<Frame> take() override;
  bool can_catch_up(double speed) const override;
  bool has(FrameNumber number) const override;
  FrameNumber nearest_reachable(FrameNumber number) const override;
  void seek(FrameNumber number) override;
  std::optional<FrameNumber> count() const override { return a_->count(); }
  /// Divides the size between the videos, so that both caches hold about as many frames.
  void limit_cache(CacheSize size) override;
  /// The cache's bytes and limit are those of both videos together.
  SourceStatus source() const override;
  std::optional<std::string> take_failure() override { return a_->take_failure(); }

 private:
  /// What the pairing was made from.
  struct Basis {
    SharedIndex index_of_a;
    SharedIndex index_of_b;
    FrameNumber offset = 0;
    bool is_b_still = false;

    bool operator==(const Basis&) const = default;
  };

  void update_pairing() const;
  void update_order_of_b() const;
  std::optional<FrameNumber> partner_of(FrameNumber number) const;
  bool is_partner_ready(FrameNumber number) const;
  void share_cache(const Frame& frame);
  void apply_cache_size();

  std::unique_ptr<FrameSource> a_;
  FrameNumber offset_;
  PlaybackOrder order_;
  std::size_t cache_bytes_ = 0;
  double cache_share_of_b_ = 0.5;

  // These change in `peek` too, because only A's next frame shows where B has to be.
  mutable PartnerReader b_;
  mutable std::optional<Pairing> pairing_;  // empty until both videos are open
  mutable Basis basis_;
  mutable bool has_changed_ = false;
  mutable std::optional<std::string> failure_of_b_;
};

}  // namespace blitlens
