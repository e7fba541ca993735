// Highway includes this file once for each instruction set, and with it the *_inl.hpp headers.
#ifndef BLITLENS_ROW_KERNELS_SHARED
#define BLITLENS_ROW_KERNELS_SHARED

#include "core/backends/cpu/simd/row_kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "core/backends/cpu/prelude.hpp"
#include "core/backends/cpu/rgba8_word.hpp"

// The kernel source that the CPU shares with the GPUs. It is inlined into each instruction set's
// loops.
namespace blitlens::kernels::on_cpu {
namespace {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"  // the kernels are C
#pragma GCC diagnostic ignored "-Wcast-align"
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
// clang-format off: the headers depend on this order
#include "core/filters/kernels/float/pixel.h"
#include "core/filters/kernels/float/deinterlace.h"
#include "core/filters/kernels/float/reduce.h"
#include "core/filters/kernels/float/metrics.h"
#include "core/filters/kernels/saturation.h"
// clang-format on
#pragma GCC diagnostic pop
}  // namespace
}  // namespace blitlens::kernels::on_cpu

// Each instruction set adds to the build time, so only AVX2, SSSE3, NEON and the compiler's
// baseline remain. Lower bits stand for newer sets. SVE and RVV allow no arrays of vectors.
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX2 - 1) | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_BROKEN_EMU128 1  // plain scalars compile much faster than emulated vectors
#define HWY_TARGET_INCLUDE "core/backends/cpu/simd/row_kernels.cpp"
#endif

// clang-format off: the headers depend on this order
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace blitlens::cpu::HWY_NAMESPACE {
namespace {

#include "core/backends/cpu/simd/vectors_inl.hpp"
#include "core/backends/cpu/simd/separable_inl.hpp"
#include "core/backends/cpu/simd/convert_inl.hpp"
#include "core/backends/cpu/simd/pixels_inl.hpp"
#include "core/backends/cpu/simd/metrics_inl.hpp"
// clang-format on

template <class Sample>
constexpr ExtremumKernels<Sample> extremum_kernels{combine<Sample, Minimum>,
                                                   combine<Sample, Maximum>};

template <class Sample>
constexpr IntegerKernels<Sample> integer_kernels{
    .extremum = extremum_kernels<Sample>,
    .widen = widen,
    .sum = combine<typename IntegerKernels<Sample>::Wide, Sum>,
    .slide_mean = slide_mean,
    .blend = blend,
    .blend_pairs = blend_pairs,
    .round = round_codes,
    .to_rgba = to_rgba,
    .to_yuv = to_yuv,
    .deinterlace = deinterlace,
    .gather = gather,
    .rescale = rescale,
    .sum_blocks = sum_blocks};

const RowKernels* kernel_table() {
  static const RowKernels table{.instruction_set = hwy::TargetName(HWY_TARGET),
                                .bytes = integer_kernels<std::uint8_t>,
                                .words = integer_kernels<std::uint16_t>,
                                .float_extremum = extremum_kernels<float>,
                                .weigh_levels = weigh_levels,
                                .weigh_levels_to_bytes = weigh_levels,
                                .weigh_floats = weigh_floats,
                                .double_width = double_width,
                                .halve_width = halve_width,
                                .interleave = interleave,
                                .accumulate = accumulate,
                                .resample = resample,
                                .add_ssim_losses = add_ssim_losses,
                                .add_floats = add_floats,
                                .saturate = saturate,
                                .subtract = subtract};
  return &table;
}

}  // namespace
}  // namespace blitlens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace blitlens::cpu {

HWY_EXPORT(kernel_table);

const RowKernels& row_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}

}  // namespace blitlens::cpu
#endif
