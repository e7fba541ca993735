#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

namespace blitlens {

/// Whether a key only carries a comment, as "comment", "_comment" and "//" do by convention.
bool is_comment_key(std::string_view key);

/// Parses hand-edited JSON, allowing //, # and /* */ comments and trailing commas. A duplicate key
/// throws Error, since one of its values would be lost. A syntax error throws nlohmann's exception.
nlohmann::json parse_commented_json(std::string_view text);

}  // namespace blitlens
