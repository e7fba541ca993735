#include "tests/support/gl_test.hpp"

#include <algorithm>

#include "core/media/io/library.hpp"
#include "core/source/decoder_choice.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/watchdog.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::test {
namespace {

struct SharedGlState {
  ui::GlSession session{ui::GlChoice::automatic};
  std::unique_ptr<gl::Context> context = session.factory()();
  FrameTimings latest;
  Pipeline pipeline{{}, Recorder([this](const FrameTimings& timings) { latest = timings; })};
};

std::unique_ptr<SharedGlState>& shared_gl_state() {
  static std::unique_ptr<SharedGlState> instance;
  return instance;
}

}  // namespace

const gl::ContextFactory& context_factory() {
  return shared_gl_state()->session.factory();
}

testing::AssertionResult is_within(int levels, const Image& actual, const Image& expected) {
  const auto [worst, x, y, channel] = largest_difference(actual, expected);
  if (worst <= levels) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << fmt::format(
             "{} at {},{} of {}x{} is {}, and should be within {} of {}",
             std::string_view("RGBA")[channel], x, y, actual.size().width, actual.size().height,
             actual.at(x, y)[channel], levels, expected.at(x, y)[channel]);
}

void skip_if_refused(std::string_view id, const std::optional<Refusal>& refusal) {
  if (!refusal) {
    return;
  }
  ASSERT_FALSE(is_required(id)) << id << " is required, but " << refusal->reason;
  GTEST_SKIP() << id << ": " << refusal->reason;
}

DecoderOptions nvdec_or_skip(Backends& backends) {
  try {
    return decoder_options(DecoderChoice::nvdec, backends);
  } catch (const Unavailable& unavailable) {
    skip_if_refused("nvdec", unavailable.refusal());
    return {};
  }
}

void EachStrategy::SetUp() {
  const std::optional<Refusal> refusal = pipeline().prober().refusal_of(*GetParam());
  skip_if_refused(GetParam()->id, refusal);
  if (!refusal) {
    use(GetParam());
  }
}

Pipeline& shared_pipeline() {
  return shared_gl_state()->pipeline;
}

void EachStrategy::use(const Strategy* strategy, std::initializer_list<std::string_view> filters) {
  Settings settings{strategy};
  std::ranges::transform(filters, std::back_inserter(settings.filters), Filter::parse);
  pipeline().configure(settings);
}

Image EachStrategy::render(const Frame& frame) {
  pipeline().render(frame);
  return pipeline().read_back();
}

cv::Mat EachStrategy::render_values(const Frame& frame) {
  pipeline().render(frame);
  cv::Mat values;
  pipeline().swapchain().show(
      [&](const Swapchain::Shown& shown) { values = shown.texture.read_values(); });
  return values;
}

FrameTimings EachStrategy::timings() {
  pipeline().finish();
  return shared_gl_state()->latest;
}

std::vector<const Strategy*> all_strategies() {
  std::vector<const Strategy*> all;
  for (const Strategy& strategy : strategies()) {
    all.push_back(&strategy);
  }
  return all;
}

std::string strategy_name(const testing::TestParamInfo<const Strategy*>& info) {
  std::string name(info.param->id);
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace blitlens::test

int main(int argc, char** argv) {
  using namespace blitlens;
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new test::Watchdog);
  setenv("SDL_AUDIODRIVER", "dummy", 1);  // NOLINT(concurrency-mt-unsafe): no thread runs yet
  ffmpeg::capture_log();
  test::requirements();
  test::shared_gl_state() = std::make_unique<test::SharedGlState>();
  const int status = RUN_ALL_TESTS();
  test::shared_gl_state().reset();
  return status;
}
