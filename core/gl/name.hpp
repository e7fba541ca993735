#pragma once

#include <utility>

namespace blitlens::gl {

/// Owns a GL object by its name (id), and deletes the object on destruction.
class Name {
 public:
  using Deleter = void (*)(unsigned name);

  Name(unsigned value, Deleter deleter) : value_(value), deleter_(deleter) {}
  Name(const Name&) = delete;
  Name(Name&& other) noexcept : value_(std::exchange(other.value_, 0)), deleter_(other.deleter_) {}
  Name& operator=(const Name&) = delete;
  Name& operator=(Name&&) = delete;
  ~Name() {
    if (value_ != 0) {
      deleter_(value_);
    }
  }

  /// Creates an object with a function such as glGenTextures or glGenBuffers.
  template <class Generator>
  static Name generate(Generator generator, Deleter deleter) {
    unsigned value = 0;
    generator(1, &value);
    return {value, deleter};
  }

  unsigned get() const { return value_; }
  /// Gives up the object without a GL call. It then ends with its share group.
  void abandon() { value_ = 0; }

 private:
  unsigned value_;
  Deleter deleter_;
};

}  // namespace blitlens::gl
