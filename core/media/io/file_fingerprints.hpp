#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "core/base/ownership.hpp"
#include "core/media/io/file_bytes.hpp"
#include "core/media/io/image_sequence.hpp"

namespace blitlens {

class HttpResource;

/// Records an input's files as they were when first opened. Decoders, the indexer, the race and
/// export all reopen the files, and must not read a different video. Thread-safe.
class FileFingerprints : Immovable {
 public:
  /// The image sequence for `name`. Calls `list` until that first finds one, and keeps the result
  /// for the life of this object. Null if `list` finds none.
  const ImageSequence* sequence(const std::filesystem::path& name,
                                const std::function<std::optional<ImageSequence>()>& list);
  /// The resource that was first recorded for this URL, which may be `found`. Null if there is
  /// none.
  std::shared_ptr<HttpResource> http(const std::filesystem::path& url,
                                     const std::shared_ptr<HttpResource>& found = {});
  /// Whether the file is the one that was opened, and is now longer.
  bool has_grown(const std::filesystem::path& path);

 private:
  friend class CheckedFile;

  /// A file is taken to be unchanged while these fields are unchanged.
  struct Status {
    std::uint64_t inode = 0;
    std::int64_t bytes = 0;
    std::int64_t modified_s = 0;
    std::int64_t modified_ns = 0;

    bool operator==(const Status&) const = default;
  };
  struct FileFingerprint {
    Status status;
    std::size_t head = 0;  ///< `head` and `body` are hashes of samples from those parts of the file
    std::size_t body = 0;
  };

  std::mutex mutex_;  // guards the maps, whose entries never change
  std::map<std::filesystem::path, ImageSequence> sequences_;
  std::map<std::filesystem::path, FileFingerprint> fingerprints_;
  std::map<std::filesystem::path, std::shared_ptr<HttpResource>> resources_;
};

/// Holds a file open and checks it against its fingerprint. Renaming or deleting the file has no
/// effect on the check.
class CheckedFile {
 public:
  /// Records the fingerprint if there is none yet. Throws if the path is not a regular file with
  /// content, or if `check` fails. The path may also be a URL that `kind_of` has found to be a
  /// file.
  CheckedFile(const std::filesystem::path& path, FileFingerprints& fingerprints);

  const std::shared_ptr<const FileBytes>& bytes() const { return file_; }

  /// Throws if the file no longer matches its fingerprint. Growth is allowed, as for a recording in
  /// progress. Call after a read, to confirm that the bytes came from the original file.
  void check();

 private:
  FileFingerprints::Status status() const;
  std::size_t samples_between(std::int64_t begin, std::int64_t end) const;

  std::shared_ptr<const FileBytes> file_;
  FileFingerprints::FileFingerprint first_;
  FileFingerprints::Status checked_;
};

}  // namespace blitlens
