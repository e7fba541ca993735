#include "core/media/syntax/netpbm.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

#include <fmt/format.h>

namespace blitlens {
namespace {

/// Takes the next word, skipping comments. Empty at the end of the text.
std::string_view take_netpbm_word(std::string_view& text) {
  constexpr std::string_view spaces = " \t\r\n";
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  skip_to(text.find_first_not_of(spaces));
  while (text.starts_with('#')) {
    skip_to(text.find('\n'));
    skip_to(text.find_first_not_of(spaces));
  }
  const std::string_view word = text.substr(0, text.find_first_of(spaces));
  skip_to(word.size());
  return word;
}

/// 0 if the word is no number.
unsigned netpbm_number(std::string_view word) {
  unsigned number = 0;
  const auto result = std::from_chars(word.data(), word.data() + word.size(), number);
  return result.ec == std::errc() ? number : 0;
}

}  // namespace

std::optional<NetpbmHeader> NetpbmHeader::of(std::span<const std::uint8_t> image) {
  std::string_view text(reinterpret_cast<const char*>(image.data()), image.size());
  NetpbmHeader header;
  const auto take_maxval = [&] {
    const std::string_view word = take_netpbm_word(text);
    header.maxval_ = netpbm_number(word);
    header.maxval_end_ = image.size() - text.size();
    header.maxval_start_ = header.maxval_end_ - word.size();
  };
  const std::string_view kind = take_netpbm_word(text);
  if (kind == "P2" || kind == "P3" || kind == "P5" || kind == "P6") {
    take_netpbm_word(text);  // the width
    take_netpbm_word(text);  // the height
    take_maxval();
  } else if (kind == "P7") {
    for (auto key = kind; !key.empty() && key != "ENDHDR"; key = take_netpbm_word(text)) {
      if (key == "MAXVAL") {
        take_maxval();
      } else if (key == "DEPTH") {
        header.channels_ = netpbm_number(take_netpbm_word(text));
      }
    }
  }
  const bool is_bitmap = header.channels_ == 1 && header.maxval_ == 1;  // PAM's form of PBM
  if (text.empty() || is_bitmap || header.maxval_ == 0 || header.maxval_ == 255 ||
      header.maxval_ >= 65535) {
    return std::nullopt;
  }
  header.samples_start_ = image.size() - text.size() + 1;
  return header;
}

int NetpbmHeader::depth() const {
  for (const int bits : {9, 10, 12, 14}) {
    const bool has_format = !has_alpha() || (bits != 9 && bits != 14);
    if (has_format && maxval_ == (1U << bits) - 1) {
      return bits;
    }
  }
  return maxval_ > 255 ? 16 : 8;
}

std::string NetpbmHeader::warning() const {
  if (maxval_ == full_scale()) {
    return {};
  }
  return fmt::format(
      "its values are kept as {}-bit codes, though its white is {}; the display range 0:{} shows "
      "it at full brightness",
      depth(), maxval_, maxval_);
}

std::vector<std::uint8_t> NetpbmHeader::unscaled(std::span<const std::uint8_t> image) const {
  const std::size_t sample_bytes = maxval_ > 255 ? 2 : 1;
  const std::string_view maxval = sample_bytes == 2 ? "65535" : "255";
  const std::span rest = image.subspan(maxval_end_);
  std::vector<std::uint8_t> rewritten(maxval_start_ + maxval.size() + rest.size());
  const auto after_size = std::ranges::copy(image.first(maxval_start_), rewritten.begin()).out;
  std::ranges::copy(rest, std::ranges::copy(maxval, after_size).out);

  const std::span samples = std::span(rewritten).last(image.size() - samples_start_);
  const std::size_t pixel_bytes = channels_ * sample_bytes;
  const unsigned opaque = full_scale();
  for (std::size_t end = pixel_bytes; has_alpha() && end <= samples.size(); end += pixel_bytes) {
    const std::span bytes = samples.subspan(end - sample_bytes, sample_bytes);
    const unsigned stored = (sample_bytes == 2 ? bytes.front() * 256U : 0U) + bytes.back();
    const unsigned alpha = ((std::min(stored, maxval_) * opaque) + (maxval_ / 2)) / maxval_;
    bytes.front() = static_cast<std::uint8_t>(alpha >> 8U);
    bytes.back() = static_cast<std::uint8_t>(alpha);
  }
  return rewritten;
}

}  // namespace blitlens
