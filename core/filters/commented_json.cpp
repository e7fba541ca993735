#include "core/filters/commented_json.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

/// Throws if an object has a duplicate key. The parser alone would silently keep the last value.
/// Also throws for a NUL outside comments, which would cut short a message or a file's name.
class KeyAndStringCheck final : public nlohmann::json::json_sax_t {
 public:
  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return true;
  }
  bool key(string_t& key) override {
    is_in_comment_ = is_comment_key(key);
    string(key);
    if (!keys_.back().insert(key).second && !is_in_comment_) {
      throw Error("'{}' is given twice", key);
    }
    return true;
  }
  bool string(string_t& text) override {
    if (!is_in_comment_ && text.find('\0') != std::string::npos) {
      throw Error("{} has a NUL character in it", nlohmann::json(text).dump());
    }
    return true;
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  std::vector<std::set<std::string>> keys_;  // the keys seen in each open object
  bool is_in_comment_ = false;
};

/// The length of the string or comment that the text starts with, or else 1.
std::size_t token_length(std::string_view text) {
  std::size_t length = 1;
  if (text.starts_with("//") || text.starts_with('#')) {
    length = text.find_first_of("\r\n");
  } else if (text.starts_with("/*") && text.find("*/", 2) == std::string_view::npos) {
    throw Error("a /* comment is not closed");
  } else if (text.starts_with("/*")) {
    length = text.find("*/", 2) + 2;
  } else if (text.starts_with('"')) {
    while (length < text.size() && text[length] != '"') {
      length += text[length] == '\\' ? 2 : 1;
    }
    ++length;
  }
  return std::min(length, text.size());
}

/// Replaces comments and trailing commas with spaces, so that errors keep their line and column.
std::string strict_json(std::string_view text) {
  std::string json;
  std::size_t last_token_end = std::string::npos;  // the last character that is not white space
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (token.starts_with("//") || token.starts_with("/*") || token.starts_with('#')) {
      for (const char c : token) {
        json += c == '\n' ? c : ' ';
      }
      continue;
    }
    if ((token == "]" || token == "}") && last_token_end != std::string::npos &&
        json[last_token_end] == ',') {
      json[last_token_end] = ' ';
    }
    json += token;
    if (!trimmed(token).empty()) {
      last_token_end = json.size() - 1;
    }
  }
  return json;
}

}  // namespace

bool is_comment_key(std::string_view key) {
  return is_same_name(key, "comment") || key == "$comment" || key.starts_with("//") ||
         key.starts_with('#');
}

nlohmann::json parse_commented_json(std::string_view text) {
  const std::string json = strict_json(text);
  nlohmann::json document = nlohmann::json::parse(json);
  KeyAndStringCheck check;
  nlohmann::json::sax_parse(json, &check);
  return document;
}

}  // namespace blitlens
