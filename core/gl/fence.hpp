#pragma once

#include "core/base/ownership.hpp"

namespace blitlens::gl {

/// A point in one context's commands that any context of the share group can wait for.
/// An empty fence counts as passed.
class Fence {
 public:
  /// Inserts a fence and flushes, since another context would wait for ever on an unflushed fence.
  static Fence insert();

  bool is_signalled() const;
  /// Blocks the calling thread until the GPU passes the fence. Throws after 60 seconds.
  void wait() const;
  /// Makes the current context's later commands wait for the fence. Does not block the caller.
  void wait_on_gpu() const;

 private:
  static void destroy(void* sync);

  Owned<void, &Fence::destroy> sync_;
};

}  // namespace blitlens::gl
