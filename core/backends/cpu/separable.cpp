// The filters that tiles.hpp runs.
#include "core/backends/cpu/separable.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

#include "core/backends/cpu/tiles.hpp"

namespace blitlens::cpu {
namespace {

/// A blur of 8-bit samples in 16-bit fixed point, which has twice as many lanes as floats.
class FixedPointBlur {
 public:
  using Sample = std::uint8_t;
  using Value = std::int16_t;

  /// The weights as RowKernels::weigh_levels takes them, without outer ones that round to 0.
  static std::vector<Value> pair_weights(std::span<const float> weights) {
    // Rounding the running total keeps the errors from adding up, and the sum exact.
    constexpr int half = 1 << 15;
    std::vector<Value> pairs;
    double total = 0;
    long given = 0;
    for (const float weight : weights.first(weights.size() / 2)) {
      total += weight;
      if (const long rounded = std::lround(total * 2 * half); rounded > 0) {
        pairs.push_back(static_cast<Value>(rounded - given));
        given = rounded;
      }
    }
    pairs.push_back(static_cast<Value>(std::min<long>(half - given, half - 1)));
    return pairs;
  }

  FixedPointBlur(const TileShape& shape, const Value* line, const std::vector<Value>& weights)
      : count_(shape.count),
        weights_(weights.data()),
        taps_(taps_along(line, shape.window(), shape.channels)) {}

  void load(const Sample* samples, int count, Value* out) const {
    simd_->bytes.widen(samples, level_fraction_bits, count, out);
  }
  void across(Value* out) const { simd_->weigh_levels(taps_, weights_, count_, out); }
  void down(std::span<Value*> window, Sample* out) {
    if (out != nullptr) {
      simd_->weigh_levels_to_bytes(window, weights_, count_, out);
    }
  }

 private:
  const RowKernels* simd_ = &row_kernels();
  int count_;
  const Value* weights_;
  std::vector<const Value*> taps_;
};

/// A blur of 16-bit or float samples, in floats.
template <class Stored>
class FloatBlur {
 public:
  using Sample = Stored;
  using Value = float;

  FloatBlur(const TileShape& shape, const Value* line, std::span<const float> weights, int shift)
      : count_(shape.count),
        shift_(shift),
        across_(weights),
        taps_(taps_along(line, shape.window(), shape.channels)),
        result_(shape, 1) {
    for (const float weight : weights) {
      down_.push_back(std::ldexp(weight, -shift));
    }
  }

  void load(const Sample* samples, int count, Value* out) const {
    if constexpr (std::is_same_v<Sample, float>) {
      std::copy_n(samples, count, out);
    } else {
      simd_->words.blend(samples, samples, 0, count, out);
    }
  }
  void across(Value* out) const { simd_->weigh_floats(taps_, across_.data(), count_, out); }
  void down(std::span<Value*> window, Sample* out) {
    if (out == nullptr) {
      return;
    }
    if constexpr (std::is_same_v<Sample, float>) {
      simd_->weigh_floats(window, down_.data(), count_, out);
    } else {
      simd_->weigh_floats(window, down_.data(), count_, result_[0]);
      simd_->words.round(result_[0], {sizeof(Sample), 0xffff >> shift_, shift_}, count_, out);
    }
  }

 private:
  const RowKernels* simd_ = &row_kernels();
  int count_;
  int shift_;
  std::span<const float> across_;
  std::vector<float> down_;  ///< these also remove the unused low bits
  std::vector<const Value*> taps_;
  TileRows<Value> result_;
};

/// A sum, minimum or maximum over a window takes fewer taps in two steps: over each group of
/// neighbours, and then over the groups that make up the window. Returns the size of a group.
int group_size_for(int window) {
  return window <= 7 ? 1 : static_cast<int>(std::lround(std::sqrt(window)));
}

/// Combines each window along a line, in the two steps of `group_size_for`.
template <class T>
class GroupedWindow {
 public:
  GroupedWindow(const TileShape& shape, const T* line, CombineTaps<T> combine)
      : combine_(combine), count_(shape.count), groups_(shape, 1) {
    const int size = group_size_for(shape.window());
    const int whole_groups = size > 1 ? shape.window() / size : 0;
    const std::ptrdiff_t step = std::ptrdiff_t{size} * shape.channels;
    if (whole_groups > 0) {
      group_count_ = shape.count + ((whole_groups - 1) * size * shape.channels);
      group_taps_ = taps_along(line, size, shape.channels);
    }
    taps_ = taps_along(line + (whole_groups * step), shape.window() - (whole_groups * size),
                       shape.channels);
    std::ranges::copy(taps_along(groups_[0], whole_groups, step), std::back_inserter(taps_));
  }

  void run(T* out) {
    if (group_count_ > 0) {
      combine_(group_taps_, group_count_, groups_[0]);
    }
    combine_(taps_, count_, out);
  }

 private:
  CombineTaps<T> combine_;
  int count_;
  int group_count_ = 0;
  TileRows<T> groups_;
  std::vector<const T*> group_taps_;
  std::vector<const T*> taps_;
};

/// A box blur of integers, with exact sums that run down each column.
template <class Stored>
class RunningMean {
 public:
  using Sample = Stored;
  using Value = typename IntegerKernels<Sample>::Wide;

  RunningMean(const TileShape& shape, const Value* line)
      : count_(shape.count),
        scale_(1.0F / static_cast<float>(shape.window() * shape.window())),
        sums_(shape, line, simd_->sum),
        totals_(shape, 1),
        discarded_(shape.count) {}

  void load(const Sample* samples, int count, Value* out) const {
    simd_->widen(samples, 0, count, out);
  }
  void across(Value* out) { sums_.run(out); }
  void down(std::span<Value*> window, Sample* out) {
    simd_->slide_mean(window.back(), window.front(), totals_[0], scale_, count_,
                      out != nullptr ? out : discarded_.data());
  }

 private:
  const IntegerKernels<Sample>* simd_ = &row_kernels().of<Sample>();
  int count_;
  float scale_;
  GroupedWindow<Value> sums_;
  TileRows<std::int32_t> totals_;
  std::vector<Sample> discarded_;
};

/// Dilates or erodes. Mirrored borders add no value that the window lacks, so they are as good as
/// none.
template <class Stored>
class WindowExtremum {
 public:
  using Sample = Stored;
  using Value = Stored;

  WindowExtremum(const TileShape& shape, const Value* line, CombineTaps<Value> combine)
      : combine_(combine),
        count_(shape.count),
        group_size_(group_size_for(shape.window())),
        along_line_(shape, line, combine),
        taps_(divide_up(shape.window(), group_size_)) {}

  static void load(const Sample* samples, int count, Value* out) {
    std::copy_n(samples, count, out);
  }
  void across(Value* out) { along_line_.run(out); }
  void down(std::span<Value*> window, Sample* out) {
    // Once a row's group is complete, the group's extremum replaces the row.
    const std::size_t last_group = window.size() - group_size_;
    if (group_size_ > 1) {
      combine_(window.subspan(last_group), count_, window[last_group]);
    }
    if (out != nullptr) {
      for (std::size_t i = 0; i < taps_.size(); ++i) {
        taps_[i] = window[std::min(i * group_size_, last_group)];
      }
      combine_(taps_, count_, out);
    }
  }

 private:
  CombineTaps<Value> combine_;
  int count_;
  int group_size_;
  GroupedWindow<Value> along_line_;
  std::vector<const Value*> taps_;
};

}  // namespace

void blur(std::span<const float> weights, const kernels::Storage& storage, const HostPixels& source,
          const HostPixels& target) {
  const int radius = static_cast<int>(weights.size() / 2);
  const int channels = storage.channels;
  // Running sums take the same time at any size, and pay from this radius.
  const bool is_wide_box =
      radius >= 4 && storage.shift == 0 &&
      std::ranges::adjacent_find(weights, std::not_equal_to{}) == weights.end();
  if (storage.sample == kernels::single_float) {
    const int row_bytes = radius <= 2 ? tile_bytes::wide : tile_bytes::cached(radius);
    filter_in_tiles<FloatBlur<float>>(radius, channels, row_bytes, source, target, weights, 0);
  } else if (storage.sample == kernels::unorm16 && is_wide_box) {
    filter_in_tiles<RunningMean<std::uint16_t>>(radius, channels, tile_bytes::wide, source, target);
  } else if (storage.sample == kernels::unorm16) {
    filter_in_tiles<FloatBlur<std::uint16_t>>(radius, channels, tile_bytes::cached(radius), source,
                                              target, weights, storage.shift);
  } else if (is_wide_box) {
    filter_in_tiles<RunningMean<std::uint8_t>>(radius, channels, tile_bytes::wide, source, target);
  } else {
    const std::vector pairs = FixedPointBlur::pair_weights(weights);
    const int reach = static_cast<int>(pairs.size()) - 1;
    filter_in_tiles<FixedPointBlur>(reach, channels, tile_bytes::cached(reach), source, target,
                                    pairs);
  }
}

void dilate_or_erode(int radius, bool erodes, const kernels::Storage& storage,
                     const HostPixels& source, const HostPixels& target) {
  const auto run = [&]<class Sample>(const ExtremumKernels<Sample>& extremum) {
    filter_in_tiles<WindowExtremum<Sample>>(radius, storage.channels, tile_bytes::wide, source,
                                            target, erodes ? extremum.minimum : extremum.maximum);
  };
  if (storage.sample == kernels::single_float) {
    run(row_kernels().float_extremum);
  } else if (storage.sample == kernels::unorm16) {
    run(row_kernels().words.extremum);
  } else {
    run(row_kernels().bytes.extremum);
  }
}

}  // namespace blitlens::cpu
