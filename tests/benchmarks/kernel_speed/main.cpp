// blitlens-kernel-speed [--deep] [CLIP [DEEP_CLIP]]
// blitlens-kernel-speed --gaussian cpu|cuda
//
// Compares every kernel with NPP and OpenCV, and measures how its time grows with the picture size.
// The last lines are rows for the table of targets. Given a 4K clip, it adds a row for a whole
// frame, and given a 10-bit one too, a row that compares the two. --deep times only the formats of
// more than 8 bits. --gaussian prints only the ms of a 31×31 Gaussian, and of OpenCV's or NPP's.

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <sstream>
#include <string>

#include "core/media/io/library.hpp"
#include "core/race/race.hpp"
#include "tests/benchmarks/figure.hpp"
#include "tests/benchmarks/kernel_speed/bench.hpp"
#include "tests/benchmarks/target_row.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::benchmark {
namespace {

constexpr Size uhd{3840, 2160};

struct Case {
  std::string_view label;
  std::string_view specs;  ///< filter specs, separated by spaces
  bool is_from_nv12 = false;
  /// The multiprocessor cycles needed for one pixel's essential arithmetic. In one cycle, a
  /// multiprocessor does 128 multiply-adds, 64 comparisons or 16 exponentials.
  double cycles = 0;
  double lead_over_npp = 0;  ///< the target speed-up over NPP, or 0 for no target

  FilterChain chain() const {
    FilterChain filters;
    std::istringstream words{std::string(specs)};
    for (std::string spec; words >> spec;) {
      filters.push_back(Filter::parse(spec));
    }
    return filters;
  }
};

constexpr double blur_cycles(int size) {
  return 2.0 * size * 4 / 128;
}

constexpr std::string_view five_filters =
    "levels:contrast=1.2,saturation=1.5 invert levels:gamma=1.4 grayscale threshold:type=tozero";
constexpr std::string_view five_saturations =
    "levels:gamma=1.1,saturation=1.1 levels:gamma=1.1,saturation=0.9 "
    "levels:gamma=0.9,saturation=1.2 levels:gamma=0.9,saturation=0.8 "
    "levels:gamma=1.2,saturation=1.3";

constexpr auto cases = std::to_array<Case>({
    {"NV12 conversion", "", true, 0, 1},
    {"NV12 conversion and the five", five_filters, true},
    {"gaussian 3", "gaussian:size=3", false, blur_cycles(3), 1},
    {"gaussian 15", "gaussian:size=15", false, blur_cycles(15)},
    {"gaussian 31", "gaussian:size=31", false, blur_cycles(31), 5},
    {"gaussian 63", "gaussian:size=63", false, blur_cycles(63)},
    {"box 3", "box:size=3", false, 0, 1},
    {"box 5", "box:size=5", false, 0, 1},
    {"box 31", "box:size=31", false, 0, 1},
    {"median 3", "median:size=3", false, 43.0 / 64, 1},
    {"median 5", "median:size=5", false, 247.0 / 64, 1},
    {"bilateral 9", "bilateral:size=9", false, 49.0 / 16},
    {"sharpen", "sharpen"},
    {"sobel", "sobel", false, 0, 1},
    {"dilate 3", "dilate:size=3", false, 0, 1},
    {"dilate 5", "dilate:size=5", false, 0, 1},
    {"dilate 15", "dilate:size=15", false, 0, 1},
    {"erode 3", "erode:size=3"},
    {"levels", "levels:contrast=1.2,saturation=1.5"},
    {"threshold", "threshold"},
    {"grayscale", "grayscale"},
    {"invert", "invert"},
    {"difference", "difference"},
    {"five per-pixel filters", five_filters},
    {"five that all change saturation", five_saturations},
});

struct Times {
  double cuda = 0;
  double opencl = 0;
  std::optional<double> npp;
  std::optional<double> umat;
};

std::string ms_text(std::optional<double> ms) {
  return ms ? fmt::format("{:.{}f}", *ms, *ms < 1 ? 3 : 2) : "";
}

std::string in_ms_text(double ms) {
  return ms_text(ms) + " ms";
}

PictureFormat format_of(Size size, bool is_nv12) {
  return {is_nv12 ? nv12 : PixelFormat{}, size};
}

std::unique_ptr<Rig> npp_if_built([[maybe_unused]] Backends& backends) {
#ifdef BLITLENS_HAS_NPP
  return npp_rig(backends);
#else
  return nullptr;
#endif
}

void compare_gaussians(std::string_view device) {
  if (device != "cpu" && device != "cuda") {
    throw Error("--gaussian takes cpu or cuda");
  }
  Backends backends;
  const bool is_cpu = device == "cpu";
  const std::unique_ptr<Rig> ours = is_cpu ? cpu_rig() : cuda_rig(backends);
  const std::unique_ptr<Rig> peer = is_cpu ? mat_rig() : npp_if_built(backends);
  const Bench bench(format_of(uhd, false), {ours.get(), peer.get()});
  const FilterChain blur{Filter::parse("gaussian:size=31")};
  print_figure("Blitlens", bench.time(ours.get(), blur).value_or(0));
  if (!peer) {
    throw Error("this build has no NPP");
  }
  print_figure(is_cpu ? "cv::GaussianBlur" : "NPP", bench.time(peer.get(), blur).value_or(0));
}

class Survey {
 public:
  void time_kernels() {
    const double copy_ms =
        Bench(format_of(uhd, false), {memcpy_.get()}).time(memcpy_.get(), {}).value_or(0);
    fmt::print("cudaMemcpy of a 3840×2160 frame: {}\n\n", in_ms_text(copy_ms));
    fmt::print("| ms | CUDA | Floor | Set by | Over it | NPP | OpenCL | cv::UMat |\n");
    fmt::print("|---|--:|--:|---|--:|--:|--:|--:|\n");
    for (const bool is_nv12 : {true, false}) {
      const PictureFormat format = format_of(uhd, is_nv12);
      const Bench bench(format, {cuda_.get(), npp_.get(), opencl_.get(), umat_.get()});
      for (const Case& one : cases) {
        if (one.is_from_nv12 == is_nv12) {
          time_case(bench, one, format, copy_ms);
        }
      }
    }
  }

  void time_sizes() {
    constexpr auto sizes = std::to_array<Size>({{1280, 720}, {1920, 1080}, uhd, {7680, 4320}});
    constexpr auto shown = std::to_array<std::string_view>(
        {"NV12 conversion", "gaussian 3", "gaussian 31", "median 5", "bilateral 9", "levels"});
    std::map<std::string_view, std::string> rows;
    for (const Size size : sizes) {
      for (const bool is_nv12 : {true, false}) {
        const Bench bench(format_of(size, is_nv12), {cuda_.get()});
        for (const Case& one : cases) {
          if (one.is_from_nv12 == is_nv12 && std::ranges::count(shown, one.label) > 0) {
            rows[one.label] +=
                fmt::format(" {:.4f} |", bench.time(cuda_.get(), one.chain()).value_or(0));
          }
        }
      }
    }
    fmt::print("\n| CUDA, ms | 720p | 1080p | 4K | 8K |\n|---|--:|--:|--:|--:|\n");
    for (const std::string_view label : shown) {
      fmt::print("| {} |{}\n", label, rows[label]);
    }
  }

  void time_deep_kernels() {
    fmt::print("\n| ms | Format | CUDA | NPP | OpenCL |\n|---|---|--:|--:|--:|\n");
    constexpr PixelFormat p010{Layout::semi_planar, {2, 2}, 10, 6};
    for (const PixelFormat& pixel : {p010, grey16, rgba16, grey32f, rgba32f}) {
      const Bench bench({pixel, uhd, {.range = Range::full}},
                        {cuda_.get(), npp_.get(), opencl_.get()});
      for (const Case& one : cases) {
        const bool smooths = one.label.starts_with("gaussian") || one.label.starts_with("box") ||
                             one.label.starts_with("median");
        if (pixel == p010 ? one.specs.empty() : smooths) {
          const Times times{bench.time(cuda_.get(), one.chain()).value_or(0),
                            bench.time(opencl_.get(), one.chain()).value_or(0),
                            bench.time(npp_.get(), one.chain())};
          const std::string_view label = pixel == p010 ? "conversion" : one.label;
          fmt::print("| {} | {} | {} | {} | {} |\n", label, describe(pixel), ms_text(times.cuda),
                     ms_text(times.npp), ms_text(times.opencl));
          deep_times_[fmt::format("CUDA {}, {}", label, describe(pixel))] = times;
        }
      }
    }
  }

  void print_deep_targets() const {
    for (const auto& [label, times] : deep_times_) {
      if (times.npp) {
        print_target_row(label, in_ms_text(times.cuda), "NPP", in_ms_text(*times.npp),
                         *times.npp / times.cuda, 1);
      }
    }
  }

  void print_targets() const {
    for (const Case& one : cases) {
      if (const Times& times = times_.at(one.label); one.lead_over_npp > 0 && times.npp) {
        print_target_row(fmt::format("CUDA {}", one.label), in_ms_text(times.cuda), "NPP",
                         in_ms_text(*times.npp), *times.npp / times.cuda, one.lead_over_npp);
      }
    }
    const double one = std::ranges::min(
        std::array{"levels", "invert", "grayscale", "threshold"} |
        std::views::transform([&](const char* label) { return times_.at(label).cuda; }));
    for (const char* label : {"five per-pixel filters", "five that all change saturation"}) {
      const double five = times_.at(label).cuda;
      print_target_row(fmt::format("CUDA, {}", label), in_ms_text(five), "the fastest single one",
                       in_ms_text(one), one / five, 1 / 1.3);
    }
    print_opencl("cv::UMat", 1, [](const Times& times) { return times.umat; });
    print_opencl("our CUDA kernel", 0.5, [](const Times& times) { return times.cuda; });
  }

 private:
  void time_case(const Bench& bench, const Case& one, const PictureFormat& format, double copy_ms) {
    const FilterChain chain = one.chain();
    const Times times{bench.time(cuda_.get(), chain).value_or(0),
                      bench.time(opencl_.get(), chain).value_or(0), bench.time(npp_.get(), chain),
                      bench.time(umat_.get(), chain)};
    times_[one.label] = times;

    const auto frame_bytes = static_cast<double>(rgba_bytes(uhd));
    const double frames_moved =
        (static_cast<double>(format.bytes()) / frame_bytes) + (needs_previous(chain) ? 3 : 1);
    const double memory_ms = copy_ms * frames_moved / 2;
    const double arithmetic_ms =
        1e3 * one.cycles * uhd.width * uhd.height / cuda_cycles_per_second(backends_);
    const double floor = std::max(memory_ms, arithmetic_ms);
    fmt::print("| {} | {} | {} | {} | {:.1f}× | {} | {} | {} |\n", one.label, ms_text(times.cuda),
               ms_text(floor), memory_ms >= arithmetic_ms ? "memory" : "arithmetic",
               times.cuda / floor, ms_text(times.npp), ms_text(times.opencl), ms_text(times.umat));
  }

  /// Prints a row for each filter that misses the target, and a row for the filter that meets it
  /// most narrowly.
  void print_opencl(std::string_view peer, double wanted, const auto& time_of) const {
    std::multimap<double, std::string_view> by_lead;
    for (const auto& [label, times] : times_) {
      if (const std::optional<double> theirs = time_of(times)) {
        by_lead.emplace(*theirs / times.opencl, label);
      }
    }
    for (const auto& [lead, label] : by_lead) {
      const double ours = times_.at(label).opencl;
      print_target_row(
          fmt::format(
              fmt::runtime(lead < wanted ? "OpenCL {}" : "OpenCL, every other filter, at worst {}"),
              label),
          in_ms_text(ours), peer, in_ms_text(ours * lead), lead, wanted);
      if (lead >= wanted) {
        break;
      }
    }
  }

  Backends backends_;
  std::unique_ptr<Rig> cuda_ = cuda_rig(backends_);
  std::unique_ptr<Rig> memcpy_ = memcpy_rig(backends_);
  std::unique_ptr<Rig> opencl_ = opencl_rig(backends_);
  std::unique_ptr<Rig> umat_ = umat_rig(backends_);
  std::unique_ptr<Rig> npp_ = npp_if_built(backends_);
  std::map<std::string_view, Times> times_;
  std::map<std::string, Times> deep_times_;
};

/// The median frame time with a 31×31 Gaussian.
double blurred_frame_ms(const ui::GlSession& session, const std::filesystem::path& clip,
                        std::string_view strategy, DecoderChoice decoder) {
  const RaceReport report =
      run_race(session.factory(), {.file = clip,
                                   .strategies = {find_strategy(strategy)},
                                   .filters = {Filter::parse("gaussian:size=31")},
                                   .decoder = decoder,
                                   .frames = 45})
          .value_or(RaceReport{});
  if (!report.failures.empty()) {
    throw Error("{}: {}", strategy, report.failures[0].reason);
  }
  return in_ms(report.ranking.at(0).frame_time.median);
}

void time_whole_frames(std::span<const std::string_view> clips, bool is_deep_only) {
  const ui::GlSession session(ui::GlChoice::automatic);
  if (!is_deep_only) {
    const double ours =
        blurred_frame_ms(session, clips[0], "cuda-texture", DecoderChoice::software);
    const double theirs =
        blurred_frame_ms(session, clips[0], "opencv-umat", DecoderChoice::software);
    print_target_row("`cuda-texture`: a software-decoded frame, blur 31", in_ms_text(ours),
                     "`opencv-umat`", in_ms_text(theirs), theirs / ours, 25);
  }
  if (clips.size() > 1) {
    const double shallow =
        blurred_frame_ms(session, clips[0], "cuda-texture", DecoderChoice::nvdec);
    const double deep = blurred_frame_ms(session, clips[1], "cuda-texture", DecoderChoice::nvdec);
    print_target_row("`cuda-texture`: a P010 frame from NVDEC, blur 31", in_ms_text(deep),
                     "an NV12 frame", in_ms_text(shallow), shallow / deep, 1 / 1.6);
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    ffmpeg::capture_log();
    std::vector<std::string_view> clips(argv + 1, argv + argc);
    if (clips.size() == 2 && clips[0] == "--gaussian") {
      benchmark::compare_gaussians(clips[1]);
      return 0;
    }
    const bool is_deep_only = std::erase(clips, "--deep") > 0;
    {
      benchmark::Survey survey;
      if (!is_deep_only) {
        survey.time_kernels();
        survey.time_sizes();
      }
      survey.time_deep_kernels();
      benchmark::print_target_heading();
      if (!is_deep_only) {
        survey.print_targets();
      }
      survey.print_deep_targets();
    }
    if (!clips.empty()) {
      benchmark::time_whole_frames(clips, is_deep_only);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
