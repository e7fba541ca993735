#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/image/geometry.hpp"
#include "core/media/io/file_bytes.hpp"

namespace blitlens {

struct ExrChannel {
  enum class Type : std::uint8_t { integer, half, single };

  std::string name;  ///< such as "ViewLayer.Combined.R"
  Type type = Type::half;
  bool is_subsampled = false;
};

/// The header of an OpenEXR file's first part.
struct ExrHeader {
  // Values of `compression`.
  static constexpr int pxr24 = 5;
  static constexpr int dwaa = 8;
  static constexpr int dwab = 9;

  std::vector<ExrChannel> channels;
  Size size;
  int compression = 0;
  int parts = 1;
  bool is_deep = false;
  std::int64_t list_start = 0;  ///< where the channel list begins, after its length
  std::int64_t end = 0;         ///< where the headers of all parts end

  /// Empty if the file is not OpenEXR. Throws if its header is damaged.
  static std::optional<ExrHeader> of(const FileBytes& file);

  /// Gives the channels of the whole `file` the types in `types` and the names in `letters`.
  void relabel(std::span<std::uint8_t> file, std::string_view letters,
               std::span<const ExrChannel::Type> types) const;
};

}  // namespace blitlens
