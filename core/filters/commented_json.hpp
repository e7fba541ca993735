#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

namespace blitlens {

/// Whether a key only carries a comment, as "comment", "_comment" and "//" do by convention.
bool is_comment_key(std::string_view key);

/// Reads JSON that a person may have edited. It may have //, # and /* */ comments, and a comma
/// after the last item. A key that an object has twice is an Error, since one of its values would
/// be lost. Wrong syntax throws nlohmann's own exception.
nlohmann::json parse_commented_json(std::string_view text);

}  // namespace blitlens
