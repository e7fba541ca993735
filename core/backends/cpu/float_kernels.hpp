#pragma once

#include "core/backends/cpu/backend.hpp"

// The parts of Backend::launch. Each runs on all cores.
namespace blitlens::cpu {

/// Runs a kernel of filters/kernels/float/per_item.h, one pixel at a time.
void run_items(const FloatCall& call, const Backend::Operands& operands, const HostPixels& target);
void measure_pixels(const FloatCall& call, const Backend::Operands& operands,
                    kernels::Measurements& results);

/// Runs a separable filter or a median.
void filter_window(const FloatCall& call, const HostPixels& source, const HostPixels& target);

// Vectorised forms of the commonest calls.

/// For an RGBA8 source.
void resample_rgba8(const FloatCall& call, const HostPixels& source, const HostPixels& target);
/// For an RGBA8 or RGBA16 source, and whole planes of progressive YUV without alpha, whose chroma
/// has at least half the resolution.
void rgba_to_yuv(const kernels::FloatArguments& arguments, const HostPixels& source,
                 const HostPicture& target);
/// For 16-bit YUV without alpha, and no filters.
void yuv_to_rgba16(const HostPicture& source, const HostPixels& target);

}  // namespace blitlens::cpu
