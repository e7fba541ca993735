#include "core/media/encode/source_metadata.hpp"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/media/decode/tags.hpp"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/timecode.h>
}

namespace blitlens {
namespace {

using Tags = std::map<std::string, std::string>;

struct Projection {
  AVPacketSideDataType type;
  std::string_view name;
};
constexpr std::array projections{Projection{AV_PKT_DATA_SPHERICAL, "360° projection"},
                                 Projection{AV_PKT_DATA_STEREO3D, "stereo 3D layout"}};

/// Whether a tag describes how the input was encoded, and so would be wrong for the output.
bool describes_encoding(const char* key) {
  constexpr std::array names{"major_brand", "minor_version", "compatible_brands", "encoder",
                             "software",    "vendor_id",     "variant_bitrate",   "timecode",
                             "rotate",      "alpha_mode",    "stereo_mode",       "duration"};
  constexpr std::array prefixes{"duration-",  "encoder-",     "bps",
                                "number_of_", "_statistics_", "itunsmpb"};
  return std::ranges::any_of(names,
                             [&](const char* name) { return av_strcasecmp(key, name) == 0; }) ||
         std::ranges::any_of(
             prefixes, [&](const char* prefix) { return av_stristart(key, prefix, nullptr) != 0; });
}

Tags tags_in(const AVDictionary* dictionary) {
  Tags tags;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    // MP4's demuxer repeats some tags, with their language appended to the name.
    const std::string key = entry->key;
    const bool is_repeat =
        key.size() > 4 && key[key.size() - 4] == '-' &&
        ffmpeg::tag_of(dictionary, key.substr(0, key.size() - 4)) == entry->value;
    if (!describes_encoding(entry->key) && !is_repeat && *entry->value != '\0') {
      tags[key] = entry->value;
    }
  }
  return tags;
}

void set_tags(AVDictionary*& dictionary, const Tags& tags) {
  for (const auto& [key, value] : tags) {
    ffmpeg::check(av_dict_set(&dictionary, key.c_str(), value.c_str(), 0), "cannot copy a tag");
  }
}

/// The tags of the video's program, such as a broadcast's channel name, without the placeholders
/// that FFmpeg's muxer writes.
Tags service_tags(const Container& file, const AVStream& video) {
  const AVProgram* program = av_find_program_from_stream(&file.context(), nullptr, video.index);
  Tags tags = program != nullptr ? tags_in(program->metadata) : Tags();
  std::erase_if(tags, [](const auto& tag) {
    return tag.second == "FFmpeg" || tag.second.starts_with("Service0");
  });
  return tags;
}

std::string timecode_in(const Container& file) {
  std::string timecode = ffmpeg::tag_of(file.context().metadata, "timecode");
  for (const AVStream* stream : file.streams()) {
    timecode = timecode.empty() ? ffmpeg::tag_of(stream->metadata, "timecode") : timecode;
  }
  return timecode;
}

/// Whether the standard boxes of MP4 or QuickTime, which most players read, can store this tag.
bool has_standard_box(const std::string& key, bool is_quicktime) {
  constexpr auto in_both =
      "creation_time,title,artist,album,date,comment,genre,copyright,keywords,location";
  constexpr auto in_quicktime = "author,make,model";
  constexpr auto in_mp4 =
      "album_artist,composer,grouping,lyrics,description,synopsis,show,episode_id,network,"
      "episode_sort,season_number,media_type,hd_video,gapless_playback,compilation,track,disc";
  return av_match_name(key.c_str(), in_both) != 0 ||
         av_match_name(key.c_str(), is_quicktime ? in_quicktime : in_mp4) != 0;
}

bool has_cover_art(const AVFormatContext& output) {
  return std::ranges::any_of(
      std::span(output.streams, output.nb_streams),
      [](const AVStream* each) { return (each->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0; });
}

}  // namespace

SourceMetadata::SourceMetadata(const Container& input, const AVStream& video, Ratio rate)
    : input_(&input),
      video_(&video),
      rate_(rate),
      tags_(tags_in(input.context().metadata)),
      timecode_(ffmpeg::tag_of(video.metadata, "timecode")) {
  tags_.merge(service_tags(input, video));
  timecode_ = timecode_.empty() ? timecode_in(input) : timecode_;
}

void SourceMetadata::add_to(AVFormatContext& output, AVStream& video, const ExportRange& range) {
  set_tags(output.metadata, tags_);
  copy_stream_tags(*video_, video);
  add_chapters(output, range);
  for (const Projection& projection : projections) {
    ffmpeg::add_side_data(video, projection.type, ffmpeg::side_data_of(*video_, projection.type));
  }

  const std::string_view muxer = output.oformat->name;
  const bool is_mp4 = muxer == "mp4" || muxer == "mov";
  if (const std::string timecode = timecode_at(range, video.avg_frame_rate); !timecode.empty()) {
    set_tags(is_mp4 ? video.metadata : output.metadata, {{"timecode", timecode}});
  }
  const auto is_usual = [&](const auto& tag) {
    return has_standard_box(tag.first, muxer == "mov");
  };
  // The boxes for arbitrary tags replace the standard boxes and the cover art, so they are used
  // only if a tag needs them and there is no cover.
  if (is_mp4 && !std::ranges::all_of(tags_, is_usual) && !has_cover_art(output)) {
    av_opt_set(output.priv_data, "movflags", "+use_metadata_tags", 0);
  }
}

void SourceMetadata::after_header(AVFormatContext& output) {
  // Every muxer has read the creation time by now. MP4's would write it again as an arbitrary tag.
  av_dict_set(&output.metadata, "creation_time", nullptr, 0);
}

void SourceMetadata::add_chapters(AVFormatContext& output, const ExportRange& range) {
  constexpr AVRational millisecond{1, 1000};
  const AVFormatContext& input = input_->context();
  for (const AVChapter* source : std::span(input.chapters, input.nb_chapters)) {
    const Duration begins = time_of(source->start, source->time_base).value_or(Duration{});
    const Duration ends = time_of(source->end, source->time_base).value_or(begins);
    const Duration start = std::max(range.output_time(begins), Duration{});
    const Duration end = std::min(range.output_time(ends), range.end());
    if (end < start || (end == start && ends != begins)) {
      continue;
    }
    auto* chapter = static_cast<AVChapter*>(ffmpeg::allocated(av_mallocz(sizeof(AVChapter))));
    int count = static_cast<int>(output.nb_chapters);
    ffmpeg::check(av_dynarray_add_nofree(static_cast<void*>(&output.chapters), &count, chapter),
                  "cannot copy a chapter");
    output.nb_chapters = count;
    *chapter = {count, millisecond, to_ticks(start, millisecond), to_ticks(end, millisecond)};
    set_tags(chapter->metadata, tags_in(source->metadata));
    has_chapters_ = true;
  }
}

/// The timecode of the output's first frame.
std::string SourceMetadata::timecode_at(const ExportRange& range, AVRational output_rate) const {
  const AVRational input_rate{rate_.numerator, rate_.denominator};
  AVTimecode code{};
  if ((range.first_frame == 0 && av_cmp_q(input_rate, output_rate) == 0) || timecode_.empty() ||
      av_timecode_init_from_string(&code, input_rate, timecode_.c_str(), nullptr) < 0) {
    return timecode_;
  }
  std::array<char, AV_TIMECODE_STR_SIZE> text{};
  code.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
  std::string timecode =
      av_timecode_make_string(&code, text.data(), static_cast<int>(range.first_frame));
  // Keep the second, and recount its frames at the output's rate.
  if (av_cmp_q(input_rate, output_rate) != 0) {
    const std::size_t frames_at = timecode.find_last_of(":;") + 1;
    const double frames = std::stod(timecode.substr(frames_at)) * av_q2d(output_rate) / code.fps;
    timecode = fmt::format("{}:{:02}", timecode.substr(0, frames_at - 1), static_cast<int>(frames));
  }
  return timecode;
}

std::vector<std::string> SourceMetadata::losses_in(const std::filesystem::path& file,
                                                   const FileType& type) const {
  const auto is_projected = [&](const Projection& projection) {
    return !ffmpeg::side_data_of(*video_, projection.type).empty();
  };
  if (tags_.empty() && !has_chapters_ && timecode_.empty() &&
      std::ranges::none_of(projections, is_projected)) {
    return {};
  }
  std::optional<Container> written;
  Tags kept;
  if (type.holds_audio()) {
    written.emplace(file, std::nullopt);
    kept = tags_in(written->context().metadata);
    kept.merge(service_tags(*written, *written->streams().front()));
  }

  std::vector<std::string> missing;
  for (const auto& tag : tags_) {
    // Muxers may change the case of a tag's name, or rename the tag.
    if (std::ranges::none_of(kept, [&](const auto& other) {
          return av_strcasecmp(tag.first.c_str(), other.first.c_str()) == 0 ||
                 tag.second == other.second;
        })) {
      missing.push_back(tag.first);
    }
  }
  std::vector<std::string> notices;
  const auto leave_out = [&](const std::string& what, bool is_plural) {
    notices.push_back(fmt::format("{} {} left out, since .{} has no place for {}", what,
                                  is_plural ? "are" : "is", type.extension,
                                  is_plural ? "them" : "it"));
  };
  if (!missing.empty()) {
    leave_out(fmt::format("the tag{} {}", missing.size() > 1 ? "s" : "", fmt::join(missing, ", ")),
              missing.size() > 1);
  }
  if (has_chapters_ && (!written || written->context().nb_chapters == 0)) {
    leave_out("the chapters", true);
  }
  if (!timecode_.empty() && (!written || timecode_in(*written).empty())) {
    leave_out("the timecode", false);
  }
  for (const Projection& projection : projections) {
    if (is_projected(projection) &&
        (!written || ffmpeg::side_data_of(*written->streams().front(), projection.type).empty())) {
      leave_out(fmt::format("the {}", projection.name), false);
    }
  }
  return notices;
}

void copy_stream_tags(const AVStream& source, AVStream& target) {
  Tags tags = tags_in(source.metadata);
  // MP4 gives every track a handler name. A default name is worth keeping only on data tracks,
  // which programs find by it.
  if (source.codecpar->codec_type != AVMEDIA_TYPE_DATA) {
    std::erase_if(tags, [](const auto& tag) {
      return av_strcasecmp(tag.first.c_str(), "handler_name") == 0 &&
             tag.second.ends_with("Handler");
    });
  }
  set_tags(target.metadata, tags);
}

}  // namespace blitlens
