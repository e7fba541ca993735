#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/base/pending_files.hpp"

// Saves a file whose contents are in memory, through PendingFiles. Every failure is a BadFile.
namespace blitlens {

/// A type of file that Blitlens saves. Saving replaces only an empty file or a file of the same
/// type, so that a mistyped name cannot destroy an unrelated file.
struct FileKind {
  enum class Naming : std::uint8_t { free, extension_or_none, extension };

  std::string_view title;      ///< for messages, such as "a trace"
  std::string_view extension;  ///< in lower case, with its dot
  Naming naming = Naming::free;
  /// The first bytes of such a file, ignoring white space. Empty if the type has no signature.
  std::string_view signature;
  /// If true, only the signature identifies an existing file as this type. If false, the extension
  /// is enough too.
  bool needs_signature = false;
};

inline constexpr FileKind png_file{"a PNG image", ".png", FileKind::Naming::extension_or_none,
                                   "\x89PNG"};

/// Throws if `save_file` would reject the name, without writing the file. Call it before lengthy
/// work whose result would otherwise be lost.
void check_can_save(const std::filesystem::path& name, const FileKind& kind,
                    const InputFiles& inputs);
void save_file(const std::filesystem::path& name, std::string_view contents, const FileKind& kind,
               const InputFiles& inputs);

}  // namespace blitlens
