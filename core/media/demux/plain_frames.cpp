#include "core/media/demux/plain_frames.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include "core/base/path_in_errors.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/image_sequence.hpp"

namespace blitlens {

namespace fs = std::filesystem;

std::optional<PlainFrames> PlainFrames::of(const Input& input) {
  if (const ImageSequence* sequence = image_sequence_of(input)) {
    PlainFrames frames(sequence->files);
    frames.warning_ = sequence->warning;
    return frames;
  }
  std::error_code unreadable;
  return input.raw && is_regular_file(input.path, unreadable)
             ? std::optional(parts_of(input.path, *input.raw))
             : std::nullopt;
}

PlainFrames PlainFrames::parts_of(const fs::path& file, const RawFormat& format) {
  const std::size_t bytes = frame_bytes(format);
  const std::uintmax_t total = file_size(file);
  const std::string frame = fmt::format("{}x{} {} frame, which has {}", format.size.width,
                                        format.size.height, format.pixel_format, bytes);
  if (total < bytes) {
    throw Error("its {} bytes are less than one {}", total, frame);
  }
  PlainFrames frames(std::vector{file});
  frames.count_ = static_cast<std::int64_t>(total / bytes);
  frames.part_bytes_ = bytes;
  if (total % bytes != 0) {
    frames.warning_ = fmt::format(
        "{} bytes are left after frame {}, the last whole {}; is it cut short, or are size and "
        "format wrong?",
        total % bytes, frames.count_ - 1, frame);
  }
  return frames;
}

void PlainFrames::read(std::int64_t number, AVPacket& packet,
                       FileFingerprints& fingerprints) const {
  const fs::path& path = file_of(number);
  std::error_code error;
  const std::uintmax_t bytes = part_bytes_ ? *part_bytes_ : file_size(path, error);
  if (error || bytes > std::numeric_limits<int>::max()) {
    throw Error("{}: {}", path.filename().string(), error ? error.message() : "too large");
  }
  // An empty packet would end the stream, whereas a one-byte packet merely fails to decode.
  ffmpeg::check(av_new_packet(&packet, std::max(static_cast<int>(bytes), 1)), "cannot be read");
  *packet.data = 0;
  packet.flags = AV_PKT_FLAG_KEY;

  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(part_bytes_ ? number * bytes : 0));
  file.read(reinterpret_cast<char*>(packet.data), static_cast<std::streamsize>(bytes));
  const auto check = [&] { const CheckedFile checked(path, fingerprints); };
  if (bytes > 0 && files_.size() > 1) {
    with_path_in_errors(path.filename(), check);
  } else if (bytes > 0) {
    check();
  }
  if (!file) {
    throw Error("frame {} cannot be read from {}", number, path.filename().string());
  }
}

}  // namespace blitlens
