#pragma once

#include <stop_token>

#include "core/base/ownership.hpp"

namespace blitlens {

/// While this object lives, `stop` ends the calling thread's waits for a file on a server. The call
/// that was waiting then throws an Error. Scopes may be nested, and each of their tokens counts.
class InterruptScope : Immovable {
 public:
  explicit InterruptScope(std::stop_token stop);
  ~InterruptScope();

  /// Whether a stop has been requested for one of the calling thread's scopes.
  static bool is_interrupted();

 private:
  std::stop_token stop_;
  const InterruptScope* outer_;
};

}  // namespace blitlens
