#include "core/media/demux/file_part.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/media/syntax/matroska.hpp"
#include "core/media/syntax/mp4.hpp"

namespace blitlens {

bool FilePart::suits(const FileBytes& file, const AVInputFormat& format) {
  return !file.is_local() || ffmpeg::is_transport_stream(format) || ffmpeg::is_matroska(format) ||
         (ffmpeg::is_mp4(format) && !mp4::find_crops(file).empty());
}

FilePart::FilePart(std::shared_ptr<const FileBytes> file, const AVInputFormat& format,
                   std::int64_t start)
    : FilePart(std::move(file)) {
  start_ = position_ = start;
  if (ffmpeg::is_matroska(format)) {
    end_ = matroska::next_file(*file_, start);
  } else if (ffmpeg::is_mp4(format)) {
    hidden_boxes_ = mp4::find_crops(*file_);
  } else if (ffmpeg::is_transport_stream(format)) {
    tables_.emplace();
  }
}

FilePart::FilePart(std::shared_ptr<const FileBytes> file) : file_(std::move(file)) {
  const auto read_part = [](void* part, std::uint8_t* bytes, int count) noexcept {
    try {
      return static_cast<FilePart*>(part)->read({bytes, static_cast<std::size_t>(count)});
    } catch (const std::exception&) {
      return AVERROR(ENOMEM);
    }
  };
  const auto seek_in_part = [](void* part, std::int64_t offset, int whence) {
    return static_cast<FilePart*>(part)->seek(offset, whence);
  };
  constexpr int buffer_bytes = 1 << 15;
  auto* buffer = static_cast<std::uint8_t*>(ffmpeg::allocated(av_malloc(buffer_bytes)));
  io_.reset(ffmpeg::allocated(
      avio_alloc_context(buffer, buffer_bytes, 0, this, read_part, nullptr, seek_in_part)));
}

int FilePart::read(std::span<std::uint8_t> into) {
  // ProgramTables must see the whole of each TS packet that begins in the requested range.
  buffer_.resize(into.size() + (tables_ ? ProgramTables::packet_bytes - 1 : 0));
  std::int64_t count = file_->read(position_, buffer_);
  if (count < 0) {
    return AVERROR(errno);
  }
  const std::span bytes = std::span(buffer_).first(count);
  if (const auto boundary = tables_ ? tables_->find_next_recording(bytes, position_) : std::nullopt;
      boundary > start_) {
    end_ = std::min(boundary, end_ ? end_ : boundary);
  }
  count = std::min({count, std::ssize(into), end_.value_or(INT64_MAX) - position_});
  if (count <= 0) {
    return AVERROR_EOF;
  }
  for (const std::int64_t type : hidden_boxes_) {
    if (type >= position_ && type - position_ < count) {
      bytes[type - position_] = '_';  // a box of unknown type is skipped
    }
  }
  // Copy only the bytes that were read: FFmpeg relies on the rest of its buffer staying unchanged.
  std::ranges::copy(bytes.first(count), into.begin());
  position_ += count;
  return static_cast<int>(count);
}

std::int64_t FilePart::seek(std::int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) {
    return end_.value_or(file_->size()) - start_;
  }
  // FFmpeg turns every other kind of seek into this one.
  if (whence != SEEK_SET || offset < 0 || offset > INT64_MAX - start_) {
    return AVERROR(EINVAL);
  }
  position_ = start_ + offset;
  return offset;
}

}  // namespace blitlens
