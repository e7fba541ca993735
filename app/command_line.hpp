#pragma once

#include "app/options.hpp"

namespace blitlens::app {

struct Invocation {
  Command* command = nullptr;  ///< null if --help or --version has already been answered
  Options options;
};

/// Throws UsageError for a bad command line, and BadFile for a bad file that it names.
Invocation parse_command_line(int argc, const char* const* argv);

}  // namespace blitlens::app
