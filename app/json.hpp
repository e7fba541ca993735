#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace blitlens::app {

using Json = nlohmann::ordered_json;

/// Of every command's JSON. Fields may be added within a version, but never renamed or removed.
inline constexpr int json_schema = 1;

/// A file name need not be UTF-8, and JSON must be.
inline void print_json(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace blitlens::app
