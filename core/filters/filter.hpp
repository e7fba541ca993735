#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_files.hpp"
#include "core/filters/catalogue.hpp"
#include "core/filters/kernel_source.hpp"

namespace blitlens {

inline constexpr std::string_view kernel_filter_name = "kernel";

/// A catalogue entry or a user's kernel, with a valid value for each of its parameters.
class Filter {
 public:
  explicit Filter(const FilterKind& kind);
  explicit Filter(SharedKernelSource kernel);

  /// Reads `name[:key=value,...]`. Throws an Error that says what would be right.
  static Filter parse(std::string_view spec);
  /// What `parse` reads back as this filter.
  std::string spec() const;

  /// Null for a user's kernel.
  const FilterKind* kind() const { return kind_; }
  /// Null for a catalogue entry.
  const SharedKernelSource& kernel() const { return kernel_; }
  /// In static storage.
  std::string_view name() const { return kind_ != nullptr ? kind_->name : kernel_filter_name; }

  bool looks_back() const { return kind_ != nullptr && kind_->looks_back; }

  std::span<const Parameter> parameters() const {
    return kind_ != nullptr ? kind_->parameters : kernel_->parameters;
  }
  std::span<const double> values() const { return values_; }
  /// The values of a user's kernel, in the order of its function's arguments.
  std::vector<float> kernel_arguments() const;
  /// Throws if the parameter does not accept the value.
  void set(std::size_t parameter, double value);
  void reset();

  /// Another reading of the same file, with this one's values wherever name and range still fit.
  Filter with_kernel(SharedKernelSource kernel) const;

  bool operator==(const Filter&) const = default;

 private:
  const FilterKind* kind_ = nullptr;
  SharedKernelSource kernel_;
  std::vector<double> values_;
};

/// Runs first to last.
using FilterChain = std::vector<Filter>;

/// Whether each frame has to come with the one before it.
bool looks_back(const FilterChain& chain);
/// Throws if more than one filter looks back: a frame comes with only one before it.
void check_looking_back(const FilterChain& chain);

InputFiles kernel_files_of(const FilterChain& chain);

/// The filters' specs, with spaces between.
std::string chain_text(const FilterChain& chain);

}  // namespace blitlens
