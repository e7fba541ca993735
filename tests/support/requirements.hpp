#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blitlens::test {

/// BLITLENS_REQUIRE: strategy ids and "nvdec", with commas between. A test that needs one of them
/// fails where it would otherwise be skipped. Throws if the list has any other word.
const std::vector<std::string>& requirements();

bool is_required(std::string_view id);

}  // namespace blitlens::test
