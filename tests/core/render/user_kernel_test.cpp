// Tests users' kernels on each strategy that can run them, in that strategy's kernel language.

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "embedded/edge_cl.hpp"
#include "embedded/edge_cu.hpp"
#include "embedded/mosaic_cl.hpp"
#include "embedded/mosaic_cu.hpp"
#include "embedded/ripple_cl.hpp"
#include "embedded/ripple_cu.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

#ifdef BLITLENS_HAS_CUDA
#include "core/backends/cuda/user_kernels/nvrtc.hpp"
#endif

namespace blitlens::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;
using State = KernelReport::State;

Filter kernel_from(const std::string& name, std::string_view text, std::string_view values = "") {
  return Filter::parse(
      fmt::format("kernel:file={}{}", write_file(name, std::string(text)).string(), values));
}

/// The source of a kernel that sets the red channel to the expression `red`. The expression is on
/// line 8, and may use `frame`, `level` and `in`.
std::string red_kernel(bool is_cuda, std::string_view red,
                       std::string_view last_argument = "float level") {
  return fmt::format(
      "// param level 7 0 255\n"
      "{0} void filter({1} const unsigned char* src, int src_pitch, {1} unsigned char* dst,\n"
      "    int dst_pitch, int width, int height, int frame, {2}) {{\n"
      "  const int x = {3}, y = {4};\n"
      "  if (x >= width || y >= height) return;\n"
      "  for (int c = 0; c < 4; ++c) {{\n"
      "    const int in = src[y * src_pitch + 4 * x + c];\n"
      "    dst[y * dst_pitch + 4 * x + c] = c > 0 ? in : {5};\n"
      "  }}\n"
      "}}",
      is_cuda ? "extern \"C\" __global__" : "kernel", is_cuda ? "" : "global", last_argument,
      is_cuda ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)",
      is_cuda ? "blockIdx.y * blockDim.y + threadIdx.y" : "get_global_id(1)", red);
}

Image with_pixels(Size size, const auto& level_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < 4; ++c) {
        image.at(x, y)[c] = static_cast<std::uint8_t>(std::lround(level_at(x, y, c)));
      }
    }
  }
  return image;
}

Image with_red(const Image& image, int red) {
  return with_pixels(image.size(),
                     [&](int x, int y, int c) { return c > 0 ? image.at(x, y)[c] : red; });
}

class UserKernelConformance : public EachStrategyOnNoise {
 protected:
  static bool is_cuda() { return GetParam()->backend == &cuda_backend; }
  static std::string named(const std::string& stem) { return stem + (is_cuda() ? ".cu" : ".cl"); }
  static void use_chain(FilterChain chain) { pipeline().configure({GetParam(), std::move(chain)}); }
};

TEST_P(UserKernelConformance, GetsItsArgumentsAnywhereInAChain) {
  const Filter kernel =
      kernel_from(named("red"), red_kernel(is_cuda(), "level + frame"), ",level=100");
  const Filter invert = Filter::parse("invert");
  for (const Size size : awkward_sizes) {
    Frame frame = next_frame({rgba, size}, 12);
    frame.presentation.number = 23;
    const Image input = reference::convert(frame);
    use_chain({invert, kernel});
    EXPECT_TRUE(is_within(0, render(frame), with_red(reference::invert(input), 123)));
    use_chain({kernel, invert});
    EXPECT_TRUE(is_within(0, render(frame), reference::invert(with_red(input, 123))));
    EXPECT_THAT(pipeline().kernel_warnings(), testing::IsEmpty());
  }
}

TEST_P(UserKernelConformance, InARegionKeepsTheFormatAndEveryBitOutside) {
  const Filter kernel = kernel_from(named("red"), red_kernel(is_cuda(), "level + frame"),
                                    ",level=50,region=20x9+33+7");
  for (const bool computes_histogram : {false, true}) {
    pipeline().configure(
        {.strategy = GetParam(),
         .filters = {kernel},
         .inspection = {.analyses = computes_histogram ? AnalysisSet{Analysis::histogram}
                                                       : AnalysisSet()}});
    for (const PixelFormat& pixel : {rgba8, rgba16, rgba32f}) {
      Frame frame = next_frame({pixel, {67, 35}, {.range = Range::full}}, 16);
      frame.presentation.number = 1;
      const ExactImage input = reference::signal(frame);
      const ExactImage as_given(with_red(input.to_image(), 51));
      const ExactImage expected(input.size(), [&](int x, int y) {
        return (Rect{33, 7, {20, 9}}.contains({x, y}) ? as_given : input).at(x, y);
      });
      EXPECT_EQ(first_mismatch(ExactImage(render_values(frame)), expected, 1e-7), "")
          << describe(pixel);
    }
  }
  EXPECT_THAT(pipeline().kernel_warnings(), testing::IsEmpty());
}

TEST_P(UserKernelConformance, GetsFloatsIfItAsksForThem) {
  const char* global = is_cuda() ? "" : "global ";
  std::string text = "// pixels float\n" + red_kernel(is_cuda(), "in * level");
  const auto replace = [&](std::string_view old, const std::string& fresh) {
    text.replace(text.find(old), old.size(), fresh);
  };
  replace(
      "const int in = src[y * src_pitch + 4 * x + c]",
      fmt::format("const float in = (({}const float*)(src + y * src_pitch))[4 * x + c]", global));
  replace("dst[y * dst_pitch + 4 * x + c]",
          fmt::format("(({}float*)(dst + y * dst_pitch))[4 * x + c]", global));
  use_chain({kernel_from(named("floats"), text)});
  for (const PixelFormat& pixel : {rgba8, grey16, rgba32f}) {
    const Frame frame = next_frame({pixel, {67, 35}, {.range = Range::full}}, 16);
    const ExactImage input = reference::signal(frame);
    const ExactImage expected(input.size(), [&](int x, int y) {
      ExactImage::Pixel brighter = input.at(x, y);
      brighter[0] *= 7;
      return brighter;
    });
    EXPECT_EQ(first_mismatch(ExactImage(render_values(frame)), expected, 1e-5), "")
        << describe(pixel);
    EXPECT_EQ(std::ranges::count(kernel_names(), "to float"), pixel == rgba32f ? 0 : 1);
  }
}

TEST_P(UserKernelConformance, GetsRgba8FromAnySourceAndShowsTheConversion) {
  use_chain({kernel_from(named("red"), red_kernel(is_cuda(), "level"))});
  for (const PictureFormat& format : {PictureFormat{grey16, {67, 35}, {.range = Range::full}},
                                      {rgba32f, {67, 35}},
                                      {p010, {66, 34}, {.transfer = Transfer::hlg}}}) {
    const Frame frame = next_frame(format, 16);
    EXPECT_TRUE(is_within(1, render(frame), with_red(reference::convert(frame), 7)))
        << describe(format);
    EXPECT_THAT(kernel_names(), testing::Contains("to 8-bit"));
  }
}

TEST_P(UserKernelConformance, GetsEachParamByItsName) {
  const std::string text = red_kernel(is_cuda(), "level - less", "float less, float level");
  use_chain({kernel_from(named("swapped"), text + "\n// param less 2 0 9", ",level=100")});
  const Frame frame = next_frame({rgba, {16, 8}});
  EXPECT_TRUE(is_within(0, render(frame), with_red(reference::convert(frame), 98)));
}

TEST_P(UserKernelConformance, ShowsTheCopyThatKeepsItAwayFromGl) {
  use_chain({kernel_from(named("red"), red_kernel(is_cuda(), "level"))});
  render(next_frame({nv12, {64, 48}}));
  EXPECT_EQ(std::ranges::count_if(timings().stages,
                                  [](const StageTiming& entry) {
                                    return entry.stage.kind == StageKind::copy &&
                                           entry.stage.to == Memory::gl;
                                  }),
            GetParam()->id.ends_with("-pbo") ? 2 : 1);
}

TEST_P(UserKernelConformance, SaysWhatIsWrongAndWhere) {
  const auto fails_with = [](const std::string& name, const std::string& text,
                             const auto& matcher) {
    EXPECT_THAT([&] { use_chain({kernel_from(name, text)}); }, ThrowsMessage<Error>(matcher));
  };
  const std::string odd_name = named("my \"édge\" 100%");
  fails_with(odd_name, red_kernel(is_cuda(), "levle"),
             testing::AllOf(StartsWith(odd_name + ":8: "), HasSubstr("levle"),
                            testing::Not(HasSubstr("\n"))));
  for (const std::string& text : {red_kernel(is_cuda(), "level", "int level"),
                                  red_kernel(is_cuda(), "level", "float level, float more"),
                                  std::string("// param level 7 0 255")}) {
    fails_with(named("unfit"), text, HasSubstr("int frame, float level)"));
  }
  std::string unlaunchable = red_kernel(is_cuda(), "level");
  unlaunchable.insert(
      unlaunchable.find("void filter"),
      is_cuda() ? "__launch_bounds__(64) " : "__attribute__((reqd_work_group_size(8, 8, 2))) ");
  fails_with(named("bounded"), unlaunchable,
             testing::AllOf(StartsWith(named("bounded")), HasSubstr("at most")));
  fails_with(is_cuda() ? "other.cl" : "other.cu", red_kernel(!is_cuda(), "level"),
             HasSubstr(fmt::format("kernel, which {} cannot run", GetParam()->id)));
}

TEST_P(UserKernelConformance, TheExamplesDoWhatTheySay) {
  Frame frame = next_frame({rgba, {75, 41}});
  frame.presentation.number = 5;
  const Image in = reference::convert(frame);
  const auto at = [&](int x, int y, int c) -> double {
    return in.at(std::clamp(x, 0, 74), std::clamp(y, 0, 40))[c];
  };
  const auto expect = [&](const Filter& kernel, const auto& level_at) {
    use_chain({kernel});
    EXPECT_TRUE(is_within(1, render(frame), with_pixels(in.size(), level_at))) << kernel.spec();
  };

  expect(kernel_from(named("mosaic"), is_cuda() ? embedded::mosaic_cu : embedded::mosaic_cl),
         [&](int x, int y, int c) { return at(x - (x % 16) + 8, y - (y % 16) + 8, c); });
  expect(kernel_from(named("edge"), is_cuda() ? embedded::edge_cu : embedded::edge_cl, ",gain=2"),
         [&](int x, int y, int c) {
           const auto luma = [&](int i, int j) {
             return ((0.299 * at(i, j, 0)) + (0.587 * at(i, j, 1)) + (0.114 * at(i, j, 2))) / 255;
           };
           const double slope =
               std::hypot(luma(x + 1, y) - luma(x - 1, y), luma(x, y + 1) - luma(x, y - 1));
           return at(x, y, c) * (c == 3 ? 1 : std::max(1 - (2 * slope), 0.0));
         });
  expect(kernel_from(named("ripple"), is_cuda() ? embedded::ripple_cu : embedded::ripple_cl),
         [&](int x, int y, int c) {
           const double from = x + (8 * std::sin(2 * std::numbers::pi * (y - 10) / 96));
           const int left = static_cast<int>(std::floor(from));
           return std::lerp(at(left, y, c), at(left + 1, y, c), from - left);
         });
}

std::vector<const Strategy*> strategies_with_a_compiler() {
  std::vector<const Strategy*> able = all_strategies();
  std::erase_if(able, [](const Strategy* strategy) { return !strategy->backend->language; });
  return able;
}

INSTANTIATE_TEST_SUITE_P(Each, UserKernelConformance,
                         testing::ValuesIn(strategies_with_a_compiler()), strategy_name);

class LiveKernel : public PlaybackTest, public testing::WithParamInterface<const Strategy*> {
 protected:
  void SetUp() override {
    skip_if_refused(GetParam()->id, pipeline.prober().refusal_of(*GetParam()));
  }

  /// Saves the kernel, and blocks until it has compiled or failed and another frame has been drawn.
  KernelReport save(std::string_view red) {
    const bool is_cuda = GetParam()->backend == &cuda_backend;
    settings = {GetParam(),
                {kernel_from(is_cuda ? "live.cu" : "live.cl", red_kernel(is_cuda, red))}};
    playback.configure(settings);
    run_until([this] { return report().state != State::compiling; });
    play_on();
    return report();
  }

  KernelReport report() { return playback.status().kernels.at(0); }

  void play_on() {
    run_until([this, enough = shown.size() + 3] { return shown.size() >= enough; });
  }

  Settings settings;
};

TEST_P(LiveKernel, KeepsTheLastGoodBuildRunning) {
  playback.open({counting_clip()});
  EXPECT_THAT(save("nonsense"),
              testing::FieldsAre(testing::_, State::rejected, false, HasSubstr(":8: ")));
  EXPECT_FALSE(metadata.is_filtered);

  EXPECT_EQ(save("level").state, State::running);
  EXPECT_EQ(level, 7);
  EXPECT_THAT(save("level +"),
              testing::FieldsAre(testing::_, State::rejected, true, HasSubstr(":8: ")));
  EXPECT_EQ(level, 7);

  // The running kernel's parameters still apply.
  settings.filters[0].set(0, 9);
  playback.configure(settings);
  play_on();
  EXPECT_EQ(level, 9);

  EXPECT_EQ(save("level * 2").state, State::running);
  EXPECT_EQ(level, 14);

  settings.strategy = find_strategy("cpu-pbo");
  playback.configure(settings);
  play_on();
  EXPECT_THAT(report(), testing::FieldsAre(testing::_, State::unsuited, false,
                                           HasSubstr("cpu-pbo cannot run")));
  EXPECT_FALSE(metadata.is_filtered);

  settings.strategy = nullptr;
  playback.configure(settings);
  play_on();
  EXPECT_EQ(metadata.strategy->backend, GetParam()->backend);
  EXPECT_EQ(level, 14);
  EXPECT_THAT(notices, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, LiveKernel,
                         testing::Values(find_strategy("opencl-pinned"),
                                         find_strategy("cuda-texture")),
                         strategy_name);

#ifdef BLITLENS_HAS_CUDA
TEST(Nvrtc, CompilesTheExamplesAndNamesFaultsWithNoGpu) {
  const auto compile = [](const std::string& text) {
    return cuda::compile_with_nvrtc(*kernel_from("alone.cu", text).kernel(), 90);
  };
  const std::string preamble =
      "#include <cuda_runtime.h>\n#include <stdint.h>\n#include <cstdint>\n"
      "uint8_t helper() { return 1; } /* // not the end\n// param old 1 0 2\n*/ // nor a start "
      "/*\n";
  std::string unclosed = red_kernel(true, "level");
  unclosed.pop_back();
  EXPECT_THAT([&] { compile(unclosed); }, ThrowsMessage<Error>(HasSubstr("expected a \"}\"")));
  for (const std::string text : {embedded::edge_cu, embedded::mosaic_cu, embedded::ripple_cu}) {
    EXPECT_THAT(compile(preamble + text).code, StartsWith("\177ELF"));
  }
  EXPECT_THAT([&] { compile(red_kernel(true, "one + two")); },
              ThrowsMessage<Error>(testing::MatchesRegex(
                  "alone.cu:8: [^\n]*one[^\n]*\nalone.cu:8: [^\n]*two[^\n]*")));
  for (const std::string& text :
       {red_kernel(true, "level", "int level"), std::string("// param level 7 0 255")}) {
    EXPECT_THAT([&] { compile(text); }, ThrowsMessage<Error>(HasSubstr("int frame, float level)")));
  }
}
#endif

}  // namespace
}  // namespace blitlens::test
