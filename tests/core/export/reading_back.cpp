#include "tests/core/export/reading_back.hpp"

#include <algorithm>
#include <future>
#include <numeric>
#include <sstream>

#include "tests/support/clips.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

namespace fs = std::filesystem;

fs::path small_clip() {
  return make_clip("export-small.mp4",
                   test_source(64, 48, 12) +
                       "-c:v libx264 -bf 2 -vf "
                       "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709");
}

fs::path fresh(const std::string& name) {
  fs::path path = scratch_folder() / "exported" / name;
  create_directories(path.parent_path());
  remove_all(path);
  return path;
}

std::vector<std::string> names_in_folder(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Exported export_to(const std::string& name, ExportSetup setup) {
  Exported exported{setup.output = fresh(name)};
  if (setup.backend == nullptr) {
    setup.backend = &cpu_backend;
    setup.decoder = DecoderChoice::software;
  }
  const ExportHooks hooks{
      .on_notice = [&](const std::string& notice) { exported.notices += notice + '\n'; }};
  exported.report =
      std::async(std::launch::async, run_export, setup, hooks).get().value_or(ExportReport{});
  return exported;
}

std::vector<Frame> frames_of(const Input& input) {
  FrameReader reader(input, {});
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = reader.read(std::ssize(frames))) {
    frames.push_back(std::move(*frame));
  }
  return frames;
}

Image as_seen(const Frame& frame) {
  return upright(reference::convert(frame), frame.presentation.orientation);
}

double mean_difference(const Image& a, const Image& b) {
  largest_difference(a, b);  // which checks the sizes
  const double sum =
      std::transform_reduce(a.bytes().begin(), a.bytes().end(), b.bytes().begin(), 0.0, std::plus(),
                            [](int one, int other) { return std::abs(one - other); });
  return sum / 3 / static_cast<double>(a.size().area());
}

std::string bytes_by_ffmpeg(const fs::path& file, const std::string& options) {
  return run(fmt::format("ffmpeg -v error -i {} {} -f rawvideo -", quoted(file), options)).out;
}

std::vector<std::string> probe(const fs::path& file, const std::string& entries,
                               const std::string& stream) {
  std::istringstream text(
      run(fmt::format("ffprobe -v error -select_streams {} -show_entries {} -of csv=p=0 {}", stream,
                      entries, quoted(file)))
          .out);
  std::vector<std::string> lines;
  for (std::string line; text >> line;) {
    lines.push_back(line.substr(0, line.find_last_not_of(',') + 1));
  }
  return lines;
}

std::vector<double> packet_times(const fs::path& file, const std::string& stream) {
  std::vector<double> times;
  for (const std::string& line : probe(file, "packet=pts_time", stream)) {
    std::istringstream(line) >> times.emplace_back();
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace blitlens::test
