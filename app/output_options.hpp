#pragma once

#include "app/option_values.hpp"

// The options of the commands that save pictures.
namespace blitlens::app {

void add_snapshot_options(CLI::App& app, Options& options);
void add_export_options(CLI::App& app, Options& options);

}  // namespace blitlens::app
