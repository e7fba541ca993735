#include "core/filters/preset.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/base/nearest_name.hpp"
#include "core/base/text_file.hpp"
#include "core/base/typed_text.hpp"
#include "core/filters/commented_json.hpp"
#include "core/filters/spec.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "core/image/region.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
/// Keeps the order of keys. For writing only: parsing into it takes quadratic time, and recurses as
/// deeply as the input is nested.
using OrderedJson = nlohmann::ordered_json;
using JsonType = Json::value_t;

/// Version 2 adds a filter's region. A preset without regions is written as version 1, so that a
/// program that reads only that version opens it, and refuses one whose regions it cannot apply.
constexpr int first_preset_version = 1;
constexpr int preset_version_with_regions = 2;

/// The exception's message without a prefix such as "[json.exception.parse_error.101] ".
std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find(' ') + 1);
}

void require_type(const Json& value, JsonType type, std::string_view what) {
  if (value.type() != type) {
    throw Error("{} must be a JSON {}, not a JSON {}", what, Json(type).type_name(),
                value.type_name());
  }
}

/// Looks up a key as `is_same_name` compares it, ignoring case. Null if the key is absent.
const Json* find_member(const Json& object, std::string_view key) {
  const Json* found = nullptr;
  for (const auto& [written, value] : object.get_ref<const Json::object_t&>()) {
    if (is_same_name(written, key)) {
      if (found != nullptr) {
        throw Error("'{}' is given twice", key);
      }
      found = &value;
    }
  }
  return found;
}

const Json& member(const Json& object, std::string_view key, JsonType type) {
  const Json* value = find_member(object, key);
  if (value == nullptr) {
    throw Error("'{}' is missing", key);
  }
  require_type(*value, type, fmt::format("'{}'", key));
  return *value;
}

/// Throws for an unknown key. Ignoring a misspelt key would silently give the wrong picture.
void allow_only(const std::vector<std::string_view>& keys, const Json& object) {
  for (const auto& [key, value] : object.items()) {
    if (!find_name(keys, key) && !is_comment_key(key)) {
      throw Error("there is no key '{}'{}; there are {}", key, did_you_mean(key, keys),
                  fmt::join(keys, ", "));
    }
  }
}

void check_version(const Json& document) {
  if (!document.is_object() || find_member(document, "version") == nullptr) {
    throw Error("it is not a preset, since it has no 'version'");
  }
  const Json& version = *find_member(document, "version");
  for (const int known : {first_preset_version, preset_version_with_regions}) {
    if (version == known || version == std::to_string(known)) {
      return;
    }
  }
  if (!version.is_number()) {
    throw Error("'version' must be a JSON number, not a JSON {}", version.type_name());
  }
  throw Error("it is of version {}, and this Blitlens reads versions {} and {}{}", version.dump(),
              first_preset_version, preset_version_with_regions,
              version > preset_version_with_regions ? "; a newer one is needed" : "");
}

void read_parameter(Filter& filter, const std::string& name, const Json& value) {
  if (assigns_region(filter, {name, value.is_string() ? value.get<std::string>() : ""})) {
    throw Error("'{}' belongs beside 'name', not in 'parameters'", region_key);
  }
  const std::size_t index = parameter_named(filter, name);
  const Parameter& parameter = filter.parameters()[index];
  if (parameter.choices.empty() && value.is_number()) {
    filter.set(index, value.get<double>());
  } else if (value.is_string()) {
    assign(filter, {name, value.get<std::string>()});
  } else {
    throw Error("{}: {} must be {}, not a JSON {}", title_of(filter), name, parameter.describe(),
                value.type_name());
  }
}

void read_parameters(Filter& filter, const Json& values) {
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : values.get_ref<const Json::object_t&>()) {
    // A kernel may have a param called "comment", but its value is a number.
    if (!is_comment_key(key) || value.is_number()) {
      read_parameter(filter, key, value);
      keys.emplace_back(key);
    }
  }
  reject_repeated_keys(filter, keys);
}

PresetStep read_step(const Json& entry, const fs::path& folder) {
  require_type(entry, JsonType::object, "it");
  allow_only({"name", "file", "on", "parameters", region_key}, entry);
  const auto name = member(entry, "name", JsonType::string).get<std::string>();
  const auto file = [&] { return member(entry, "file", JsonType::string).get<std::string>(); };
  PresetStep step{is_same_name(name, kernel_filter_name)
                      ? Filter(read_kernel(folder / expand_home(file())))
                      : Filter(filter_kind_named(name))};
  if (find_member(entry, "file") != nullptr && !step.filter.kernel()) {
    throw Error("only a kernel has a 'file', and this is {}", name);
  }
  if (find_member(entry, "on") != nullptr) {
    step.is_on = member(entry, "on", JsonType::boolean).get<bool>();
  }
  if (find_member(entry, "parameters") != nullptr) {
    read_parameters(step.filter, member(entry, "parameters", JsonType::object));
  }
  if (find_member(entry, region_key) != nullptr) {
    const auto text = member(entry, region_key, JsonType::string).get<std::string>();
    step.filter.set_region(parse_rect(text, region_title(step.filter)));
  }
  return step;
}

Preset read_steps(const Json& document, const fs::path& folder) {
  check_version(document);  // first, since a later version may have any keys
  allow_only({"version", "filters"}, document);
  const Json& entries = member(document, "filters", JsonType::array);
  check_chain_length(entries.size());  // before any kernel is read
  Preset preset;
  for (const Json& entry : entries) {
    try {
      preset.push_back(read_step(entry, folder));
    } catch (const Error& error) {
      throw Error("filter {}: {}", preset.size() + 1, error.what());
    }
  }
  check_chain(preset);
  return preset;
}

OrderedJson json_of(const Parameter& parameter, double value) {
  if (!parameter.choices.empty()) {
    return value_text(parameter, value);
  }
  return parameter.values == Values::real ? OrderedJson(value)
                                          : OrderedJson(static_cast<std::int64_t>(value));
}

OrderedJson json_of(const PresetStep& step, const fs::path& folder) {
  const Filter& filter = step.filter;
  OrderedJson entry{{"name", filter.name()}};
  if (filter.kernel()) {
    const fs::path& path = filter.kernel()->path;
    const fs::path relative = path.lexically_relative(folder);
    const bool needs_full_path = *relative.begin() == ".." || *relative.begin() == "~";
    entry["file"] = (needs_full_path ? path : relative).generic_string();
  }
  entry["on"] = step.is_on;
  if (const std::optional<Rect>& region = filter.region()) {
    entry["region"] = rect_text(*region);
  }
  // Write default values too, so that a later change of default does not alter the preset's result.
  for (std::size_t i = 0; const Parameter& parameter : filter.parameters()) {
    entry["parameters"][parameter.name] = json_of(parameter, filter.values()[i++]);
  }
  return entry;
}

}  // namespace

FilterChain enabled_filters(const Preset& preset) {
  FilterChain chain;
  for (const PresetStep& step : preset) {
    if (step.is_on) {
      chain.push_back(step.filter);
    }
  }
  return chain;
}

InputFiles kernel_files_of(const Preset& preset) {
  InputFiles files;
  for (const PresetStep& step : preset) {
    files.add(kernel_files_of(FilterChain{step.filter}));
  }
  return files;
}

void check_chain_length(std::size_t steps) {
  if (steps > max_filters) {
    throw Error("a chain of {} filters is beyond the limit of {}", steps, max_filters);
  }
}

void check_chain(const Preset& preset) {
  check_chain_length(preset.size());
  check_temporal_filters(enabled_filters(preset));
}

Preset read_preset(const fs::path& path) {
  return parse_preset(read_text(path), path);
}

Preset parse_preset(std::string_view text, const fs::path& path) {
  try {
    return read_steps(parse_commented_json(text), path.parent_path());
  } catch (const Json::exception& error) {
    throw BadFile("{}: it is not JSON: {}", path.string(), cause_of(error));
  } catch (const Error& error) {
    throw BadFile("{}: {}", path.string(), error.what());
  }
}

std::string preset_json(const Preset& preset, const fs::path& path) {
  const fs::path folder = full_path(path).parent_path();
  const bool has_regions = std::ranges::any_of(
      preset, [](const PresetStep& step) { return step.filter.region().has_value(); });
  OrderedJson document{
      {"version", has_regions ? preset_version_with_regions : first_preset_version},
      {"filters", OrderedJson::array()}};
  for (const PresetStep& step : preset) {
    document["filters"].push_back(json_of(step, folder));
  }
  try {
    return document.dump(2) + '\n';
  } catch (const Json::exception& error) {
    throw Error("{}: cannot be written, since JSON holds only names in UTF-8: {}", path.string(),
                cause_of(error));
  }
}

}  // namespace blitlens
