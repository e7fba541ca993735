#pragma once

#include <memory>

namespace blitlens {

/// Base of types that are neither copied nor moved: interfaces, and objects that others point to.
class Immovable {
 public:
  Immovable(const Immovable&) = delete;
  Immovable(Immovable&&) = delete;
  Immovable& operator=(const Immovable&) = delete;
  Immovable& operator=(Immovable&&) = delete;

 protected:
  Immovable() = default;
  ~Immovable() = default;
};

template <auto Release>
struct Releaser {
  // NOLINTBEGIN(bugprone-exception-escape): a library that made the object has its destructor
  template <class T>
  void operator()(T* handle) const noexcept {
    if constexpr (requires { Release(handle); }) {
      static_cast<void>(Release(handle));
    } else {
      Release(&handle);  // FFmpeg's free functions take the pointer's address
    }
  }
  // NOLINTEND(bugprone-exception-escape)
};

/// A unique_ptr to a C API's object, which is freed by calling `Release`.
template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

}  // namespace blitlens
