#pragma once

#include <cstdint>

namespace blitlens {

/// The type of a tensor's elements. A boolean takes one byte, and is true unless that byte is 0.
enum class ElementType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

}  // namespace blitlens
