#pragma once

// The positions within a DisplayTable, for the host code that writes or uploads one.
namespace blitlens::table_layout {
#include "core/filters/kernels/float/display_table.h"
}  // namespace blitlens::table_layout
