#include "core/media/demux/plain_frames.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <set>

#include <fmt/ranges.h>

#include "core/base/path_in_errors.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/image_sequence.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens {

namespace fs = std::filesystem;

/// A StillFile that is checked against its fingerprint after each read. Thread-safe.
class PlainFrames::CheckedStills {
 public:
  CheckedStills(const fs::path& path, FileFingerprints& fingerprints)
      : checked_(path, fingerprints) {
    try {
      file_ = StillFile::open(checked_.bytes());
    } catch (const Error&) {
      check();
      throw;
    }
    check();
  }

  /// Null if the file is in another format.
  const StillFile* file() const { return file_.get(); }

  /// The answer of `decide`, which is asked only once.
  template <class Decide>
  bool uses_codes(const Decide& decide) {
    const std::scoped_lock lock(deciding_);
    if (!uses_codes_) {
      uses_codes_ = decide();
    }
    return *uses_codes_;
  }

  Still read(std::int64_t number) {
    try {
      Still still = file_->read(number);
      check();
      return still;
    } catch (const cv::Exception& error) {
      throw Error("{}", error.err);
    } catch (const Error&) {
      check();  // a change of the file is the likelier cause
      throw;
    }
  }

 private:
  void check() {
    const std::scoped_lock lock(mutex_);
    checked_.check();
  }

  std::mutex mutex_;  // guards `checked_`
  CheckedFile checked_;
  std::unique_ptr<const StillFile> file_;
  std::mutex deciding_;  // guards `uses_codes_`
  std::optional<bool> uses_codes_;
};

std::optional<PlainFrames> PlainFrames::of(const Input& input) {
  require_random_access(input);
  const ImageSequence* sequence = image_sequence_of(input);
  if (sequence == nullptr && input.raw) {
    return parts_of(input.path, CheckedFile(input.path, *input.fingerprints).bytes()->size(),
                    *input.raw);
  }
  PlainFrames frames(sequence != nullptr ? sequence->files : std::vector{input.path});
  if (sequence != nullptr) {
    frames.warnings_ = {sequence->warning};
  }
  if (!input.raw) {
    frames.first_stills_ = std::make_shared<CheckedStills>(frames.file_of(0), *input.fingerprints);
  }
  if (frames.stills() == nullptr) {
    frames.first_stills_.reset();
    return sequence != nullptr ? std::optional(std::move(frames)) : std::nullopt;
  }

  const StillFile::Summary& first = frames.stills()->summary();
  if (input.stream.value_or(0) != 0) {
    throw Error("has no video stream {}, only 0", input.stream.value_or(0));
  }
  frames.warnings_.push_back(first.warning);
  if (frames.files_.size() == 1) {
    frames.count_ = first.count;
  } else if (first.count > 1) {
    frames.warnings_.push_back(
        fmt::format("{} holds {} pictures, and a sequence shows only the first of each file",
                    frames.file_of(0).filename().string(), first.count));
  }
  return frames;
}

const StillFile* PlainFrames::stills() const {
  return first_stills_ ? first_stills_->file() : nullptr;
}

std::string PlainFrames::warning(FileFingerprints& fingerprints) const {
  std::vector<std::string> all = warnings_;
  if (stills() != nullptr && stills()->summary().is_converted) {
    const Still first = read_still(0, fingerprints);
    if (first.was_integers) {
      all.emplace_back(
          first.may_be_codes
              ? "its integers are carried as floats, because some lie outside 0 to 65535"
              : "its integers are carried as floats");
    }
    if (first.is_rounded) {
      all.emplace_back("its values are rounded to 32-bit floats, which keep about 7 digits");
    }
  }
  std::erase(all, "");
  return fmt::format("{}", fmt::join(all, "; "));
}

Still PlainFrames::read_still(std::int64_t number, FileFingerprints& fingerprints) const {
  Still still = read_as_stored(number, fingerprints);
  if (still.fits_codes() && (count_ == 1 || uses_codes(fingerprints))) {
    still.convert_to_codes();
  }
  return still;
}

/// Whether signed and wide integers become 16-bit codes. The first, middle and last pictures decide
/// for all, so that the format seldom changes on the way, and opening stays quick.
bool PlainFrames::uses_codes(FileFingerprints& fingerprints) const {
  const auto allows_codes = [&](std::int64_t number) {
    try {
      const Still still = read_as_stored(number, fingerprints);
      return !still.was_integers || still.fits_codes();
    } catch (const Error&) {
      return true;  // reported when that frame is asked for
    }
  };
  const bool is_slow = files_.size() == 1 && stills()->summary().is_interleaved;
  const std::int64_t last = is_slow ? 0 : count_ - 1;
  return first_stills_->uses_codes([&] {
    return std::ranges::all_of(std::set<std::int64_t>{0, (last + 1) / 2, last}, allows_codes);
  });
}

Still PlainFrames::read_as_stored(std::int64_t number, FileFingerprints& fingerprints) const {
  if (count_ == 1) {
    return first_stills_->read(0);
  }
  try {
    if (files_.size() == 1) {
      return first_stills_->read(number);
    }
    CheckedStills own(file_of(number), fingerprints);
    if (own.file() == nullptr) {
      throw Error("it is not {}", stills()->summary().codec);
    }
    return own.read(0);
  } catch (const Error& error) {
    throw Error("frame {} ({}) cannot be decoded: {}", number, file_of(number).filename().string(),
                error.what());
  }
}

PlainFrames PlainFrames::parts_of(const fs::path& file, std::uintmax_t total,
                                  const RawFormat& format) {
  const std::size_t bytes = frame_bytes(format);
  const std::string frame = fmt::format("{}x{} {} frame, which has {}", format.size.width,
                                        format.size.height, format.pixel_format, bytes);
  if (total < bytes) {
    throw Error("its {} bytes are less than one {}", total, frame);
  }
  PlainFrames frames(std::vector{file});
  frames.count_ = static_cast<std::int64_t>(total / bytes);
  frames.part_bytes_ = bytes;
  if (total % bytes != 0) {
    frames.warnings_.push_back(fmt::format(
        "{} bytes are left after frame {}, the last whole {}; is it cut short, or are size and "
        "format wrong?",
        total % bytes, frames.count_ - 1, frame));
  }
  return frames;
}

void PlainFrames::read(std::int64_t number, AVPacket& packet,
                       FileFingerprints& fingerprints) const {
  const fs::path& path = file_of(number);
  std::error_code error;
  const auto whole_size = [&]() -> std::uintmax_t {
    return fingerprints.http(path) ? CheckedFile(path, fingerprints).bytes()->size()
                                   : file_size(path, error);
  };
  const std::uintmax_t bytes = part_bytes_ ? *part_bytes_ : whole_size();
  if (error || bytes > std::numeric_limits<int>::max()) {
    throw Error("{}: {}", path.filename().string(), error ? error.message() : "too large");
  }
  // An empty packet would end the stream, whereas a one-byte packet merely fails to decode.
  ffmpeg::check(av_new_packet(&packet, std::max(static_cast<int>(bytes), 1)), "cannot be read");
  *packet.data = 0;
  packet.flags = AV_PKT_FLAG_KEY;

  if (bytes == 0) {
    return;
  }
  const auto read_all = [&] {
    CheckedFile file(path, fingerprints);
    const auto offset = static_cast<std::int64_t>(part_bytes_ ? number * bytes : 0);
    const std::int64_t count = file.bytes()->read(offset, {packet.data, bytes});
    file.check();
    return count == packet.size;
  };
  if (!(files_.size() > 1 ? with_path_in_errors(path.filename(), read_all) : read_all())) {
    throw Error("frame {} cannot be read from {}", number, path.filename().string());
  }
}

}  // namespace blitlens
