#pragma once

#include "blitlens/element_type.hpp"
#include "core/image/frame.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// A float holds every integer up to this size.
inline constexpr double largest_exact_integer = 0x1p24;

/// Whether the type is an integer of 32 or 64 bits, of which a float keeps only 24.
constexpr bool is_wide_integer(ElementType type) {
  using enum ElementType;
  return type == int32 || type == uint32 || type == int64 || type == uint64;
}

/// Calls `use` with a zero of the C++ type of a wide integer.
auto with_wide_integer(ElementType type, const auto& use) {
  switch (type) {
    case ElementType::int32:
      return use(std::int32_t{});
    case ElementType::uint32:
      return use(std::uint32_t{});
    case ElementType::int64:
      return use(std::int64_t{});
    default:
      return use(std::uint64_t{});
  }
}

/// The integers from which a grey picture's floats were made. The pixel probe reads these, so that
/// it gives every digit of a large label.
struct WideIntegers {
  /// A picture format whose pixels are as large as the integers.
  static PictureFormat format_for(ElementType type, Size size) {
    const std::size_t bytes = with_wide_integer(type, [](auto zero) { return sizeof zero; });
    return {bytes == 4 ? rgba8 : rgba16, size};
  }

  ElementType type = ElementType::int32;
  Frame elements;  ///< each pixel holds the bytes of one integer
};

}  // namespace blitlens
