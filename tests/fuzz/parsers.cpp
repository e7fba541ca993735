// Fuzzes the project's own parsers. An input's first byte selects the parser. The parser must
// either refuse the remaining bytes with an Error, or give a value that survives being written and
// read back.
#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "core/filters/preset.hpp"
#include "core/filters/spec.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/syntax/nal_units.hpp"
#include "core/media/syntax/stream_headers.hpp"

namespace blitlens {
namespace {

void require(bool holds, const char* claim) {
  if (!holds) {
    throw std::logic_error(claim);
  }
}

/// Returns the result of `parse`, or nothing if it throws Error. Any other exception is a bug.
auto unless_refused(const auto& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Compares filters by content. With operator==, two reads of the same kernel file would differ.
bool is_same(const Filter& one, const Filter& other) {
  return one.kind() == other.kind() && std::ranges::equal(one.values(), other.values()) &&
         (!one.kernel() || one.kernel()->path == other.kernel()->path);
}

void try_as_spec(const std::string& text) {
  if (const auto filter = unless_refused([&] { return Filter::parse(text); })) {
    require(is_same(Filter::parse(filter->spec()), *filter), "a spec reads back");
    if (filter->kind() != nullptr) {
      filter->kind()->prepare(filter->values());  // must work for all accepted values
    }
  }
}

void try_as_kernel(const std::string& text) {
  const auto kernel = unless_refused([&] { return parse_kernel(text, "fuzzed.cl"); });
  if (!kernel) {
    return;
  }
  require(parse_kernel((*kernel)->text, "fuzzed.cl")->text == (*kernel)->text,
          "a kernel is stable");

  // The settings store a kernel's values as a filter spec, so every parameter must survive a round
  // trip through a spec.
  Filter filter(*kernel);
  for (std::size_t i = 0; const Parameter& parameter : filter.parameters()) {
    require(parameter.accepts(parameter.initial), "a default is within its range");
    filter.set(i++, parameter.maximum);
  }
  const std::string written = filter.spec();
  const Spec spec(written);
  require(spec.files.at(0) == (*kernel)->path.string(), "a spec keeps the path");
  Filter again(*kernel);
  for (const Spec::Assignment& assignment : spec.assignments) {
    assign(again, assignment);
  }
  require(again == filter, "a spec keeps the values");
}

void try_as_preset(const std::string& text) {
  const auto preset = unless_refused([&] { return parse_preset(text, "fuzzed.json"); });
  if (!preset) {
    return;
  }
  const auto is_same_step = [](const PresetStep& one, const PresetStep& other) {
    return one.is_on == other.is_on && is_same(one.filter, other.filter);
  };
  const Preset again = parse_preset(preset_json(*preset, "fuzzed.json"), "fuzzed.json");
  require(std::ranges::equal(again, *preset, is_same_step), "a preset reads back");
}

void try_as_packet(std::string bytes) {
  AVPacket packet{};
  packet.data = reinterpret_cast<std::uint8_t*>(bytes.data());
  packet.size = static_cast<int>(bytes.size());
  AVCodecParameters stream{};
  stream.codec_id = AV_CODEC_ID_H264;
  // The extradata selects between length prefixes and start codes.
  stream.extradata = packet.data;
  stream.extradata_size = packet.size;
  ffmpeg::has_broken_lengths(packet, stream);
  StreamHeaders::after(packet, stream, std::make_shared<StreamHeaders>());
  require(!ffmpeg::is_h264_idr(packet, stream) || !ffmpeg::is_without_picture(packet, stream),
          "an IDR picture is a picture");
}

}  // namespace
}  // namespace blitlens

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace blitlens;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string text(input.substr(std::min<std::size_t>(size, 1)));
  if (input.starts_with('N')) {
    try_as_packet(text);
  } else if (text.find('\0') != std::string::npos) {
    // A command-line argument cannot contain NUL, and `read_text` refuses NUL in files.
    return -1;
  } else if (input.starts_with('S')) {
    try_as_spec(text);
  } else if (input.starts_with('K')) {
    try_as_kernel(text);
  } else if (input.starts_with('P')) {
    try_as_preset(text);
  } else if (input.starts_with('B')) {
    require(parse_bitrate(text).value_or(0) >= 0, "a bitrate is not negative");
  }
  return 0;
}
