#include "blitlens/renderer.hpp"

#include <cmath>
#include <thread>

#include <GL/gl.h>

#include "blitlens/video.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

FrameTimings last_timings(Renderer& renderer) {
  renderer.finish();
  const std::vector<FrameTimings> timings = renderer.take_timings();
  return timings.empty() ? FrameTimings{} : timings.back();
}

std::vector<Stage> stages_of(const FrameTimings& timings) {
  std::vector<Stage> stages;
  std::ranges::transform(timings.stages, std::back_inserter(stages), &StageTiming::stage);
  return stages;
}

/// A fixture whose tests run on every available strategy.
template <class MemoryFixture>
class Rendering : public MemoryFixture {
 protected:
  void SetUp() override {
    // Testing opencv-umat binds an OpenCL context of its own, so that has to come first.
    works(*find_strategy("opencv-umat"));
    MemoryFixture::SetUp();
    if (std::is_same_v<MemoryFixture, OnOpenCl> && works(*find_strategy("opencl-texture"))) {
      sharing_.emplace(opencl::share_with_gl());
    }
  }

  /// Whether `strategy` is available. The doctor's tests check that each required strategy is.
  static bool works(const Strategy& strategy) {
    return !shared_pipeline().prober().refusal_of(strategy);
  }

  static void for_each_strategy(Renderer& renderer, const auto& check) {
    for (const Strategy& strategy : strategies()) {
      if (works(strategy)) {
        SCOPED_TRACE(strategy.id);
        renderer.set_strategy(strategy.id);
        check(strategy);
        EXPECT_EQ(renderer.strategy(), strategy.id);
      }
    }
  }

 private:
  std::optional<cv::ocl::OpenCLExecutionContextScope> sharing_;
};
using ImagePlaces = testing::Types<OnHost, OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(Rendering, ImagePlaces, );

TYPED_TEST(Rendering, EveryStrategyFiltersARegionOfEveryTypeOfImage) {
  const cv::Rect region(4, 1, 131, 19);
  unsigned seed = 0;
  Renderer renderer;
  renderer.set_filters({"invert"});
  this->for_each_strategy(renderer, [&](const Strategy& /*strategy*/) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_16FC3}) {
      const cv::Mat pixels = noise_mat({140, 21}, type, ++seed);
      const auto image = this->put(pixels);
      const RenderedTexture texture = this->render(renderer, image(region));
      const cv::Mat shown = rgba_of(at_depth_of(CV_8U, fractions_of(pixels(region))));
      EXPECT_TRUE(agrees(pixels_of(texture), shown ^ cv::Scalar(255, 255, 255, 0),
                         pixels.depth() == CV_8U ? 0 : 1))
          << "type " << type;
      EXPECT_TRUE(agrees(this->fetch(image), pixels));
    }
  });
}

TYPED_TEST(Rendering, EveryStrategyConfinesAFilterToItsRegion) {
  const cv::Mat pixels = noise_mat({40, 21}, CV_8UC3, 1);
  const cv::Mat expected = rgba_of(pixels);
  cv::Mat inside = expected(cv::Rect(3, 5, 17, 9));
  inside ^= cv::Scalar(255, 255, 255, 0);
  Renderer renderer;
  renderer.set_filters({"invert:region=17x9+3+5"});
  this->for_each_strategy(renderer, [&](const Strategy& /*strategy*/) {
    EXPECT_TRUE(agrees(pixels_of(this->render(renderer, this->put(pixels))), expected));
  });
}

TYPED_TEST(Rendering, EveryStrategyTakesPlanesKeepsHistoryAndReportsItsTransfers) {
  const auto grey = [this](int level) {
    return YuvPlanes(this->put(cv::Mat(6, 10, CV_8UC1, cv::Scalar(level))),
                     this->put(cv::Mat(3, 5, CV_8UC2, cv::Scalar::all(128))),
                     {.range = Range::full});
  };
  Renderer renderer;
  renderer.set_filters({"difference:gain=1"});
  const auto change_to = [&](int level) {
    return cv::mean(pixels_of(this->render(renderer, grey(level))))[0];
  };
  this->for_each_strategy(renderer, [&](const Strategy& strategy) {
    EXPECT_EQ(change_to(10), 0);
    EXPECT_EQ(change_to(50), 40);
    renderer.reset_history();
    EXPECT_EQ(change_to(70), 0);

    const std::string why = renderer.why_through_host();
    EXPECT_EQ(last_timings(renderer).host_bytes() == 0, why.empty()) << why;
    const bool is_own_memory =
        strategy.backend->uses_device() && strategy.backend != &gl_backend &&
        (strategy.backend == &cuda_backend) == std::is_same_v<TypeParam, OnCuda> &&
        !std::is_same_v<TypeParam, OnHost>;
    if (is_own_memory) {
      EXPECT_EQ(why.empty(), strategy.transfer_kind != TransferKind::through_host) << why;
    }
  });
}

TYPED_TEST(Rendering, DeepImagesKeepTheirValuesAndAreShownIn8Bits) {
  const cv::Rect region(3, 1, 33, 7);
  Renderer renderer(this->strategy_id);
  EXPECT_TRUE(renderer.read_values().empty());
  for (const int type : deep_types) {
    SCOPED_TRACE(cv::typeToString(type));
    const cv::Mat pixels = noise_mat({40, 9}, type, 1);
    const RenderedTexture texture = this->render(renderer, this->put(pixels)(region));
    const cv::Mat fractions = fractions_of(pixels(region));
    const bool is_float = pixels.depth() != CV_16U;
    const cv::Mat values = at_depth_of(is_float ? CV_32F : CV_16U,
                                       pixels.channels() == 1 ? fractions : rgba_of(fractions));
    EXPECT_TRUE(agrees(renderer.read_values(), values));
    EXPECT_EQ(texture.values.type, values.type());
    EXPECT_EQ(texture.values.full_scale, is_float ? 1 : 65535);
    EXPECT_NE(texture.values.name, texture.name);
    EXPECT_TRUE(agrees(pixels_of(texture), at_depth_of(CV_8U, rgba_of(fractions)), 1));
  }
}

TYPED_TEST(Rendering, ThreePlanesLookLikeTwo) {
  const auto y = this->put(noise_mat({10, 6}, CV_8UC1, 1));
  const std::vector chroma{noise_mat({5, 3}, CV_8UC1, 2), noise_mat({5, 3}, CV_8UC1, 3)};
  cv::Mat pairs;
  cv::merge(chroma, pairs);
  using Planes = YuvPlanes<typename TestFixture::View>;
  Renderer renderer(this->strategy_id);
  const cv::Mat of_nv12 = pixels_of(this->render(renderer, Planes(y, this->put(pairs))));
  const Planes i420 = Planes::planar(y, this->put(chroma[0]), this->put(chroma[1]));
  EXPECT_TRUE(agrees(pixels_of(this->render(renderer, i420)), of_nv12));
}

TYPED_TEST(Rendering, AutoTakesTheBackendOfTheImagesMemory) {
  Renderer renderer;
  const cv::Mat pixels = noise_mat({16, 8}, CV_8UC3, 1);
  EXPECT_TRUE(agrees(pixels_of(this->render(renderer, this->put(pixels))), rgba_of(pixels)));
  EXPECT_EQ(find_strategy(renderer.strategy())->backend, find_strategy(this->strategy_id)->backend);
}

using RendererBesideThePipeline = EachStrategy;

TEST_P(RendererBesideThePipeline, RunsTheSameStagesAsForADecodedFrame) {
  use(GetParam(), {"gaussian", "invert"});
  cv::Mat pixels = noise_mat({64, 48}, CV_8UC4, 1);
  const Image expected = render({HostPicture::packed({.size = {64, 48}}, pixels.data)});

  Renderer renderer(GetParam()->id);
  renderer.set_filters({"gaussian", "invert"});
  EXPECT_TRUE(agrees(pixels_of(renderer.render({pixels, ChannelOrder::rgb})), as_mat(expected)));
  const FrameTimings ours = last_timings(renderer);
  EXPECT_EQ(stages_of(ours), stages_of(timings()));
  EXPECT_GT(ours.whole, Duration{});
}

// One strategy per backend. Opening a device for each other strategy would add time but no
// coverage.
INSTANTIATE_TEST_SUITE_P(Each, RendererBesideThePipeline,
                         testing::Values(find_strategy("cpu-pbo"), find_strategy("cuda-texture"),
                                         find_strategy("opencl-pinned")),
                         strategy_name);

TEST(RendererApi, ListsTheStrategiesAndNeverReplacesANamedOne) {
  Renderer renderer("cpu-upload");
  ASSERT_EQ(Renderer::strategies().size(), strategies().size());
  int refused = 0;
  for (const StrategyInfo& strategy : Renderer::strategies()) {
    if (shared_pipeline().prober().refusal_of(*find_strategy(strategy.id))) {
      const std::string why = renderer.why_unavailable(strategy.id);
      EXPECT_NE(why, "");
      EXPECT_THAT([&] { renderer.set_strategy(strategy.id); },
                  testing::ThrowsMessage<std::runtime_error>(HasSubstr(why)));
      ++refused;
    }
  }
  EXPECT_GT(refused, 0) << "no display offers every strategy";
  EXPECT_THAT([&] { renderer.set_strategy("cuda-textur"); }, is_refused_for("cuda-texture"));
  EXPECT_EQ(renderer.why_unavailable("cpu-upload"), "");
  EXPECT_EQ(renderer.strategy(), "cpu-upload");
}

TEST(RendererApi, KeepsItsTextureAndFiltersThroughAMistake) {
  const cv::Mat pixels = noise_mat({16, 8}, CV_8UC1, 1);
  Renderer renderer("cpu-upload");
  renderer.set_filters({"invert"});
  const RenderedTexture texture = renderer.render(pixels);
  EXPECT_THAT([&] { renderer.render(cv::Mat(4, 4, CV_16SC1)); }, is_refused_for("4x4 CV_16SC1"));
  EXPECT_THAT([&] { renderer.render(cv::Mat()); }, is_refused_for("is empty"));
  const std::string kernel =
      "kernel:file=" + write_file("any.cl", "kernel void filter() {}").string();
  EXPECT_THAT([&] { renderer.set_filters({kernel}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("cpu-upload cannot run")));
  std::jthread([&] {
    EXPECT_THAT([&] { renderer.render(pixels); }, is_refused_for("is not current"));
    EXPECT_THAT([] { Renderer(); }, is_refused_for("needs a current GL context"));
  }).join();
  EXPECT_TRUE(agrees(pixels_of(texture), rgba_of(~pixels)));
  EXPECT_TRUE(agrees(pixels_of(renderer.render(pixels)), rgba_of(~pixels)));
}

TEST(RendererApi, NeitherDependsOnNorChangesTheCallersGlState) {
  const auto value_of = [](GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
  };
  const gl::Texture own({4, 4});
  glBindTexture(GL_TEXTURE_2D, own.name());
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
  glPixelStorei(GL_PACK_SKIP_PIXELS, 2);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_COLOR_LOGIC_OP);
  glLogicOp(GL_CLEAR);
  glViewport(1, 2, 3, 4);

  const cv::Mat pixels = noise_mat({16, 8}, CV_8UC3, 1);
  Renderer renderer("cpu-pbo");
  Renderer deep_renderer("cpu-pbo");
  const RenderedTexture texture = renderer.render(pixels);
  const RenderedTexture drawn = deep_renderer.render(fractions_of(pixels));
  EXPECT_EQ(value_of(GL_TEXTURE_BINDING_2D), own.name());
  EXPECT_EQ(value_of(GL_UNPACK_ROW_LENGTH), 3);
  EXPECT_EQ(value_of(GL_PACK_SKIP_PIXELS), 2);
  EXPECT_EQ(value_of(GL_SCISSOR_TEST), GL_TRUE);
  EXPECT_EQ(value_of(GL_COLOR_LOGIC_OP), GL_TRUE);
  std::array<GLint, 4> viewport{};
  glGetIntegerv(GL_VIEWPORT, viewport.data());
  EXPECT_THAT(viewport, testing::ElementsAre(1, 2, 3, 4));

  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_COLOR_LOGIC_OP);
  EXPECT_TRUE(agrees(pixels_of(texture), rgba_of(pixels)));
  EXPECT_TRUE(agrees(pixels_of(drawn), rgba_of(pixels)));
}

TEST(RendererApi, DisplaySettingsChangeWhatIsShownAndNotTheValues) {
  const cv::Mat depths = cv::Mat_<std::uint16_t>({1, 4}, {900, 1000, 1100, 1510});
  Renderer renderer("cpu-upload");
  renderer.set_display({.range = ValueRange{1000, 1510}});
  EXPECT_THAT([&] { renderer.set_display({.range = ValueRange{3, 3}}); },
              is_refused_for("two different finite values"));
  EXPECT_THAT([&] { renderer.set_display({.exposure = NAN}); }, is_refused_for("an exposure is"));
  EXPECT_TRUE(agrees(pixels_of(renderer.render(depths)),
                     rgba_of(cv::Mat_<std::uint8_t>({1, 4}, {0, 0, 50, 255}))));
  EXPECT_TRUE(agrees(renderer.read_values(), depths));

  const cv::Mat black = cv::Mat::zeros(2, 2, CV_8UC1);
  renderer.set_display({.colormap = Colormap::viridis});
  EXPECT_TRUE(agrees(pixels_of(renderer.render(black)),
                     cv::Mat(2, 2, CV_8UC4, cv::Scalar(68, 1, 84, 255)), 1));
  renderer.set_display({});
  const RenderedTexture plain = renderer.render(black);
  EXPECT_EQ(plain.name, plain.values.name) << "8-bit SDR needs no second texture";
}

TEST(RendererApi, HdrAndLinearLightAreShownAsSrgb) {
  Renderer renderer("cpu-upload");
  const cv::Mat linear(2, 2, CV_32FC3, cv::Scalar(0.0212, 0.4564, 0.0612));
  EXPECT_TRUE(agrees(
      pixels_of(renderer.render({linear, ChannelOrder::rgb, {.transfer = Transfer::linear}})),
      cv::Mat(2, 2, CV_8UC4, cv::Scalar(40, 180, 70, 255)), 1));

  // NOLINTBEGIN(*-optional-access): it would throw
  const cv::Mat shown = VideoReader<cv::Mat>(pq_clip()).read().value().picture;
  const auto planes = VideoReader<YuvPlanes<cv::Mat>>(pq_clip()).read().value().picture;
  const cv::Mat signal = VideoReader<cv::Mat>(pq_clip(), {.type = CV_16UC4}).read().value().picture;
  // NOLINTEND(*-optional-access)
  const RenderedTexture texture = renderer.render(planes);
  EXPECT_TRUE(agrees(pixels_of(texture), shown, 1));
  EXPECT_TRUE(agrees(renderer.read_values(), signal, 1));
  EXPECT_EQ(texture.values.full_scale, 1023);
  EXPECT_EQ(texture.values.colour.transfer, Transfer::pq);
  EXPECT_TRUE(agrees(pixels_of(renderer.render(signal)), shown, 1));
}

TEST(RendererApi, AReadersPictureNeedsNoChannelOrder) {
  const auto clip = make_clip("colours.mp4", test_source(64, 48, 1));
  const cv::Mat rgba = VideoReader<cv::Mat>(clip).read().value_or(VideoFrame<cv::Mat>{}).picture;
  const cv::Rect region(8, 8, 40, 30);
  Renderer renderer;
  EXPECT_TRUE(agrees(pixels_of(renderer.render(rgba(region))), rgba(region)));
  EXPECT_TRUE(agrees(pixels_of(renderer.render(rgba.clone())), rgba_of(rgba)));
  EXPECT_TRUE(agrees(pixels_of(renderer.render({rgba, ChannelOrder::bgr})), rgba_of(rgba)));
}

using RendererOnOpenCl = OnOpenCl;

TEST_F(RendererOnOpenCl, TakesAUMatAndLeavesOpenCvInTheCallersContext) {
  const cv::Mat pixels = noise_mat({33, 17}, CV_8UC3, 1);
  cv::UMat image;
  pixels.copyTo(image);
  cl_command_queue before = queue();
  Renderer renderer("opencv-umat");
  EXPECT_TRUE(agrees(pixels_of(renderer.render(image)), rgba_of(pixels)));
  EXPECT_EQ(queue(), before);
  EXPECT_THAT(stages_of(last_timings(renderer)),
              testing::Not(testing::Contains(testing::Field(&Stage::name, "upload"))));
}

}  // namespace
}  // namespace blitlens::test
