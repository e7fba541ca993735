#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/compare/pairing.hpp"

namespace blitlens {

/// Shares out A's paired frames among workers, each of which decodes both files.
///
/// A worker that starts anywhere but at keyframes of both files has to decode frames that it does
/// not measure. So each gets one long range, cut where that costs least. A worker that has finished
/// takes over the end of another's range, if the work is then done sooner. It has no thread or
/// clock, and is not thread-safe.
class FrameShares {
 public:
  /// `pairing` must have both indexes. `speeds` are rough guesses, one for each worker, in any unit
  /// in which the fastest is about 1.
  FrameShares(Pairing pairing, std::span<const double> speeds);

  /// The worker's next frame. Empty if there is none that it should take.
  std::optional<FrameNumber> next_for(std::size_t worker);
  /// Offers the rest of the worker's range to the others, with the frames that it has taken and not
  /// measured.
  void give_back(std::size_t worker, std::span<const FrameNumber> unmeasured = {});

 private:
  struct Share {
    FrameNumber next = 0;
    FrameNumber end = 0;
    /// The guess at the speed plus the frames taken so far, which soon outweigh it. All workers
    /// have had about the same time.
    double speed = 0;
  };

  FrameNumber lead_in(FrameNumber number) const;
  std::vector<FrameNumber> cuts_near(FrameNumber ideal, FrameNumber first, FrameNumber end) const;
  void take_over(Share& idle);

  Pairing pairing_;
  std::vector<Share> shares_;
  std::vector<FrameRange> given_back_;
};

}  // namespace blitlens
