#pragma once

#include "app/options.hpp"

namespace blitlens::app {

struct Invocation {
  Command* command = nullptr;  ///< null if help or the version was asked for, and has been printed
  Options options;
};

/// Throws UsageError.
Invocation parse_command_line(int argc, const char* const* argv);

}  // namespace blitlens::app
