#pragma once

#include <string>
#include <vector>

namespace blitlens {

/// One key and value of a diagnostic report. Keys are JSON field names, so they must stay stable.
struct Fact {
  std::string key;
  std::string value;
};

using Facts = std::vector<Fact>;

}  // namespace blitlens
