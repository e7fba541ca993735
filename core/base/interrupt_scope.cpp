#include "core/base/interrupt_scope.hpp"

#include <utility>

namespace blitlens {
namespace {

const InterruptScope*& innermost_scope() {
  thread_local const InterruptScope* scope = nullptr;
  return scope;
}

}  // namespace

InterruptScope::InterruptScope(std::stop_token stop)
    : stop_(std::move(stop)), outer_(std::exchange(innermost_scope(), this)) {}

InterruptScope::~InterruptScope() {
  innermost_scope() = outer_;
}

bool InterruptScope::is_interrupted() {
  for (const InterruptScope* scope = innermost_scope(); scope != nullptr; scope = scope->outer_) {
    if (scope->stop_.stop_requested()) {
      return true;
    }
  }
  return false;
}

}  // namespace blitlens
