#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/base/ownership.hpp"
#include "core/media/io/image_sequence.hpp"

namespace blitlens {

/// Remembers an input's files as they were when first opened. Decoders, the indexer, the race and
/// export all open them again, and must not find another video there. For any thread.
class FileFingerprints : Immovable {
 public:
  /// What `list` gave the first time that it found a sequence for that name. Null if it finds none.
  const ImageSequence* sequence(const std::filesystem::path& name,
                                const std::function<std::optional<ImageSequence>()>& list);

 private:
  friend class CheckedFile;

  /// While none of these changes, nor does the file.
  struct Status {
    std::uint64_t inode = 0;
    std::int64_t bytes = 0;
    std::int64_t modified_s = 0;
    std::int64_t modified_ns = 0;

    bool operator==(const Status&) const = default;
  };
  struct FileFingerprint {
    Status status;
    std::size_t head = 0;  ///< a hash of samples, as is the next
    std::size_t body = 0;
  };

  std::mutex mutex_;  // guards both maps, whose entries never change
  std::map<std::filesystem::path, ImageSequence> sequences_;
  std::map<std::filesystem::path, FileFingerprint> fingerprints_;
};

/// Holds a file open, so that it is the same one whatever becomes of its name.
class CheckedFile {
 public:
  /// Throws if it is no file with content, or as `check` does.
  CheckedFile(const std::filesystem::path& path, FileFingerprints& fingerprints);

  /// Throws if it no longer holds what the witness first saw. It may have grown, as a recording
  /// does. Call it after a read, to know that the bytes were the right ones.
  void check();

 private:
  FileFingerprints::Status status() const;
  std::size_t samples_between(std::int64_t begin, std::int64_t end) const;

  Owned<std::FILE, std::fclose> file_;
  FileFingerprints::FileFingerprint first_;
  FileFingerprints::Status checked_;
};

}  // namespace blitlens
