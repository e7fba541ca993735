#pragma once

#include <clocale>

#include "core/base/ownership.hpp"

namespace blitlens {

/// Switches the calling thread to the C locale for the object's lifetime. FFmpeg would otherwise
/// parse and format the numbers in some files with the program's locale.
class ScopedCLocale : Immovable {
 public:
  ScopedCLocale() = default;
  ~ScopedCLocale() { uselocale(previous_); }

 private:
  static locale_t plain() {
    static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  locale_t previous_ = uselocale(plain());
};

}  // namespace blitlens
