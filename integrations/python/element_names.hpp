#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "blitlens/tensor.hpp"

namespace blitlens::python {

/// What each array protocol calls an element type.
struct ElementNames {
  ElementType type;
  std::string_view dtype;
  std::uint8_t dlpack_code;
  char kind;                  ///< the letter in NumPy's type strings; 0 if NumPy lacks the type
  const char* buffer_format;  ///< null if the buffer protocol lacks the type
};

inline constexpr std::array<ElementNames, 13> element_names{{
    {ElementType::boolean, "bool", 6, 'b', "?"},
    {ElementType::int8, "int8", 0, 'i', "b"},
    {ElementType::uint8, "uint8", 1, 'u', "B"},
    {ElementType::int16, "int16", 0, 'i', "h"},
    {ElementType::uint16, "uint16", 1, 'u', "H"},
    {ElementType::int32, "int32", 0, 'i', "i"},
    {ElementType::uint32, "uint32", 1, 'u', "I"},
    {ElementType::int64, "int64", 0, 'i', "l"},
    {ElementType::uint64, "uint64", 1, 'u', "L"},
    {ElementType::float16, "float16", 2, 'f', "e"},
    {ElementType::bfloat16, "bfloat16", 4, 0, nullptr},
    {ElementType::float32, "float32", 2, 'f', "f"},
    {ElementType::float64, "float64", 2, 'f', "d"},
}};

inline const ElementNames& names_of(ElementType type) {
  return *std::ranges::find(element_names, type, &ElementNames::type);
}

/// The type with a name such as "uint8".
inline ElementType element_type_named(std::string_view dtype) {
  const auto* found = std::ranges::find(element_names, dtype, &ElementNames::dtype);
  if (found == element_names.end()) {
    throw std::invalid_argument("there is no dtype named " + std::string(dtype));
  }
  return found->type;
}

}  // namespace blitlens::python
