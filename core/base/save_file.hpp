#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/base/pending_files.hpp"

// Saves a file whose contents are in memory, through PendingFiles. Every failure is a BadFile.
namespace blitlens {

/// A kind of file that Blitlens saves. It replaces only an empty file or one of its own kind, so
/// that a slip of the hand destroys nothing unrelated.
struct FileKind {
  enum class Naming : std::uint8_t { free, extension_or_none, extension };

  std::string_view title;      ///< for messages, such as "a trace"
  std::string_view extension;  ///< in lower case, with its dot
  Naming naming = Naming::free;
  /// How such a file begins, apart from white space. Empty if that tells nothing.
  std::string_view signature;
  /// Otherwise an existing file also counts as one of this kind if it has the extension.
  bool needs_signature = false;
};

inline constexpr FileKind png_file{"a PNG image", ".png", FileKind::Naming::extension_or_none,
                                   "\x89PNG"};

/// Writes nothing. For before work that would be lost if the name is no good.
void check_can_save(const std::filesystem::path& name, const FileKind& kind,
                    const InputFiles& inputs);
void save_file(const std::filesystem::path& name, std::string_view contents, const FileKind& kind,
               const InputFiles& inputs);

}  // namespace blitlens
