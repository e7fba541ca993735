#include "core/filters/commented_json.hpp"

#include <set>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

/// Throws at a key that its object has had before. The parser alone would keep the last value.
class RepeatedKeyCheck final : public nlohmann::json::json_sax_t {
 public:
  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return true;
  }
  bool key(string_t& key) override {
    const bool is_new = keys_.back().insert(key).second;
    if (!is_new && !is_comment_key(key)) {
      throw Error("'{}' is given twice", key);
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
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  std::vector<std::set<std::string>> keys_;  // of each object that is open
};

/// Turns lines that begin with # into // comments. No JSON string spans lines, so none is touched.
std::string with_slashes_for_hashes(std::string_view text) {
  std::string result;
  bool is_line_blank = true;
  for (const char c : text) {
    if (is_line_blank && c == '#') {
      result += "//";
    } else {
      result += c;
    }
    is_line_blank = c == '\n' || c == '\r' || (is_line_blank && (c == ' ' || c == '\t'));
  }
  return result;
}

}  // namespace

bool is_comment_key(std::string_view key) {
  return is_same_name(key, "comment") || key == "$comment" || key.starts_with("//") ||
         key.starts_with('#');
}

nlohmann::json parse_commented_json(std::string_view text) {
  constexpr bool ignore_comments = true;
  const std::string json = with_slashes_for_hashes(text);
  nlohmann::json document = nlohmann::json::parse(json, nullptr, true, ignore_comments);
  RepeatedKeyCheck check;
  nlohmann::json::sax_parse(json, &check, nlohmann::json::input_format_t::json, true,
                            ignore_comments);
  return document;
}

}  // namespace blitlens
