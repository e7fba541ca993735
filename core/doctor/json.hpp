#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "core/doctor/doctor.hpp"

namespace blitlens {

using Json = nlohmann::ordered_json;

/// The schema version of every command's JSON, and of saved races. Fields may be added within a
/// version, but never renamed or removed.
inline constexpr int json_schema = 1;

/// The JSON as indented text that ends in a line break.
std::string json_text(const Json& json);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const ProbeResult& result);
Json json_of(const System& system);
Json json_of(const Diagnosis& diagnosis);

}  // namespace blitlens
