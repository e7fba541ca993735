#pragma once

#include <string>

#include "core/compare/comparison_job.hpp"

// The three forms in which `compare` reports a finished comparison.
namespace blitlens::app {

void print_summary(const ComparisonRequest& request, const ComparisonResult& result);
void print_json(const ComparisonRequest& request, const ComparisonResult& result);
std::string csv_of(const ComparisonResult& result);

}  // namespace blitlens::app
