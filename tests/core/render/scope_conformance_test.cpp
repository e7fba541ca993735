// Tests the waveforms, the vectorscope and the analyses of planes on every strategy.
#include <functional>
#include <numeric>

#include "core/image/mat.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/reference_analyses.hpp"

namespace blitlens::test {
namespace {

constexpr AnalysisSet all_scopes{Analysis::waveform, Analysis::parade, Analysis::vectorscope};

/// Both have the same total, and at most 0.5% of it is in other bins. A value that is halfway
/// between two bins may round either way.
testing::AssertionResult has_nearly_the_counts(const std::vector<std::uint32_t>& actual,
                                               const std::vector<std::uint32_t>& expected) {
  const auto total = [](const auto& counts) { return std::reduce(counts.begin(), counts.end()); };
  if (actual.size() != expected.size() || total(actual) != total(expected)) {
    return testing::AssertionFailure() << total(actual) << " pixels, not " << total(expected);
  }
  const std::uint32_t in_place =
      std::transform_reduce(actual.begin(), actual.end(), expected.begin(), 0U, std::plus{},
                            [](std::uint32_t a, std::uint32_t b) { return std::min(a, b); });
  return testing::AssertionResult(in_place >= 0.995 * total(expected))
         << in_place << " of " << total(expected) << " pixels are in their bins";
}

class ScopeConformance : public EachStrategyOnNoise {
 protected:
  static const AnalysisResults& results() {
    pipeline().finish();
    return pipeline().analysis_results();
  }

  static void expect_scopes_of_texture(const Frame& frame, const ValueRange& range = {}) {
    SCOPED_TRACE(describe(frame.format()));
    const ExactImage picture(render_values(frame));
    const Orientation turn = frame.presentation.orientation;
    const AnalysisResults& found = results();
    ASSERT_TRUE(found.waveform && found.parade && found.vectorscope);
    EXPECT_EQ(found.waveform->range, range);
    EXPECT_TRUE(has_nearly_the_counts(found.waveform->counts,
                                      reference::waveform(picture, turn, 1, range).counts));
    EXPECT_TRUE(has_nearly_the_counts(found.parade->counts,
                                      reference::waveform(picture, turn, 3, range).counts));
    EXPECT_TRUE(has_nearly_the_counts(found.vectorscope->counts,
                                      reference::vectorscope(picture, range).counts));
  }
};

TEST_P(ScopeConformance, CountWhatTheTextureHoldsAndCostNothingOnceOff) {
  Settings settings{GetParam(), {Filter::parse("invert")}};
  settings.inspection.analyses = all_scopes;
  pipeline().configure(settings);
  for (const Size size : {Size{1, 1}, Size{401, 19}, Size{35, 133}}) {
    Frame frame = next_frame({nv12, size, {Matrix::bt601}}, 6);
    frame.presentation.orientation = {.transpose = size.height > 100, .flip_x = size.height > 100};
    expect_scopes_of_texture(frame);
  }
  EXPECT_EQ(results().histogram, nullptr);

  const Frame frame = next_frame({nv12, {70, 38}, {Matrix::bt601}});
  const Image counted = render(frame);
  settings.inspection.analyses.set(Analysis::histogram);
  pipeline().configure(settings);
  expect_scopes_of_texture(frame);
  EXPECT_NE(results().histogram, nullptr);

  use(GetParam(), {"invert"});
  EXPECT_TRUE(is_within(0, render(frame), counted));
  EXPECT_EQ(results(), AnalysisResults{});
  EXPECT_EQ(kernel_names().size(), 1);
}

TEST_P(ScopeConformance, SpanTheRangeOfADeepPictureAndLeaveOutNan) {
  pipeline().configure(
      {.strategy = GetParam(),
       .inspection = {.analyses = all_scopes, .analysed_range = ValueRange{100, 900}}});
  expect_scopes_of_texture(next_frame({p010, {70, 38}, {Matrix::bt601}}),
                           {100.0 / 1023, 900.0 / 1023});

  cv::Mat_<float> values(40, 9, 500);
  values(0, 0) = values(17, 3) = NAN;
  values(5, 5) = INFINITY;
  values(6, 5) = -3;
  expect_scopes_of_texture({as_picture(values, {grey32f, {9, 40}})}, {100, 900});
  EXPECT_EQ(results().vectorscope->at(Vectorscope::neutral, Vectorscope::neutral), (9 * 40) - 2);
}

TEST_P(ScopeConformance, AnalysePlanesOnTheWayToTheTexture) {
  pipeline().configure({.strategy = GetParam(),
                        .inspection = {.analyses = {Analysis::metrics, Analysis::thumbnail}}});
  constexpr Size size{70, 38};
  const DistortedPair pair({nv12, size}, 1);
  const Frame frame = frame_of(pair.original, {nv12, size}, 2);
  const Image shown = render(with_reference(frame, frame_of(pair.distorted, {yuv420p, size})));
  EXPECT_TRUE(is_within(1, shown, reference::convert(frame)));
  ASSERT_TRUE(results().metrics && results().thumbnail);
  EXPECT_EQ(
      metrics_mismatch(*results().metrics, reference::metrics(pair.original, pair.distorted, nv12)),
      "");
  const double corner = (pair.original[0](0, 0) + pair.original[0](0, 1)) / 2;
  EXPECT_NEAR(results().thumbnail->means[0], (corner - 16) / 219, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Each, ScopeConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
