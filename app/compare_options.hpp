#pragma once

#include <CLI/CLI.hpp>

#include "app/options.hpp"

namespace blitlens::app {

/// Adds the viewer's --compare, and the options that go with it.
void add_compare_in_viewer(CLI::App& app, Options& options);
/// Adds the arguments and options of the `compare` command.
void add_compare_options(CLI::App& app, Options& options);

/// Call after parsing. The options for raw frames and sequences are given once, and this leaves
/// each on those of the two inputs that it fits.
void share_input_options(Options& options);

}  // namespace blitlens::app
