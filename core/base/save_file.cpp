#include "core/base/save_file.hpp"

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include <unistd.h>

#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

bool has_extension_of(const FileKind& kind, const fs::path& name) {
  return lower_case(name.filename().native()).ends_with(kind.extension);
}

bool has_signature_of(const FileKind& kind, const fs::path& name) {
  std::ifstream file(name, std::ios::binary);
  std::string start(kind.signature.size(), '\0');
  for (char& c : start) {
    file >> c;  // operator>> skips white space
  }
  return !start.empty() && start == kind.signature;
}

void check_replaceable(const fs::path& name, const FileKind& kind) {
  std::error_code error;
  // Check the extension of a link's target, since the link's own name says nothing about it.
  const bool is_named_so = !kind.needs_signature && has_extension_of(kind, canonical(name, error));
  if (!is_named_so && file_size(name, error) != 0 && !has_signature_of(kind, name)) {
    throw BadFile("{}: exists and is not {}, so it is not replaced", name.string(), kind.title);
  }
  // Check write permission explicitly: renaming over a write-protected file would succeed.
  if (access(name.c_str(), W_OK) != 0) {
    reject_write(name, errno);
  }
}

PendingFiles prepare_to_save(const fs::path& name, const FileKind& kind, const InputFiles& inputs) {
  const bool is_name_allowed =
      kind.naming == FileKind::Naming::free || has_extension_of(kind, name) ||
      (kind.naming == FileKind::Naming::extension_or_none && !name.has_extension());
  if (!is_name_allowed && !inputs.contains(name)) {  // PendingFiles reports inputs better
    throw BadRequest("{}: the name of {} should end in {}", name.string(), kind.title,
                     kind.extension);
  }
  return {name, {.overwrite = true, .inputs = inputs, .check = [kind](const fs::path& file) {
                   check_replaceable(file, kind);
                 }}};
}

}  // namespace

void check_can_save(const fs::path& name, const FileKind& kind, const InputFiles& inputs) {
  prepare_to_save(name, kind, inputs);
}

void save_file(const fs::path& name, std::string_view contents, const FileKind& kind,
               const InputFiles& inputs) {
  PendingFiles files = prepare_to_save(name, kind, inputs);
  files.add(name, contents);
  files.commit();
}

}  // namespace blitlens
