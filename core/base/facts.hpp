#pragma once

#include <string>
#include <vector>

namespace blitlens {

/// One line of a diagnosis. The key is a JSON field name, so it never changes.
struct Fact {
  std::string key;
  std::string value;
};

using Facts = std::vector<Fact>;

}  // namespace blitlens
