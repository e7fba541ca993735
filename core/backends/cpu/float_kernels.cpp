// Compiles the float kernels for the CPU.
#include "core/backends/cpu/float_kernels.hpp"

#include <array>
#include <functional>
#include <mutex>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/prelude.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::kernels::on_cpu {
namespace {

// The kernels are C, with pragmas for GPU compilers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wcast-align"
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
#include "core/filters/kernels/float/pixel.h"

using Target = Rows;

DEVICE void store(Target target, Storage storage, int x, int y, Pixel pixel) {
  store_in_rows(target, storage, x, y, pixel);
}

// clang-format off: the headers depend on this order
#include "core/filters/kernels/float/point_op.h"
#include "core/filters/kernels/float/ictcp.h"
#include "core/filters/kernels/float/convert.h"
#include "core/filters/kernels/float/to_planes.h"
#include "core/filters/kernels/float/resample.h"
#include "core/filters/kernels/float/pixel_context.h"
#include "core/filters/kernels/stencils.h"
#include "core/filters/kernels/float/neighbourhood.h"
#include "core/filters/kernels/float/display.h"
#include "core/filters/kernels/float/deinterlace.h"
#include "core/filters/kernels/float/per_item.h"
#include "core/filters/kernels/float/reduce.h"
#include "core/filters/kernels/float/metrics.h"
#include "core/filters/kernels/float/scopes.h"
#include "core/filters/kernels/float/analyses.h"
// clang-format on
#pragma GCC diagnostic pop

Operands operands_of(const FloatCall& call, const cpu::Backend::Operands& given) {
  const FloatArguments& a = call.arguments;
  const auto [y, u, v, alpha] =
      given.planes != nullptr ? given.planes->components() : std::array<Plane<HostAddress>, 4>{};
  return {{rows_of(given.source.plane), a.source, a.width, a.height},
          rows_of(given.other.plane),
          rows_of(given.next.plane),
          {rows_of(y), rows_of(u), rows_of(v), rows_of(alpha)},
          reinterpret_cast<const float*>(call.table.data())};
}

template <int Which>
void run_rows(Target target, Operands in, FloatArguments arguments, int width, cv::Range rows) {
  for (int y = rows.start; y < rows.end; ++y) {
    for (int x = 0; x < width; ++x) {
      run_item(Which, target, in, arguments, x, y);
    }
  }
}

template <int Which>
void analyse_rows(uint* results, Operands in, FloatArguments arguments, int width, cv::Range rows) {
  for (int y = rows.start; y < rows.end; ++y) {
    for (int x = 0; x < width; ++x) {
      analyse_item(Which, results, in.source, in.other, in.planes, arguments, x, y);
    }
  }
}

/// Counts the rows that a GPU's work-group with this index would.
void measure_group(int group, const Operands& in, const FloatArguments& a,
                   std::span<uint> results) {
  // Sums of floats stay accurate over a short run. The runs' figures are merged in doubles.
  std::array<float, measure_count> initial{};
  std::array<double, measure_count> totals{};
  for (int measure = 0; measure < measure_count; ++measure) {
    totals.at(measure) = initial.at(measure) = initial_figure(measure);
  }
  for (int y = group; y < a.height; y += measuring_groups) {
    for (int first = 0; first < a.width; first += group_items) {
      std::array figures = initial;
      for (int x = first; x < min(first + group_items, a.width); ++x) {
        std::array<int, 3> own{};
        measure_pixel(figures.data(), own.data(), load_pixel(in.other, a.other, x, y),
                      pixel_at(in.source, x, y), a);
        for (const int bin : own) {
          ++results[bin >= 0 ? bin : histogram_bins - 1];  // the last bin is spare
        }
      }
      for (int measure = 0; double& total : totals) {
        const bool is_sum = measure >= value_sum && measure != largest_change;
        total = is_sum ? total + figures.at(measure)
                       : merged_figure(measure, static_cast<float>(total), figures.at(measure));
        ++measure;
      }
    }
  }
  const auto of_group = results.subspan(histogram_bins + (group * std::size_t{measure_count}));
  std::ranges::transform(totals, of_group.begin(),
                         [](double total) { return as_uint(static_cast<float>(total)); });
}

}  // namespace
}  // namespace blitlens::kernels::on_cpu

namespace blitlens::cpu {

void run_items(const FloatCall& call, const Backend::Operands& operands, const HostPixels& target) {
  namespace code = kernels::on_cpu;
  const auto run = kernels::pick<kernels::weighting_kernel>(
      call.kernel, [](auto which) { return &code::run_rows<which()>; });
  const code::Operands in = code::operands_of(call, operands);
  constexpr int rows_per_task = 16;
  cv::parallel_for_(
      cv::Range(0, call.items.height),
      [&](const cv::Range& rows) {
        run(code::rows_of(target.plane), in, call.arguments, call.items.width, rows);
      },
      divide_up(call.items.height, rows_per_task));
}

void reduce_in_parallel(int count, Cores cores, ResultWords results,
                        const std::function<void(const cv::Range&, ResultWords)>& reduce) {
  if (cores == Cores::one) {
    reduce(cv::Range(0, count), results);
    return;
  }
  std::mutex mutex;
  const auto reduce_and_add = [&](const cv::Range& range) {
    std::vector<std::uint32_t> own(results.size());
    reduce(range, own);
    const std::scoped_lock lock(mutex);
    std::ranges::transform(own, results, results.begin(), std::plus{});
  };
  cv::parallel_for_(cv::Range(0, count), reduce_and_add, cv::getNumThreads());
}

void analyse_items(const FloatCall& call, const Backend::Operands& operands, ResultWords results) {
  namespace code = kernels::on_cpu;
  constexpr int first = kernels::measuring_kernel + 1;
  const auto run = kernels::pick<kernels::float_kernel_count - first>(
      call.kernel - first, [](auto index) { return &code::analyse_rows<first + index()>; });
  const code::Operands in = code::operands_of(call, operands);
  reduce_in_parallel(call.items.height, call.cores, results,
                     [&](const cv::Range& rows, ResultWords own) {
                       run(own.data(), in, call.arguments, call.items.width, rows);
                     });
}

void measure_pixels(const FloatCall& call, const Backend::Operands& operands, ResultWords results) {
  const auto in = kernels::on_cpu::operands_of(call, operands);
  reduce_in_parallel(kernels::measuring_groups, call.cores, results,
                     [&](const cv::Range& groups, ResultWords own) {
                       for (int group = groups.start; group < groups.end; ++group) {
                         kernels::on_cpu::measure_group(group, in, call.arguments, own);
                       }
                     });
}

void add_comparison(ResultWords results, const kernels::Comparing& comparing, int item,
                    double squared_error, double loss) {
  kernels::on_cpu::add_to_slot(results.data(), comparing, item, static_cast<float>(squared_error),
                               static_cast<float>(loss));
}

}  // namespace blitlens::cpu
