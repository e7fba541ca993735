#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <opencv2/core/types.hpp>

#include "core/backends/cpu/backend.hpp"

// The parts of Backend::launch and Reduction::launch. Each runs on all cores.
namespace blitlens::cpu {

/// Runs a kernel of filters/kernels/float/per_item.h, one pixel at a time.
void run_items(const FloatCall& call, const Backend::Operands& operands, const HostPixels& target);

using ResultWords = std::span<std::uint32_t>;

/// Shares out the indices below `count`. Each call of `reduce` adds to zeros of its own, which are
/// then added to `results`.
void reduce_in_parallel(int count, Cores cores, ResultWords results,
                        const std::function<void(const cv::Range&, ResultWords)>& reduce);
/// Runs a kernel of filters/kernels/float/analyses.h, one work-item at a time.
void analyse_items(const FloatCall& call, const Backend::Operands& operands, ResultWords results);
void measure_pixels(const FloatCall& call, const Backend::Operands& operands, ResultWords results);
/// `add_to_slot` of filters/kernels/float/metrics.h.
void add_comparison(ResultWords results, const kernels::Comparing& comparing, int item,
                    double squared_error, double loss);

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
/// The comparing kernel, for integer samples.
void compare_integers(const FloatCall& call, const Backend::Operands& operands,
                      ResultWords results);

}  // namespace blitlens::cpu
