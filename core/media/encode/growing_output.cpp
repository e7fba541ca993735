#include "core/media/encode/growing_output.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>

#include <unistd.h>

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

constexpr auto cannot_save = "cannot be written";

}  // namespace

GrowingOutput::GrowingOutput(AVFormatContext& output, const std::filesystem::path& file)
    : output_(&output), muxer_(output.oformat->name), file_(std::fopen(file.c_str(), "r+be")) {
  ffmpeg::check(file_ ? 0 : AVERROR(errno), cannot_save);
  if (muxer_ == "mp4" || muxer_ == "mov") {
    // The header waits for the first fragment, since some codecs' parameters are in their packets.
    // Without a trailer, the muxer keeps no table that grows with the recording.
    ffmpeg::check(av_opt_set(output.priv_data, "movflags",
                             "+frag_custom+delay_moov+default_base_moof+skip_trailer", 0),
                  cannot_save);
  }
}

void GrowingOutput::after_header() {
  // For fragments, MP4's muxer turns off the conversion of ADTS, which works with a late header.
  output_->flags |= AVFMT_FLAG_AUTO_BSF;
}

void GrowingOutput::add_frame(Duration end) {
  constexpr std::chrono::milliseconds interval(500);
  before_last_frame_ = written_;
  written_ = {written_.frames + 1, std::max(written_.length, end)};
  if (written_.length - last_save_length_ >= interval || Clock::now() - last_save_ >= interval) {
    save();
  }
}

void GrowingOutput::save() {
  if (written_.frames == 0) {
    return;
  }
  ffmpeg::check(av_interleaved_write_frame(output_, nullptr), cannot_save);
  // The first time, MP4's muxer writes only its header.
  for (int flushes = saved_.frames == 0 ? 2 : 1; flushes > 0; --flushes) {
    ffmpeg::check(av_write_frame(output_, nullptr), cannot_save);
  }
  avio_flush(output_->pb);
  ffmpeg::check(output_->pb->error, cannot_save);
  saved_bytes_ = avio_tell(output_->pb);
  saved_ = is_gif() ? before_last_frame_ : written_;  // GIF's muxer holds one frame back
  last_save_length_ = written_.length;
  last_save_ = Clock::now();
  end_gif();
}

void GrowingOutput::after_trailer() {
  // Some file systems report a full disk only now.
  if (fdatasync(fileno(file_.get())) != 0 && errno != EINVAL) {
    ffmpeg::check(AVERROR(errno), cannot_save);
  }
  saved_ = written_;
}

void GrowingOutput::cut_back() {
  if (ftruncate(fileno(file_.get()), saved_bytes_) == 0) {
    end_gif();
  }
}

bool GrowingOutput::is_gif() const {
  return muxer_ == "gif";
}

/// Puts GIF's one-byte trailer where the next frame will overwrite it. Most readers do without.
void GrowingOutput::end_gif() const {
  if (is_gif()) {
    [[maybe_unused]] const ssize_t written = pwrite(fileno(file_.get()), ";", 1, saved_bytes_);
  }
}

}  // namespace blitlens
