// Tests the behaviour that all strategies share. Pixels are read back from the GL texture, and
// every frame is a different picture, so that a stale frame is detected.
#include "tests/support/conformance.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/backends/opencl/services.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {
namespace {

bool opencl_shares_host_memory() {
  const Facts facts = opencl::facts(shared_pipeline().backends());
  return std::ranges::find(facts, "shares_host_memory", &Fact::key)->value == "yes";
}

/// The bytes per frame that `strategy` must transfer between the host and a device or GL, derived
/// from the strategy's definition.
std::uint64_t expected_host_bytes(const Strategy& strategy, const PictureFormat& format,
                                  bool is_from_nvdec) {
  const std::uint64_t source = format.bytes();
  const std::uint64_t result = working_format_for(format).at(format.size).bytes();
  if (strategy.backend == &gl_backend) {
    return is_from_nvdec ? 2 * source : source;
  }
  if (strategy.transfer_kind != TransferKind::through_host) {
    return is_from_nvdec ? 0 : source;
  }
  if (strategy.backend == &cuda_backend) {
    return (is_from_nvdec ? 0 : source) + (2 * result);
  }
  const bool maps = strategy.id == "opencl-mapped" || strategy.id == "opencl-svm";
  const bool works_in_place =
      strategy.backend == &cpu_backend || (maps && opencl_shares_host_memory());
  return (is_from_nvdec ? source : 0) + (works_in_place ? 0 : source + result) + result;
}

/// Whether the strategy returns a fence for the host to wait on between `start` and `finish`.
/// Overlapping frames makes use of that wait.
bool returns_a_fence(const Strategy& strategy) {
  const Frame frame = next_frame({nv12, {16, 16}});
  const gl::Texture texture(frame.format().size);
  Recorder untimed;
  const std::unique_ptr<TransferPath> path =
      strategy.open_path(shared_pipeline().backends(), texture);
  const DeviceFence* fence = path->start(frame, {}, untimed);
  if (fence != nullptr) {
    fence->wait();
  }
  path->finish(untimed);
  gl::Fence::insert().wait();
  return fence != nullptr;
}

class Conformance : public EachStrategyOnNoise {};

TEST_P(Conformance, RunsAChainInOrder) {
  // Sobel after invert differs from invert after Sobel, and a low gain does not amplify rounding.
  use(GetParam(), {"grayscale", "sobel:gain=0.125", "invert", "gaussian:size=5,sigma=1"});
  const Frame frame = next_frame({yuv420p, {131, 75}}, 5);
  const Image edges = reference::sobel(reference::grayscale(reference::convert(frame)), 0.125);
  EXPECT_TRUE(is_within(2, render(frame), reference::gaussian(reference::invert(edges), 5, 1)));
}

TEST_P(Conformance, ShowsTheNewestOfManyFramesInFlight) {
  use(GetParam(), {"gaussian:size=63", "gaussian:size=63", "sobel:gain=8"});
  const PictureFormat format{nv12, {640, 360}};
  const std::array frames{next_frame(format), next_frame(format), next_frame(format),
                          next_frame(format), next_frame(format)};
  std::vector<Image> one_at_a_time;
  std::ranges::transform(frames, std::back_inserter(one_at_a_time), render);
  ASSERT_NE(one_at_a_time[0], one_at_a_time[1]);

  for (std::size_t burst = 2; burst <= frames.size(); ++burst) {
    for (std::size_t i = 0; i < burst; ++i) {
      pipeline().render(frames.at(i));
    }
    EXPECT_TRUE(is_within(0, pipeline().read_back(), one_at_a_time[burst - 1])) << burst;
  }
}

TEST_P(Conformance, RegistersOncePerTextureAndSize) {
  for (const Size size : {Size{96, 54}, Size{200, 113}, Size{64, 48}}) {
    std::size_t opened = 0;
    for (int i = 0; i < 12; ++i) {
      // Changing the filters must not register the texture again.
      use(GetParam(), {i % 2 == 0 ? "invert" : "grayscale"});
      const Frame frame = next_frame({nv12, size});
      opened += pipeline().render(frame) ? 1 : 0;
      const Image plain = reference::convert(frame);
      EXPECT_TRUE(is_within(1, pipeline().read_back(),
                            i % 2 == 0 ? reference::invert(plain) : reference::grayscale(plain)));
    }
    EXPECT_EQ(opened, Swapchain::length);
  }
}

TEST_P(Conformance, SwitchesToAndFromEveryOtherStrategy) {
  const PictureFormat format{nv12, {150, 85}};
  Image shown = render(next_frame(format));
  for (const Strategy& other : strategies()) {
    if (pipeline().prober().refusal_of(other)) {
      continue;  // this suite's run for `other` reports or skips it
    }
    for (const Strategy* strategy : {&other, GetParam()}) {
      use(strategy);
      EXPECT_TRUE(is_within(0, pipeline().read_back(), shown)) << "the switch lost the picture";
      const Frame frame = next_frame(format);
      shown = render(frame);
      EXPECT_TRUE(is_within(1, shown, reference::convert(frame))) << "on " << strategy->id;
    }
  }
}

TEST_P(Conformance, RecordsTimingsThatMatchTheStrategy) {
  use(GetParam(), {"sobel"});
  const PictureFormat format{nv12, {640, 360}};
  render(next_frame(format));
  const FrameTimings kept = timings();

  EXPECT_EQ(kept.host_bytes(), expected_host_bytes(*GetParam(), format, false));
  EXPECT_GT(kept.whole, Duration::zero());
  std::vector<std::string_view> kernels;
  bool copies_into_gl = false;
  for (const auto& [stage, cpu, gpu, cpu_start, gpu_start] : kept.stages) {
    if (stage.name == "read in place") {  // its time is part of the conversion's
      EXPECT_EQ(GetParam()->backend, &gl_backend);
      EXPECT_EQ(cpu, Duration::zero());
      EXPECT_FALSE(gpu);
      continue;
    }
    EXPECT_TRUE(cpu.has_value()) << stage.name;
    const bool is_on_a_device = !is_on_host(stage.from) || !is_on_host(stage.to);
    EXPECT_EQ(gpu.has_value(), is_on_a_device) << stage.name;
    copies_into_gl = copies_into_gl || (stage.kind == StageKind::copy && stage.to == Memory::gl);
    if (stage.kind == StageKind::kernel) {
      kernels.push_back(stage.name);
      EXPECT_GT(is_on_a_device ? gpu : cpu, Duration::zero()) << stage.name;
    }
  }
  EXPECT_EQ(kernels, (std::vector<std::string_view>{"convert", "sobel"}));
  EXPECT_EQ(copies_into_gl, GetParam()->transfer_kind != TransferKind::direct);
}

TEST_P(Conformance, DrawsWhatTheTextureHolds) {
  const Size size{200, 120};
  const gl::Texture screen(size);
  const gl::Framebuffer target(screen);
  gl::Presenter presenter;
  Recorder untimed;
  for (std::size_t i = 0; i < 2 * Swapchain::length; ++i) {
    const Frame frame = next_frame({nv12, size});
    pipeline().render(frame);
    // Draw before any readback. If a driver keeps two copies of the texture, a readback could
    // synchronise them and hide a fault.
    pipeline().swapchain().show([&](const Swapchain::Shown& showing) {
      presenter.draw({showing.texture, showing.original, showing.metadata.presentation, size}, 0,
                     untimed);
    });
    EXPECT_TRUE(is_within(1, upright(screen.read(), {.flip_y = true}), reference::convert(frame)))
        << i;
  }
}

TEST_P(Conformance, PublishesEveryFrameInOrderWithOverlapOrWithout) {
  const bool defers = returns_a_fence(*GetParam());
  const std::set<std::string_view> must_defer{"cuda-pinned",   "cuda-external", "cuda-eglimage",
                                              "opencl-pinned", "opencl-mapped", "opencl-svm",
                                              "opencl-pbo",    "opencl-texture"};
  EXPECT_TRUE(defers || !must_defer.contains(GetParam()->id));
  for (const bool overlap : {true, false}) {
    pipeline().configure({GetParam(), {Filter::parse("invert")}, overlap});
    const FrameNumber lag = overlap && defers ? 1 : 0;
    std::vector<Frame> frames;
    const auto expect_shown = [&](FrameNumber wanted) {
      pipeline().swapchain().show([&](const Swapchain::Shown& showing) {
        EXPECT_EQ(showing.metadata.presentation.number, wanted);
        EXPECT_TRUE(is_within(1, showing.texture.read(),
                              reference::invert(reference::convert(frames.at(wanted)))));
      });
    };
    for (FrameNumber n = 0; n < 10; ++n) {
      frames.push_back(next_frame({nv12, {n < 6 ? 160 : 130, 90}}));
      frames.back().presentation.number = n;
      pipeline().submit(frames.back());
      if (n >= lag) {
        expect_shown(n - lag);
      }
    }
    // The last frame was timed while the previous frame was still in flight. Its timings must hold
    // none of the previous frame's stages.
    const FrameTimings last = timings();
    expect_shown(9);
    EXPECT_EQ(last.frame, 9);
    EXPECT_EQ(last.host_bytes(), expected_host_bytes(*GetParam(), frames.back().format(), false));
  }
}

TEST_P(Conformance, CanBeLeftInMidFrame) {
  use(GetParam(), {"gaussian:size=63"});
  pipeline().submit(next_frame({nv12, {640, 360}}));
  use(find_strategy(GetParam()->id == "cpu-upload" ? "cpu-pbo" : "cpu-upload"));
  EXPECT_TRUE(converts({nv12, {640, 360}}));
  use(GetParam());
  EXPECT_TRUE(converts({nv12, {640, 360}}));
}

TEST_P(Conformance, HasSoftwareDecodeIntoPinnedMemoryWhereItUploadsFromThere) {
  const auto clip = make_clip("small.mp4", test_source(322, 182, 6) + "-c:v libx264");
  // Strategies that share memory with GL allocate it only after a decoder has requested some.
  FrameReader(clip, pipeline().decoder_options(DecoderChoice::software)).read(0);
  pipeline().collect();
  FrameReader reader(clip, pipeline().decoder_options(DecoderChoice::software));
  FrameReader plain(clip, {});
  for (FrameNumber n = 0; const std::optional<Frame> expected = plain.read(n); ++n) {
    const Frame frame = reader.read(n).value_or(Frame{});
    EXPECT_TRUE(is_within(1, render(frame), reference::convert(*expected)));
    ASSERT_EQ(frame.memory() == Memory::pinned, GetParam()->pinned != nullptr);
    if (frame.memory() == Memory::pinned) {
      const std::vector<StageTiming> entries = timings().stages;
      const auto first_copy = std::ranges::find(
          entries, StageKind::copy, [](const StageTiming& entry) { return entry.stage.kind; });
      EXPECT_EQ(first_copy->stage.name,
                GetParam()->backend == &gl_backend ? "read in place" : "upload");
      EXPECT_EQ(first_copy->stage.from, Memory::pinned);
      EXPECT_EQ(first_copy->stage.bytes, frame.format().bytes());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Conformance, testing::ValuesIn(all_strategies()), strategy_name);

/// NVDEC decodes H.264 and HEVC to the same bits as software, so software gives the reference.
class NvdecConformance : public EachStrategy {
 protected:
  void SetUp() override {
    nvdec_ = nvdec_or_skip(pipeline().backends());
    if (nvdec_.nvdec) {
      EachStrategy::SetUp();
    }
  }

  void expect_like_software(const std::filesystem::path& clip) {
    FrameReader hardware(clip, nvdec_);
    FrameReader software(clip, {});
    for (FrameNumber n = 0; const std::optional<Frame> expected = software.read(n); ++n) {
      const Frame frame = hardware.read(n).value_or(Frame{});
      ASSERT_EQ(frame.memory(), Memory::cuda);
      EXPECT_TRUE(is_within(1, render(frame), reference::convert(*expected))) << clip << n;
      EXPECT_EQ(timings().host_bytes(), expected_host_bytes(*GetParam(), frame.format(), true));
    }
  }

  const DecoderOptions& nvdec() const { return nvdec_; }

 private:
  DecoderOptions nvdec_;
};

TEST_P(NvdecConformance, H264WithSurfacesTallerThanThePicture) {
  expect_like_software(make_clip("1080p.mp4", test_source(1920, 1080, 2) + "-c:v libx264"));
}

TEST_P(NvdecConformance, H264CroppedAtTheTopAndLeft) {
  expect_like_software(make_clip(
      "cropped.h264", test_source(320, 240, 3) + "-c:v libx264 -x264-params crop-rect=6,4,2,8"));
}

TEST_P(NvdecConformance, WhileTheGpuIsBusy) {
  const auto clip = make_clip("busy.mp4", test_source(640, 360, 12));
  // These blurs barely change the picture, but keep the GPU busy while the next frames are decoded.
  pipeline().configure({GetParam(), FilterChain(16, Filter::parse("gaussian:size=63,sigma=0.1"))});
  FrameReader hardware(clip, nvdec());
  FrameReader software(clip, {});
  for (FrameNumber n = 0; n < 12; ++n) {
    pipeline().submit(hardware.read(n).value_or(Frame{}));
    if (n % 4 == 3) {
      EXPECT_TRUE(is_within(1, pipeline().read_back(),
                            reference::convert(software.read(n).value_or(Frame{}))));
    }
  }
}

TEST_P(NvdecConformance, PqWithItsPeak) {
  expect_like_software(pq_clip());
}

TEST_P(NvdecConformance, DeepAndFullChromaHevc) {
  for (const std::string format : {"yuv420p10le", "yuv420p12le", "yuv444p", "yuv444p10le"}) {
    expect_like_software(make_clip(format + ".mp4", test_source(322, 242, 3) +
                                                        "-c:v libx265 -vf format=" + format +
                                                        ",setparams=range=pc:colorspace=bt2020nc"));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, NvdecConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
