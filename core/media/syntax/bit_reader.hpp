#pragma once

#include <cstdint>
#include <span>

namespace blitlens {

/// Reads big-endian fields from a header. Beyond the end, every bit is 0.
class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  bool has(std::size_t bits) const { return position_ + bits <= bytes_.size() * 8; }
  void skip(std::size_t bits) { position_ += bits; }

  /// Reads an unsigned field of at most 32 bits.
  std::uint32_t read(unsigned bits) {
    std::uint32_t value = 0;
    for (; bits > 0; --bits, ++position_) {
      const unsigned byte = has(1) ? bytes_[position_ / 8] : 0U;
      value = (value << 1U) | ((byte >> (7 - (position_ % 8))) & 1U);
    }
    return value;
  }
  bool read_flag() { return read(1) != 0; }

  /// An unsigned Exp-Golomb code, ue(v) in H.264 and HEVC.
  std::uint32_t read_golomb() {
    unsigned zeros = 0;
    while (zeros < 31 && !read_flag()) {
      ++zeros;
    }
    return (1U << zeros) - 1 + read(zeros);
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
};

}  // namespace blitlens
