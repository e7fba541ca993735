#pragma once

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "core/base/error.hpp"

namespace blitlens::remote {

/// Owns a file descriptor. Holds -1 if it is empty.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Throws an Error such as "cannot map shared memory: Cannot allocate memory".
[[noreturn]] inline void throw_system_error(std::string_view action, int error = errno) {
  throw Error("cannot {}: {}", action, std::generic_category().message(error));
}

/// Returns a system call's result, or throws if it is negative.
inline int checked(int result, std::string_view action) {
  if (result < 0) {
    throw_system_error(action);
  }
  return result;
}

}  // namespace blitlens::remote
