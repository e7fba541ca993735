#include "tests/support/requirements.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "core/render/strategy.hpp"

namespace blitlens::test {

const std::vector<std::string>& requirements() {
  static const std::vector<std::string> ids = [] {
    const char* list = std::getenv("BLITLENS_REQUIRE");
    std::istringstream words(list != nullptr ? list : "");
    std::vector<std::string> found;
    for (std::string id; std::getline(words, id, ',');) {
      if (id != "nvdec") {
        find_strategy(id);  // throws for a misspelt id, which would otherwise be ignored
      }
      found.push_back(id);
    }
    return found;
  }();
  return ids;
}

bool is_required(std::string_view id) {
  return std::ranges::count(requirements(), id) > 0;
}

}  // namespace blitlens::test
