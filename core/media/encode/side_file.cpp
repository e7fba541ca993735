#include "core/media/encode/side_file.hpp"

#include "core/base/pending_files.hpp"
#include "core/base/scoped_c_locale.hpp"

namespace blitlens {
namespace {

constexpr auto cannot_write_side_file = "a track's own file cannot be written";

/// An unused name for a track's side file, such as door.audio1.mka for door.mp4.
std::filesystem::path free_name_beside(const std::filesystem::path& recording,
                                       const ScannedTrack& track, const FileType& type) {
  const bool is_sound = track.coded->codec_type == AVMEDIA_TYPE_AUDIO;
  const bool is_subtitles = track.coded->codec_type == AVMEDIA_TYPE_SUBTITLE;
  const std::string_view kind = is_subtitles ? "subtitles" : "data";
  const std::string_view extension = is_sound && type.extension == "mkv" ? "mka" : type.extension;
  for (int number = 1;; ++number) {
    std::filesystem::path name = recording;
    name.replace_extension(fmt::format("{}{}.{}", is_sound ? "audio" : kind, number, extension));
    if (std::error_code absent; !exists(symlink_status(name, absent))) {
      return name;
    }
  }
}

}  // namespace

SideFile::SideFile(const std::filesystem::path& recording, const ScannedTrack& track,
                   const FileType& type, TrackWriter& writer, const ExportRange& range)
    : path_(free_name_beside(recording, track, type)), output_(make_output(type)) {
  AVStream& stream = writer.add_to(*output_, range);
  if (const AVDictionaryEntry* language =
          av_dict_get(track.stream->metadata, "language", nullptr, 0)) {
    av_dict_set(&stream.metadata, language->key, language->value, 0);
  }
  PendingFiles files(path_, {});
  const std::filesystem::path temporary = files.add(path_);
  ffmpeg::check(avio_open(&output_->pb, ("file:" + temporary.string()).c_str(), AVIO_FLAG_WRITE),
                cannot_write_side_file);
  growing_ = std::make_unique<GrowingOutput>(*output_, temporary);
  ffmpeg::check(avformat_write_header(output_.get(), nullptr), cannot_write_side_file);
  files.publish();
}

void SideFile::finish() {
  const ScopedCLocale plain_numbers;  // for Matroska's durations
  ffmpeg::check(av_write_trailer(output_.get()), cannot_write_side_file);
  ffmpeg::check(avio_closep(&output_->pb), cannot_write_side_file);
  growing_->after_trailer();
}

}  // namespace blitlens
