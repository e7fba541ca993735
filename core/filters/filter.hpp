#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_files.hpp"
#include "core/filters/catalogue.hpp"
#include "core/filters/user_kernels/kernel_source.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

inline constexpr std::string_view kernel_filter_name = "kernel";

/// A built-in filter or a user's kernel, with a valid value for each of its parameters.
class Filter {
 public:
  explicit Filter(const FilterKind& kind);
  explicit Filter(SharedKernelSource kernel);

  /// Parses `name[:key=value,...]`. On bad input, throws an Error that lists what is valid.
  static Filter parse(std::string_view spec);
  /// The filter as text that `parse` accepts.
  std::string spec() const;

  /// Null for a user's kernel.
  const FilterKind* kind() const { return kind_; }
  /// Null for a built-in filter.
  const SharedKernelSource& kernel() const { return kernel_; }
  /// The name is in static storage, so it outlives the Filter.
  std::string_view name() const { return kind_ != nullptr ? kind_->name : kernel_filter_name; }

  bool needs_previous() const { return kind_ != nullptr && kind_->needs_previous; }

  std::span<const Parameter> parameters() const {
    return kind_ != nullptr ? kind_->parameters : kernel_->parameters;
  }
  std::span<const double> values() const { return values_; }
  /// For a user's kernel only: the parameter values, in the order of the function's arguments.
  std::vector<float> kernel_arguments() const;
  /// Throws if the parameter does not accept the value.
  void set(std::size_t parameter, double value);
  /// Sets every parameter to its default. The region stays.
  void reset();

  /// The rectangle of the upright picture that the filter is confined to. Empty for all of it.
  const std::optional<Rect>& region() const { return region_; }
  /// Throws if the rectangle has no pixels or a negative position.
  void set_region(const std::optional<Rect>& region);
  /// Whether the filter has a region, and no part of it is in an upright picture of this size.
  bool is_outside(Size picture) const;

  /// Returns a filter for a reloaded version of the kernel file. It keeps the region, and each
  /// current value whose parameter still exists and still accepts it.
  Filter with_kernel(SharedKernelSource kernel) const;

  bool operator==(const Filter&) const = default;

 private:
  const FilterKind* kind_ = nullptr;
  SharedKernelSource kernel_;
  std::vector<double> values_;
  std::optional<Rect> region_;
};

/// Filters in the order in which they are applied.
using FilterChain = std::vector<Filter>;

/// Whether the chain has a temporal filter, so that each frame must come with the previous frame.
bool needs_previous(const FilterChain& chain);
/// Throws if the chain has more than one temporal filter: only one previous frame is available.
void check_temporal_filters(const FilterChain& chain);

/// Throws if a filter's region is wholly outside an upright picture of this size.
void check_regions(const FilterChain& chain, Size picture);

InputFiles kernel_files_of(const FilterChain& chain);

/// The filters' specs, separated by spaces.
std::string chain_text(const FilterChain& chain);

}  // namespace blitlens
