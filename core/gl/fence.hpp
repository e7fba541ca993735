#pragma once

#include "core/base/ownership.hpp"

namespace blitlens::gl {

/// A point in one context's commands that any context of the share group can wait for.
/// An empty fence counts as passed.
class Fence {
 public:
  /// Also flushes: another context would wait for ever on a fence that was never sent.
  static Fence insert();

  bool is_passed() const;
  /// Blocks the calling thread.
  void wait() const;
  /// Holds back the current context's later commands, and returns at once.
  void wait_on_gpu() const;

 private:
  static void destroy(void* sync);

  Owned<void, &Fence::destroy> sync_;
};

}  // namespace blitlens::gl
