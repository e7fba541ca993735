// NumPy's .npy format: a signature, a version, and a Python dictionary that describes the array.
#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/ranges.h>

#include "core/media/stills/array_file.hpp"

namespace blitlens {
namespace {

[[noreturn]] void reject_npy_header() {
  throw Error("its NumPy header is damaged");
}

/// The dictionary's text from the start of a key's value.
std::string_view npy_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t value =
      colon == std::string_view::npos ? colon : header.find_first_not_of(' ', colon + 1);
  if (value == std::string_view::npos) {
    reject_npy_header();
  }
  return header.substr(value);
}

/// Reads a type such as '<f4'.
void read_npy_type(std::string_view value, ArrayLayout& layout) {
  using enum SampleType::Kind;
  static const std::map<std::string_view, SampleType> types{{"b1", {boolean, 1}},
                                                            {"u1", {unsigned_integer, 1}},
                                                            {"u2", {unsigned_integer, 2}},
                                                            {"u4", {unsigned_integer, 4}},
                                                            {"u8", {unsigned_integer, 8}},
                                                            {"i1", {signed_integer, 1}},
                                                            {"i2", {signed_integer, 2}},
                                                            {"i4", {signed_integer, 4}},
                                                            {"i8", {signed_integer, 8}},
                                                            {"f2", {real, 2}},
                                                            {"f4", {real, 4}},
                                                            {"f8", {real, 8}}};
  if (value.starts_with('[')) {
    throw Error("NumPy arrays of records are not supported");
  }
  const std::string_view name = value.substr(1, value.find(value.front(), 1) - 1);
  const auto found = types.find(name.substr(std::min(name.find_first_not_of("<>|="), name.size())));
  if (!std::ranges::all_of(name, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    reject_npy_header();
  }
  if (found == types.end()) {
    throw Error("the NumPy type {} is not supported, only booleans, integers and floats", name);
  }
  layout.type = found->second;
  layout.is_big_endian = name.starts_with('>');
}

/// Reads a tuple such as (480, 640).
std::vector<std::int64_t> read_npy_shape(std::string_view value) {
  if (!value.starts_with('(') || value.find(')') == std::string_view::npos) {
    reject_npy_header();
  }
  std::vector<std::int64_t> shape;
  while (true) {
    value.remove_prefix(value.find_first_not_of("(, L"));  // Python 2 ends a number with L
    if (value.starts_with(')')) {
      return shape;
    }
    const auto [end, error] =
        std::from_chars(value.data(), value.data() + value.size(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) {
      reject_npy_header();
    }
    value.remove_prefix(end - value.data());
  }
}

/// Decides which axes are rows, columns and channels. All axes before those count pictures.
void assign_axes(std::vector<std::int64_t> shape, ArrayLayout& layout) {
  const std::size_t axes = shape.size();
  if (axes < 2) {
    throw Error("an array of shape ({}{}) is no picture, which needs at least two axes",
                fmt::join(shape, ", "), axes == 1 ? "," : "");
  }
  if (axes > 2 && shape.back() >= 1 && shape.back() <= 4) {
    layout.channels = static_cast<int>(shape.back());
    shape.pop_back();
  } else if (axes > 2 && shape[axes - 3] == 3) {
    // Two or four planes are more often a stack or feature maps than the channels of one picture.
    layout.channels = 3;
    layout.has_channels_first = true;
    shape.erase(shape.end() - 3);
  }
  const auto take_last = [&] {
    const std::int64_t length = std::min<std::int64_t>(shape.back(), 1 << 30);
    shape.pop_back();
    return static_cast<int>(length);
  };
  layout.size = {take_last(), take_last()};
  layout.stack = std::move(shape);
}

}  // namespace

std::unique_ptr<const StillFile> open_npy(const std::shared_ptr<const FileBytes>& file) {
  constexpr std::string_view signature = "\x93NUMPY";
  const std::vector<std::uint8_t> start = file->bytes_at(0, 1 << 12);
  const std::string text(start.begin(), start.end());
  if (!text.starts_with(signature)) {
    return nullptr;
  }
  if (start.size() < 12) {
    reject_npy_header();
  }
  const int version = start[6];
  if (version < 1 || version > 3) {
    throw Error("version {} of NumPy's format is not supported", version);
  }
  const std::size_t header_start = version == 1 ? 10 : 12;
  std::size_t header_bytes = 0;
  for (std::size_t i = header_start; i > 8; --i) {
    header_bytes = (header_bytes * 256) + start[i - 1];
  }
  const std::string_view header = std::string_view(text).substr(header_start, header_bytes);

  ArrayLayout layout{.offset = static_cast<std::int64_t>(header_start + header_bytes)};
  read_npy_type(npy_value(header, "descr"), layout);
  layout.is_fortran_order = npy_value(header, "fortran_order").starts_with("True");
  assign_axes(read_npy_shape(npy_value(header, "shape")), layout);
  return std::make_unique<ArrayFile>(file, layout, StillFile::Summary{"npy", "npy"});
}

}  // namespace blitlens
