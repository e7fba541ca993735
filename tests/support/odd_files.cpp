#include "tests/support/odd_files.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "core/media/index/frame_index.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;

/// Returns the elementary stream with only the first header of each kind kept.
std::string without_repeated_headers(const std::string& stream, const std::string& extension) {
  const std::string start_code("\0\0\1", 3);
  std::set<unsigned> seen;
  std::string kept;
  unsigned previous = 0;
  for (std::size_t at = stream.find(start_code); at != std::string::npos;) {
    const std::size_t next = stream.find(start_code, at + 3);
    const unsigned code = static_cast<std::uint8_t>(stream.at(at + 3));
    bool is_header = code == 0xB3 || (code == 0xB5 && previous == 0xB3);
    if (extension != "m2v") {
      is_header =
          extension == "h264" ? (code & 31U) == 7 || (code & 31U) == 8 : code >= 64 && code <= 68;
    }
    if (!is_header || seen.insert(code).second) {
      kept += stream.substr(at, next - at);
    }
    previous = code;
    at = next;
  }
  return kept;
}

}  // namespace

std::string pictures_for(double seconds, const std::string& rate) {
  return fmt::format("-f lavfi -i testsrc2=s=64x48:r={}:d={} ", rate, seconds);
}

std::string tone_for(double seconds, int sample_rate) {
  return fmt::format("-f lavfi -i sine=d={}:r={} ", seconds, sample_rate);
}

fs::path joined(const std::string& name, const std::vector<fs::path>& parts) {
  std::string bytes;
  for (const fs::path& part : parts) {
    bytes += read_file(part);
  }
  return write_file(name, bytes);
}

fs::path with_blank_packets(const fs::path& file, int first, int count) {
  std::string bytes = read_file(file);
  const SharedIndex index = index_of(file);
  for (int number = first; number < first + count; ++number) {
    const PacketPlace place = index->seek_point_for(number).value_or(SeekPoint{}).packet.place;
    bytes.replace(place.position, place.size, place.size, '\0');
  }
  return write_file(fmt::format("blank-{}-{}-{}", first, count, file.filename().string()), bytes);
}

std::string with_h264_entry_box(const fs::path& file, const std::string& box) {
  std::string bytes = read_file(file);
  std::size_t at = bytes.rfind("moov");
  for (const char* parent : {"moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"}) {
    at = bytes.find(parent, at);
    const auto byte = [&](std::size_t back) { return static_cast<std::uint8_t>(bytes[at - back]); };
    bytes.replace(at - 4, 4,
                  big_endian((byte(2) * 256U) + byte(1) + static_cast<std::uint32_t>(box.size())));
  }
  return bytes.insert(bytes.find("avcC", at) - 4, box);
}

fs::path clip_without_composition_offsets() {
  // Reproduces the timestamps and the edit list that FFmpeg 5.1 writes for a raw stream.
  return make_clip("no-offsets.mp4", pictures_for(4) + tone_for(4) +
                                         "-c:v libx264 -x264-params b-adapt=0:scenecut=0:keyint=40:"
                                         "open-gop=1 -bsf:v setts=pts=DTS:dts=DTS");
}

fs::path clip_with_new_parameter_sets(const std::string& extension) {
  const auto half = [&](const std::string& name, int quality) {
    // `quality` changes a value that only the headers carry: the initial quantiser, or its matrix.
    std::string options = fmt::format("-c:v libx264 -qp {}", quality);
    if (extension == "hevc") {
      options = fmt::format("-x265-params log-level=0:open-gop=0:cbqpoffs={}", quality / 4);
    } else if (extension == "m2v") {
      options = fmt::format("-intra_matrix {}", fmt::join(std::vector(64, quality), ","));
    }
    const fs::path clip =
        make_clip(name + "." + extension, test_source(176, 144, 20) + "-bf 0 -g 5 " + options);
    return without_repeated_headers(read_file(clip), extension);
  };
  return write_file("new-sets." + extension, half("fine", 8) + half("coarse", 34));
}

fs::path clip_with_a_gap_in_the_video() {
  return make_clip("video-gap.ts", pictures_for(30, "5") + tone_for(30) +
                                       "-vf 'select=lt(t\\,5)+gte(t\\,20)' -fps_mode vfr "
                                       "-c:v libx264 -c:a aac");
}

fs::path clip_with_a_held_last_frame() {
  return make_clip("held.gif", pictures_for(0.3, "10") + "-final_delay 500");
}

}  // namespace blitlens::test
