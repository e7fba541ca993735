#include "core/filters/filter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/filters/spec.hpp"
#include "core/image/region.hpp"

namespace blitlens {

Filter::Filter(const FilterKind& kind) : kind_(&kind) {
  reset();
}

Filter::Filter(SharedKernelSource kernel) : kernel_(std::move(kernel)) {
  reset();
}

void Filter::reset() {
  values_.clear();
  for (const Parameter& parameter : parameters()) {
    values_.push_back(parameter.initial);
  }
}

Filter Filter::parse(std::string_view spec) {
  const Spec parts(spec);
  Filter filter = parts.make_filter();
  for (const Spec::Assignment& assignment : parts.assignments) {
    assign(filter, assignment);
  }
  return filter;
}

std::string Filter::spec() const {
  std::string spec(name());
  char separator = ':';
  const auto append = [&](std::string_view key, const std::string& value) {
    spec += fmt::format("{}{}={}", std::exchange(separator, ','), key, value);
  };
  if (kernel_) {
    append(kernel_file_key, kernel_->path.string());
  }
  for (std::size_t i = 0; i < values_.size(); ++i) {
    append(parameters()[i].name, value_text(parameters()[i], values_[i]));
  }
  if (region_) {
    append(region_key, rect_text(*region_));
  }
  return spec;
}

std::vector<float> Filter::kernel_arguments() const {
  std::vector<float> arguments;
  arguments.reserve(values_.size());
  for (const std::size_t parameter : kernel_->argument_order) {
    arguments.push_back(static_cast<float>(values_[parameter]));
  }
  return arguments;
}

void Filter::set(std::size_t parameter, double value) {
  const Parameter& rules = parameters()[parameter];
  if (!rules.accepts(value)) {
    reject_value(*this, rules, fmt::format("{}", value));
  }
  values_[parameter] = value;
}

void Filter::set_region(const std::optional<Rect>& region) {
  if (region) {
    parse_rect(rect_text(*region), region_title(*this));  // so that `spec` can be parsed again
  }
  region_ = region;
}

bool Filter::is_outside(Size picture) const {
  return region_ && !clipped(*region_, picture);
}

Filter Filter::with_kernel(SharedKernelSource kernel) const {
  Filter other(std::move(kernel));
  other.region_ = region_;
  for (std::size_t i = 0; const Parameter& parameter : other.parameters()) {
    const auto own = std::ranges::find(parameters(), parameter.name, &Parameter::name);
    if (own != parameters().end() && parameter.accepts(values_[own - parameters().begin()])) {
      other.values_[i] = values_[own - parameters().begin()];
    }
    ++i;
  }
  return other;
}

bool needs_previous(const FilterChain& chain) {
  return std::ranges::any_of(chain, &Filter::needs_previous);
}

void check_temporal_filters(const FilterChain& chain) {
  if (const auto count = std::ranges::count_if(chain, &Filter::needs_previous); count > 1) {
    throw Error("only one filter that needs the frame before, as {} does, can be on, not {}",
                std::ranges::find_if(chain, &Filter::needs_previous)->name(), count);
  }
}

void check_regions(const FilterChain& chain, Size picture) {
  for (const Filter& filter : chain) {
    if (const std::optional<Rect>& region = filter.region()) {
      clipped_or_throw(*region, picture, region_title(filter));
    }
  }
}

InputFiles kernel_files_of(const FilterChain& chain) {
  InputFiles files;
  for (const Filter& filter : chain) {
    if (filter.kernel()) {
      files.add(filter.kernel()->path);
    }
  }
  return files;
}

std::string chain_text(const FilterChain& chain) {
  std::string text;
  for (const Filter& filter : chain) {
    text.append(text.empty() ? "" : " ").append(filter.spec());
  }
  return text;
}

}  // namespace blitlens
