#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blitlens::test {

/// The entries of BLITLENS_REQUIRE, a comma-separated list of strategy ids and "nvdec". A test that
/// needs a listed feature fails where it would otherwise be skipped. Throws if the list has any
/// other word.
const std::vector<std::string>& requirements();

bool is_required(std::string_view id);

}  // namespace blitlens::test
