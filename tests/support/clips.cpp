#include "tests/support/clips.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <numbers>

#include "core/base/error.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

namespace fs = std::filesystem;

fs::path make_clip(const std::string& name, const std::string& arguments) {
  static std::map<std::string, std::string> arguments_by_name;
  fs::path path = scratch_folder() / name;
  if (std::string& earlier = arguments_by_name.try_emplace(name, arguments).first->second;
      earlier != arguments) {
    earlier = arguments;
    fs::remove(path);  // another test's clip of the same name
  }
  if (!fs::exists(path)) {
    const Outcome outcome = run(fmt::format("ffmpeg -v error {} {}", arguments, quoted(path)));
    if (outcome.status != 0) {
      throw Error("ffmpeg did not make {}: {}", name, outcome.err);
    }
  }
  return path;
}

std::string test_source(int width, int height, int frames) {
  // testsrc2 itself rounds sizes down to even.
  return fmt::format("-f lavfi -i testsrc2=s=320x240:r=25,trim=end_frame={},scale={}:{},setsar=1 ",
                     frames, width, height);
}

// The track header is edited here, because no ffmpeg option does it in both old and new versions.
fs::path rotated_clip(const std::string& name, const fs::path& clip, int degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const auto fixed_point = [](double value) {
    return big_endian(static_cast<std::uint32_t>(std::lround(value * 65536)));
  };
  const std::string matrix = fixed_point(std::cos(angle)) + fixed_point(-std::sin(angle)) +
                             big_endian(0) + fixed_point(std::sin(angle)) +
                             fixed_point(std::cos(angle));
  constexpr std::size_t matrix_offset = 44;
  std::string bytes = read_file(clip);
  bytes.replace(bytes.find("tkhd", bytes.rfind("moov")) + matrix_offset, matrix.size(), matrix);
  return write_file(name, bytes);
}

fs::path open_gop_clip() {
  return make_clip(
      "open-gop.mp4",
      test_source(320, 240, 100) + "-c:v libx264 -bf 3 -g 30 -x264-params open-gop=1:scenecut=0");
}

fs::path counting_clip() {
  return make_clip("counting.mp4",
                   "-f lavfi -i color=s=320x240:r=25:d=4,geq=lum=30+2*N:cb=128:cr=128 "
                   "-c:v libx264 -qp 1 -bf 2 -g 20 -pix_fmt yuv420p");
}

int frame_number_from_level(int level) {
  const double luma = 16 + (level * 219.0 / 255);
  return static_cast<int>(std::lround((luma - 30) / 2));
}

fs::path damaged_clip(int offset) {
  const fs::path sound = make_clip(
      "keyframes.mp4", "-i " + quoted(counting_clip()) + " -c:v libx264 -qp 1 -bf 0 -g 1");
  fs::path path = scratch_folder() / fmt::format("damaged-{}.mp4", offset);
  fs::copy_file(sound, path, fs::copy_options::overwrite_existing);
  const SeekPoint frame_10 = index_of(path)->seek_point_for(10).value_or(SeekPoint{});
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(frame_10.packet.place.position + offset).write("\xff", 1);
  return path;
}

fs::path pq_clip() {
  return make_clip("pq.mp4",
                   test_source(176, 144, 30) +
                       "-vf format=yuv420p10le,setparams=colorspace=bt2020nc:color_trc=smpte2084:"
                       "color_primaries=bt2020 -c:v libx265 -x265-params keyint=8:max-cll=600,200");
}

fs::path interlaced_clip(const std::string& pixel_format, const std::string& order) {
  return make_clip(
      fmt::format("{} {}.mkv", pixel_format, order),
      fmt::format("-f lavfi -i testsrc2=s=96x64:r=10,format={0} -vf interlace={1}:lowpass=0 "
                  "-r 5 -frames:v {2} -pix_fmt {0} -c:v ffv1",
                  pixel_format, order, interlaced_frames));
}

fs::path odd_sized_clip() {
  return make_clip("odd-sized.webm", test_source(321, 241, 5) + "-c:v libvpx-vp9");
}

fs::path resizing_clip() {
  const fs::path large = make_clip("a.h264", test_source(320, 240, 20) + "-g 8");
  const fs::path small = make_clip("b.h264", test_source(176, 144, 20) + "-g 8");
  run(fmt::format("test -e sizes.h264 || cat {} {} > sizes.h264", quoted(large), quoted(small)));
  return scratch_folder() / "sizes.h264";
}

std::vector<fs::path> external_media() {
  std::vector<fs::path> files;
  if (const char* folder = std::getenv("BLITLENS_TEST_MEDIA")) {
    std::ranges::copy(fs::directory_iterator(fs::absolute(folder)), std::back_inserter(files));
    std::ranges::sort(files);
  }
  return files;
}

int frames_by_ffmpeg(const fs::path& path) {
  const Outcome outcome =
      run(fmt::format("ffmpeg -v quiet -i {} -an -sn -dn -fps_mode passthrough -s 16x16 -f "
                      "framecrc - | grep -c ^0,",
                      quoted(path)));
  return std::stoi(outcome.out);
}

}  // namespace blitlens::test
