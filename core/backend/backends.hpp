#pragma once

#include <exception>
#include <map>
#include <memory>
#include <typeindex>

#include "core/base/error.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

/// One thread's backends, each opened on first use against that thread's GL context.
class Backends : Immovable {
 public:
  /// Throws Unavailable, and throws the same again without a second attempt.
  template <class Backend>
  Backend& get() {
    Attempt& attempt = attempts_[typeid(Backend)];
    if (attempt.refusal) {
      std::rethrow_exception(attempt.refusal);
    }
    if (!attempt.backend) {
      try {
        attempt.backend = std::make_shared<Backend>();
      } catch (const Unavailable&) {
        attempt.refusal = std::current_exception();
        throw;
      }
    }
    return *static_cast<Backend*>(attempt.backend.get());
  }

 private:
  struct Attempt {
    std::shared_ptr<void> backend;
    std::exception_ptr refusal;
  };

  std::map<std::type_index, Attempt> attempts_;
};

}  // namespace blitlens
