#pragma once

#include <optional>

#include "core/export/exporter.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens {

/// Does the work of `run_export` for a live source. `kind` is the input's, and empty for a tap.
std::optional<ExportReport> run_recording(const ExportSetup& setup, const ExportHooks& hooks,
                                          const FileType& type, std::optional<InputKind> kind);

}  // namespace blitlens
