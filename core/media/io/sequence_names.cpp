#include "core/media/io/sequence_names.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include "core/base/error.hpp"
#include "core/base/typed_text.hpp"
#include "core/media/io/name_fields.hpp"
#include "core/media/io/numbered_name.hpp"

namespace blitlens {
namespace {

using SplitNames = std::vector<SplitName>;

/// The extension, spelt the same for all files of one format.
std::string image_format_of(const SplitName& name) {
  const std::string extension = lower_case(name.extension);
  if (extension == ".jpeg") {
    return ".jpg";
  }
  return extension == ".tiff" ? ".tif" : extension;
}

/// A key that is equal for names that differ only in their numbers.
std::string name_shape_of(const SplitName& name) {
  return fmt::format("{}{}", fmt::join(name.texts, "/"), image_format_of(name));
}

/// Groups the names by the value of `key`.
std::map<std::string, SplitNames> grouped_by(const SplitNames& names, const auto& key) {
  std::map<std::string, SplitNames> groups;
  for (const SplitName& name : names) {
    groups[key(name)].push_back(name);
  }
  return groups;
}

/// The largest group, or the first of several equally large ones.
const SplitNames& largest_of(const std::map<std::string, SplitNames>& groups) {
  return std::ranges::max_element(groups, {}, [](const auto& group) { return group.second.size(); })
      ->second;
}

std::set<std::string> field_values(const NameField& field, const SplitNames& names) {
  std::set<std::string> values;
  for (const SplitName& name : names) {
    values.insert(field.key_in(name));
  }
  return values;
}

/// Adds a notice if the numbering has a gap. Numbers of ten or more digits get none, because they
/// are timestamps, which always have gaps.
void note_missing_numbers(SequenceNames& sequence, const auto& number_in) {
  const auto value = [&](const std::string& name) { return value_of_digits(number_in(name)); };
  if (value(sequence.names.back()) >= 1'000'000'000) {
    return;
  }
  const auto gap = std::ranges::adjacent_find(
      sequence.names, [](std::uint64_t one, std::uint64_t next) { return next > one + 1; }, value);
  if (gap != sequence.names.end()) {
    sequence.notices.push_back(
        fmt::format("numbers are missing, first after {}, and are skipped", *gap));
  }
}

SequenceNames in_natural_order(const SplitNames& names) {
  SequenceNames sequence;
  for (const SplitName& name : names) {
    sequence.names.emplace_back(name.whole);
  }
  std::ranges::sort(sequence.names, is_naturally_before);
  return sequence;
}

/// Narrows names that differ only in their numbers down to one sequence, such as one camera's, and
/// sorts it.
class SequenceChooser {
 public:
  /// Chooses the sequence that contains `member`, or the largest sequence if there is no member.
  SequenceChooser(SplitNames names, std::optional<SplitName> member)
      : names_(std::move(names)), member_(std::move(member)), fields_(fields_of(names_)) {}

  SequenceNames choose() {
    const std::size_t all = names_.size();
    drop_duplicates();
    std::vector<const NameField*> counted = varying_fields();
    while (const NameField* selector = selector_among(counted)) {
      keep_one_value_of(*selector);
      std::erase(counted, selector);
    }
    if (const std::vector<const NameField*> varying = varying_fields(); !varying.empty()) {
      counted = varying;
    }

    SequenceNames sequence{sorted_names()};
    if (names_.size() < all) {
      sequence.notices.push_back(fmt::format(
          "frames are counted by the number in brackets, {}; that leaves out {} of {} images, "
          "which open as sequences of their own",
          with_brackets(sequence.names.front(), counted), all - names_.size(), all));
    } else if (counted.size() > 1) {
      sequence.notices.push_back(
          fmt::format("frames are counted by the numbers in brackets, from left to right: {}",
                      with_brackets(sequence.names.front(), counted)));
    }
    if (counted.size() == 1 && counted[0]->parts.size() == 1 && !counted[0]->is_time) {
      note_missing_numbers(sequence, [&](const std::string& name) {
        return SplitName(name).numbers[counted[0]->first_column()];
      });
    }
    return sequence;
  }

 private:
  /// 1.jpg beside 1.JPG or 1.jpeg is a copy, not a further frame.
  void drop_duplicates() {
    std::set<std::vector<std::string_view>> numbers;
    for (const SplitName& name : names_) {
      numbers.insert(name.numbers);
    }
    if (numbers.size() < names_.size()) {
      keep_one_group([](const SplitName& name) { return std::string(name.extension); });
    }
  }

  void keep_one_group(const auto& key) {
    const auto groups = grouped_by(names_, key);
    names_ = member_ ? groups.at(key(*member_)) : largest_of(groups);
  }

  void keep_one_value_of(const NameField& field) {
    keep_one_group([&](const SplitName& name) { return field.key_in(name); });
  }

  std::vector<const NameField*> varying_fields() const {
    std::vector<const NameField*> varying;
    for (const NameField& field : fields_) {
      if (field_values(field, names_).size() > 1) {
        varying.push_back(&field);
      }
    }
    return varying;
  }

  /// Scores how much a field looks like a frame number. Rigs have few cameras, and give them short
  /// numbers. In a tie, the last field wins.
  auto merit_as_counter(const NameField& field) const {
    constexpr std::size_t many_values = 10;
    const bool is_long = field.is_time || names_.front().numbers[field.first_column()].size() > 2;
    return std::tuple(!field.is_selector, std::min(field_values(field, names_).size(), many_values),
                      is_long, field.first_column());
  }

  /// A field that tells sequences apart, rather than the frames of one sequence. Null if there is
  /// none.
  const NameField* selector_among(const std::vector<const NameField*>& fields) const {
    if (fields.size() < 2) {
      return nullptr;
    }
    const NameField* counter = *std::ranges::max_element(
        fields, {}, [this](const NameField* field) { return merit_as_counter(*field); });
    for (const NameField* field : fields) {
      const std::size_t values = field_values(*field, names_).size();
      const bool is_named_so =
          field->is_selector ||
          (field->ends_a_word && field->first_column() < counter->first_column());
      if (field != counter && values > 1 &&
          ((is_named_so && values < names_.size()) || repeats_the_counter(*field, *counter))) {
        return field;
      }
    }
    return nullptr;
  }

  /// Whether the counter mostly takes the same values again for each value of the field, as it does
  /// for each camera of a rig.
  bool repeats_the_counter(const NameField& field, const NameField& counter) const {
    std::size_t in_all = 0;
    std::size_t in_longest = 0;
    for (const auto& [value, names] :
         grouped_by(names_, [&](const SplitName& name) { return field.key_in(name); })) {
      const std::size_t frames = field_values(counter, names).size();
      in_all += frames;
      in_longest = std::max(in_longest, frames);
    }
    const std::size_t repeats = in_all - field_values(counter, names_).size();
    return in_longest > 1 && 2 * repeats > in_all - in_longest;
  }

  std::vector<std::string> sorted_names() const {
    std::vector<std::pair<std::string, std::string_view>> keyed;
    for (const SplitName& name : names_) {
      std::string key;
      for (const NameField& field : fields_) {
        key += field.key_in(name);
      }
      keyed.emplace_back(std::move(key), name.whole);
    }
    std::ranges::sort(keyed);
    std::vector<std::string> sorted;
    sorted.reserve(keyed.size());
    for (const auto& [key, name] : keyed) {
      sorted.emplace_back(name);
    }
    return sorted;
  }

  /// The example name with the fields in brackets, such as "frame_[000001]_cam0.png".
  static std::string with_brackets(std::string_view example,
                                   const std::vector<const NameField*>& fields) {
    const SplitName name(example);
    std::vector<std::string> numbers(name.numbers.begin(), name.numbers.end());
    for (const NameField* field : fields) {
      numbers[field->first_column()].insert(0, 1, '[');
      numbers[field->last_column()] += ']';
    }
    std::string text;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      text.append(name.texts[i]).append(numbers[i]);
    }
    return text.append(name.texts.back()).append(name.extension);
  }

  SplitNames names_;
  std::optional<SplitName> member_;
  std::vector<NameField> fields_;
};

/// Whether another group has mostly the same numbers, as depth/colour or left/right pairs do.
bool has_parallel_group(const SplitNames& main, const std::map<std::string, SplitNames>& groups) {
  std::set<std::vector<std::string_view>> numbers;
  for (const SplitName& name : main) {
    numbers.insert(name.numbers);
  }
  const auto is_shared = [&](const SplitName& name) { return numbers.contains(name.numbers); };
  return std::ranges::any_of(groups, [&](const auto& group) {
    return &group.second != &main &&
           2 * std::ranges::count_if(group.second, is_shared) > std::ssize(main);
  });
}

void note_images_left_out(SequenceNames& sequence, const SplitNames& all, const SplitNames& kept) {
  std::set<std::string_view> others;
  for (const SplitName& name : all) {
    others.insert(name.whole);
  }
  for (const SplitName& name : kept) {
    others.erase(name.whole);
  }
  if (others.size() == 1) {
    sequence.notices.push_back(fmt::format("{} is left out, since it is not named like {}",
                                           *others.begin(), sequence.names.front()));
  } else if (others.size() > 1) {
    sequence.notices.push_back(
        fmt::format("{} images, such as {}, are left out, since they are not named like {}",
                    others.size(), *others.begin(), sequence.names.front()));
  }
}

}  // namespace

bool is_sequence_pattern(std::string_view name) {
  return NumberPattern::of(name) || name.find('*') != std::string_view::npos;
}

SequenceNames sequence_by_pattern(std::span<const std::string> files, const std::string& pattern) {
  const std::optional<NumberPattern> numbered = NumberPattern::of(pattern);
  SplitNames fitting;
  for (const std::string& file : files) {
    if (numbered ? !numbered->number_in(file).empty()
                 : fnmatch(pattern.c_str(), file.c_str(), FNM_PERIOD) == 0) {
      fitting.emplace_back(file);
    }
  }
  if (fitting.empty()) {
    throw Error("no such file, and no numbered images fit the name");
  }
  SequenceNames sequence = in_natural_order(fitting);
  if (numbered) {
    note_missing_numbers(sequence,
                         [&](const std::string& name) { return numbered->number_in(name); });
  }
  return sequence;
}

SequenceNames sequence_by_member(std::span<const std::string> files, const std::string& member) {
  const SplitName own(member);
  if (own.numbers.empty()) {
    throw Error(
        "has no number in its name, so it is not part of a sequence; its folder can be opened "
        "instead");
  }
  const std::string shape = name_shape_of(own);
  SplitNames alike{own};
  bool has_others = false;
  for (const std::string& file : files) {
    if (const SplitName name(file); file != member && name_shape_of(name) == shape) {
      alike.push_back(name);
    } else {
      has_others |=
          file != member && !file.starts_with('.') && image_format_of(name) == image_format_of(own);
    }
  }
  SequenceNames sequence = SequenceChooser(alike, own).choose();
  if (alike.size() == 1 && has_others) {
    sequence.notices.emplace_back(
        "no other image is named like it; open its folder to see the others");
  }
  return sequence;
}

bool is_one_sequence(std::span<const std::string> images) {
  const SplitNames all(images.begin(), images.end());
  return all.size() > 1 && grouped_by(all, name_shape_of).size() == 1 &&
         SequenceChooser(all, std::nullopt).choose().names.size() == all.size();
}

SequenceNames sequence_of_folder(std::span<const std::string> images) {
  const SplitNames all(images.begin(), images.end());
  const auto shapes = grouped_by(all, name_shape_of);
  const SplitNames& main = largest_of(shapes);
  if (main.size() > 1 && (2 * main.size() > all.size() || has_parallel_group(main, shapes))) {
    SequenceNames sequence = SequenceChooser(main, std::nullopt).choose();
    note_images_left_out(sequence, all, main);
    return sequence;
  }
  // One decoder reads all the frames, so they have to be of one format.
  const auto formats = grouped_by(all, image_format_of);
  SequenceNames sequence = in_natural_order(largest_of(formats));
  if (sequence.names.size() > 1) {
    sequence.notices.emplace_back("the images are not numbered alike, so they are sorted by name");
  }
  note_images_left_out(sequence, all, largest_of(formats));
  return sequence;
}

}  // namespace blitlens
