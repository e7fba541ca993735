#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <opencv2/core.hpp>

#include "core/backends/cpu/simd/row_kernels.hpp"

// Runs both passes of a separable filter in one sweep down each tile of a picture. The rows between
// the passes stay in the cache.
namespace blitlens::cpu {

inline constexpr int cache_line_bytes = 64;

/// The rows that a separable filter works on in one tile.
struct TileShape {
  int radius = 0;
  int channels = 0;
  int count = 0;  ///< samples in a row, without the margins

  int window() const { return (2 * radius) + 1; }
  int padded_count() const { return count + (2 * radius * channels); }
};

/// Zeroed rows with room for a tile's margins, and for the padding that Taps need.
template <class T>
class TileRows {
 public:
  TileRows(const TileShape& shape, int rows) : rows_(rows, pitch(shape), T{}) {}

  T* operator[](int row) { return rows_[row]; }

 private:
  /// An odd number of cache lines, so that the rows of a window do not compete for cache sets.
  static int pitch(const TileShape& shape) {
    constexpr int size = sizeof(T);
    const int bytes = (shape.padded_count() * size) + tap_block_bytes;
    return (divide_up(bytes, cache_line_bytes) | 1) * cache_line_bytes / size;
  }

  cv::Mat_<T> rows_;
};

/// The taps at `count` places along a row, `step` elements apart.
template <class T>
std::vector<const T*> taps_along(const T* row, int count, std::ptrdiff_t step) {
  std::vector<const T*> taps(count);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    taps[i] = row + (i * step);
  }
  return taps;
}

/// Fills the pixels of `line` that lie outside a picture of this width. It begins at column `left`.
template <class T>
void mirror_margins(T* line, int left, int width, const TileShape& shape) {
  const std::ptrdiff_t channels = shape.channels;
  const auto mirror = [&](int from, int to) {
    for (int x = from; x < to; ++x) {
      const int inside = cv::borderInterpolate(x, width, cv::BORDER_REFLECT_101);
      for (int channel = 0; channel < channels; ++channel) {
        line[((x - left) * channels) + channel] = line[((inside - left) * channels) + channel];
      }
    }
  };
  mirror(left, 0);
  mirror(width, left + (shape.padded_count() / shape.channels));
}

/// The widths of tiles, in bytes of a row between the passes.
namespace tile_bytes {

/// For a filter that does little work on each sample. Memory is fastest in long runs.
inline constexpr int wide = 16384;

/// For a filter that reads its whole window for every result. The window stays in the L1 cache.
inline int cached(int radius) {
  constexpr int budget = 16384;
  return std::clamp(budget / ((2 * radius) + 1) / tap_block_bytes, 2, 8) * tap_block_bytes;
}

}  // namespace tile_bytes

template <class T>
void prefetch(const T* row, int count) {
  const auto* bytes = reinterpret_cast<const char*>(row);
  for (std::size_t i = 0; i < count * sizeof(T); i += cache_line_bytes) {
    __builtin_prefetch(bytes + i);
  }
  __builtin_prefetch(row + count - 1);
}

/// A Filter is made for each tile, from its shape, its line and `arguments`. It has:
///
///   Sample, Value               the types in the picture, and between the passes
///   load(samples, count, out)   converts samples to values, in the line
///   across(out)                 filters the line, which has margins, into a row
///   down(window, out)           filters the latest rows, oldest first, into the target. While the
///                               first window fills, `out` is null and the missing rows are zero
template <class Filter>
void filter_tile(const Rect& tile, const TileShape& shape, const HostPixels& source,
                 const HostPixels& target, const auto&... arguments) {
  using Sample = typename Filter::Sample;
  using Value = typename Filter::Value;
  const int size = shape.window();
  TileRows<Value> rows(shape, size + 1);
  Value* line = rows[size];
  Filter filter(shape, line, arguments...);
  // The ring of rows is listed twice, so that every window is a contiguous part of the list.
  std::vector<Value*> ring(std::size_t{2} * size);
  for (int i = 0; i < 2 * size; ++i) {
    ring[i] = rows[i % size];
  }

  const std::ptrdiff_t channels = shape.channels;
  const int left = tile.x - shape.radius;
  const int first = std::max(left, 0);
  const int end = std::min(tile.x + tile.size.width + shape.radius, source.size.width);
  const int count = (end - first) * shape.channels;
  const auto source_row = [&](int y) {
    const int inside = cv::borderInterpolate(y, source.size.height, cv::BORDER_REFLECT_101);
    return samples_in<const Sample>(source.plane, inside) + (first * channels);
  };
  const auto target_row = [&](int y) {
    const bool is_in_tile = y >= tile.y && y < tile.y + tile.size.height;
    return is_in_tile ? samples_in<Sample>(target.plane, y) + (tile.x * channels) : nullptr;
  };
  // The hardware's own prefetching does not follow short rows.
  const bool prefetches = shape.count * int{sizeof(Value)} <= tile_bytes::cached(0);
  for (int i = 0; i < tile.size.height + size - 1; ++i) {
    const int y = tile.y + i - shape.radius;
    filter.load(source_row(y), count, line + ((first - left) * channels));
    mirror_margins(line, left, source.size.width, shape);
    if (prefetches) {
      prefetch(source_row(y + 2), count);
    }
    const std::span window(&ring[(i + 1) % size], size);
    filter.across(window.back());
    if (const Sample* next = target_row(y - shape.radius + 1); prefetches && next != nullptr) {
      prefetch(next, shape.count);
    }
    filter.down(window, target_row(y - shape.radius));
  }
}

/// Runs `filter_tile` on all cores. `row_bytes` is one of `tile_bytes`.
template <class Filter>
void filter_in_tiles(int radius, int channels, int row_bytes, const HostPixels& source,
                     const HostPixels& target, const auto&... arguments) {
  const int width = source.size.width;
  const int height = source.size.height;
  const int tile_width = row_bytes / (channels * static_cast<int>(sizeof(typename Filter::Value)));
  const int columns = divide_up(width, tile_width);
  // Several tiles for each core even out the load. But a tile filters the rows around it again, so
  // it should be much higher than the window.
  const int wanted_bands = divide_up(4 * cv::getNumThreads(), columns);
  const int tile_height = std::max(divide_up(height, wanted_bands), 32 + (4 * radius));
  cv::parallel_for_(
      cv::Range(0, columns * divide_up(height, tile_height)), [&](const cv::Range& tiles) {
        for (int index = tiles.start; index < tiles.end; ++index) {
          const int x = index % columns * tile_width;
          const int y = index / columns * tile_height;
          const Size size{std::min(tile_width, width - x), std::min(tile_height, height - y)};
          filter_tile<Filter>({x, y, size}, {radius, channels, size.width * channels}, source,
                              target, arguments...);
        }
      });
}

}  // namespace blitlens::cpu
