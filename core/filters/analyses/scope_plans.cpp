// The analyses of one picture: the histogram, the scopes and the thumbnail.
#include <algorithm>
#include <bit>
#include <memory>

#include "core/filters/analyses/plans.hpp"
#include "core/filters/conversion.hpp"
#include "core/image/histogram.hpp"
#include "core/image/metrics.hpp"
#include "core/image/scopes.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {
namespace {

static_assert(Waveform::levels == kernels::waveform_levels);
static_assert(Vectorscope::side == kernels::chroma_bins);
static_assert(LumaThumbnail::side == kernels::thumbnail_side);

using ResultWords = std::span<const std::uint32_t>;

void set_bins(FloatCall& call, const ValueRange& range) {
  call.arguments.lowest_bin = static_cast<float>(range.low);
  call.arguments.bins_per_unit =
      range.high != range.low ? static_cast<float>(255 / (range.high - range.low)) : 0;
}

Histogram::Figures merged_group_figures(ResultWords of_groups) {
  Histogram::Figures figures;
  for (; !of_groups.empty(); of_groups = of_groups.subspan(kernels::measure_count)) {
    const auto group = [&](std::size_t measure) -> double {
      return std::bit_cast<float>(of_groups[measure]);
    };
    for (std::size_t c = 0; Histogram::Channel & channel : figures.channels) {
      channel.minimum = std::min(channel.minimum, group(kernels::minimum_value + c));
      channel.maximum = std::max(channel.maximum, group(kernels::maximum_value + c));
      channel.sum += group(kernels::value_sum + c);
      channel.finite_count += group(kernels::finite_count + c);
      ++c;
    }
    figures.squared_change += group(kernels::squared_change);
    figures.changed_count += group(kernels::changed_count);
    figures.largest_change = std::max(figures.largest_change, group(kernels::largest_change));
  }
  return figures;
}

/// `words` are Measurements, or for RGBA8 only their bins.
Histogram histogram_in(ResultWords words, const ValueRange& range) {
  Histogram histogram{.range = range};
  for (Histogram::Counts& counts : histogram.rgb) {
    std::ranges::copy(words.first(counts.size()), counts.begin());
    words = words.subspan(counts.size());
  }
  if (words.size() == histogram.change.size()) {
    std::ranges::copy(words, histogram.change.begin());
  } else {
    histogram.figures = merged_group_figures(words.subspan(histogram.change.size()));
  }
  return histogram;
}

Matrix scope_matrix(const PictureFormat& source) {
  const Matrix matrix = source.colour.matrix;
  const bool has_cb_and_cr =
      source.pixel.has_chroma() && matrix != Matrix::ycgco && matrix != Matrix::ictcp;
  return has_cb_and_cr ? matrix : Matrix::bt709;
}

ValueRange scope_range(const AnalysedFrame& frame) {
  return frame.first.pixel == rgba8 ? ValueRange{} : frame.range;
}

kernels::Viewing viewing_of(const AnalysedFrame& frame) {
  const auto [red, blue] = luma_shares(scope_matrix(frame.source));
  return {.transposes = frame.orientation.transpose ? 1 : 0,
          .flips_x = frame.orientation.flip_x ? 1 : 0,
          .flips_y = frame.orientation.flip_y ? 1 : 0,
          .red_share = static_cast<float>(red),
          .blue_share = static_cast<float>(blue)};
}

FloatCall scope_call(kernels::FloatKernel kernel, const AnalysedFrame& frame, int traces) {
  const Size size = frame.first.size;
  FloatCall call =
      float_call::analyse(kernel, FloatImage::of(frame.first.pixel, size),
                          {size.width, traces * divide_up(size.height, kernels::scope_rows)});
  call.arguments.viewing = viewing_of(frame);
  call.arguments.viewing.traces = traces;
  set_bins(call, scope_range(frame));
  return call;
}

AnalysisPlan plan_traces(const AnalysedFrame& frame, int traces,
                         std::shared_ptr<const Waveform> AnalysisResults::* result) {
  constexpr int most_columns = 384;  // of all traces together
  const int columns =
      std::min(most_columns / traces, frame.orientation.upright(frame.first.size).width);
  FloatCall call = scope_call(kernels::waveform_kernel, frame, traces);
  call.arguments.viewing.columns = columns;
  return {{{call}},
          Size{traces * columns, Waveform::levels}.area(),
          [=, range = scope_range(frame)](ResultWords words, AnalysisResults& results) {
            results.*result = std::make_shared<Waveform>(
                Waveform{traces, columns, range, {words.begin(), words.end()}});
          }};
}

}  // namespace

AnalysisPlan plan_histogram(const AnalysedFrame& frame) {
  const Size size = frame.first.size;
  FloatCall call =
      float_call::analyse(kernels::measuring_kernel, FloatImage::of(frame.first.pixel, size), size);
  call.arguments.other = storage_of(frame.second.pixel);
  call.groups = {kernels::measuring_groups, 1};
  const bool is_rgba8 = is_rgba8_histogram(call);
  const ValueRange range = is_rgba8 ? ValueRange{} : frame.range;
  set_bins(call, range);
  const std::size_t bytes =
      is_rgba8 ? sizeof(kernels::Measurements::bins) : sizeof(kernels::Measurements);
  return {
      {{call}}, bytes / sizeof(std::uint32_t), [=](ResultWords words, AnalysisResults& results) {
        results.histogram = std::make_shared<Histogram>(histogram_in(words, range));
      }};
}

AnalysisPlan plan_waveform(const AnalysedFrame& frame) {
  return plan_traces(frame, 1, &AnalysisResults::waveform);
}

AnalysisPlan plan_parade(const AnalysedFrame& frame) {
  return plan_traces(frame, 3, &AnalysisResults::parade);
}

AnalysisPlan plan_vectorscope(const AnalysedFrame& frame) {
  return {{{scope_call(kernels::vectorscope_kernel, frame, 1)}},
          Size{Vectorscope::side, Vectorscope::side}.area(),
          [matrix = scope_matrix(frame.source)](ResultWords words, AnalysisResults& results) {
            results.vectorscope =
                std::make_shared<Vectorscope>(Vectorscope{matrix, {words.begin(), words.end()}});
          }};
}

AnalysisPlan plan_thumbnail(const AnalysedFrame& frame) {
  constexpr std::size_t side = LumaThumbnail::side;
  constexpr Size items{side, side * kernels::thumbnail_parts};
  FloatCall call =
      float_call::analyse(kernels::thumbnail_kernel, FloatImage::of_plane(frame.first, 0), items);
  call.arguments.planes = plane_layout(frame.first, map_from_samples(frame.first));
  call.arguments.viewing = viewing_of(frame);
  return {{{call}}, items.area(), [](ResultWords words, AnalysisResults& results) {
            LumaThumbnail thumbnail;
            for (std::size_t i = 0; i < words.size(); ++i) {
              const std::size_t row = i / side / kernels::thumbnail_parts;
              thumbnail.means.at((row * side) + (i % side)) += std::bit_cast<float>(words[i]);
            }
            results.thumbnail = std::make_shared<LumaThumbnail>(thumbnail);
          }};
}

}  // namespace blitlens
