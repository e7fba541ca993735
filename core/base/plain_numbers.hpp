#pragma once

#include <clocale>

#include "core/base/ownership.hpp"

namespace blitlens {

/// Puts this thread under the C locale meanwhile. FFmpeg reads and writes the numbers in some
/// files by whichever locale the program has set.
class PlainNumbers : Immovable {
 public:
  PlainNumbers() = default;
  ~PlainNumbers() { uselocale(previous_); }

 private:
  static locale_t plain() {
    static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  locale_t previous_ = uselocale(plain());
};

}  // namespace blitlens
