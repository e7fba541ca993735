#pragma once

#include <memory>
#include <span>

#include "core/base/ownership.hpp"
#include "core/filters/operations.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

class Backends;

/// A strategy's way into one texture. It owns whatever must be allocated or registered for that
/// texture, for as long as it lives.
class Lane : Immovable {
 public:
  virtual ~Lane() = default;

  /// Converts and filters a frame of the texture's size. A GL fence inserted afterwards covers all
  /// of the work. Until that fence has passed, the caller keeps the frame alive, and neither runs
  /// nor destroys the lane.
  virtual void run(const Frame& frame, std::span<const Operation> operations,
                   Recorder& recorder) = 0;
};

/// Throws Unavailable if the strategy cannot work here. Both arguments outlive the lane.
using LaneOpener = std::unique_ptr<Lane>(Backends& backends, const gl::Texture& texture);

}  // namespace blitlens
