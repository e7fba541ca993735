#pragma once

#include <clocale>
#include <cstdlib>
#include <locale>
#include <string>

#include "core/base/error.hpp"
#include "core/base/ownership.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

/// Switches this process and its children to a locale whose decimal mark is a comma, as happens in
/// a program that applies the user's locale. The constructor throws if the switch fails.
class GermanLocaleGuard : Immovable {
 public:
  GermanLocaleGuard() {
    // Compile only the locale's LC_NUMERIC part, as its character tables take seconds to compile.
    write_file("numbers.def", "LC_NUMERIC\ncopy \"de_DE\"\nEND LC_NUMERIC\n");
    const Outcome built = run("test -d de_DE || localedef -c -i numbers.def ./de_DE");
    setenv("LOCPATH", scratch_folder().c_str(), 1);
    setenv("LC_NUMERIC", "de_DE", 1);
    unsetenv("LC_ALL");
    if (std::setlocale(LC_NUMERIC, "") == nullptr || *std::localeconv()->decimal_point != ',') {
      throw Error("there is no German locale; install the package locales: {}", built.err);
    }
    std::locale::global(std::locale(std::locale::classic(), "de_DE", std::locale::numeric));
  }

  ~GermanLocaleGuard() {
    unsetenv("LOCPATH");
    unsetenv("LC_NUMERIC");
    std::locale::global(std::locale::classic());
  }
};

}  // namespace blitlens::test
