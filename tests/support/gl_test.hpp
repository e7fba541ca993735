#pragma once

#include <optional>
#include <string_view>

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/gl/context.hpp"
#include "core/image/image.hpp"
#include "core/media/index/frame_reader.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens::test {

/// The factory for the display's GL, or for headless EGL if there is no display. One of its
/// contexts is current on the main thread throughout the tests.
const gl::ContextFactory& context_factory();

/// The pipeline that all tests share, so that each test also runs against the state left by earlier
/// strategies and sizes.
Pipeline& shared_pipeline();

/// Checks that two images differ by at most `levels`. A failure says where and by how much.
testing::AssertionResult is_within(int levels, const Image& actual, const Image& expected);

/// Call from SetUp. If there is a refusal, skips the test, or fails it if BLITLENS_REQUIRE lists
/// `id`.
void skip_if_refused(std::string_view id, const std::optional<Refusal>& refusal);

/// Decoder options that require NVDEC. Without NVDEC, skips or fails like `skip_if_refused`.
DecoderOptions nvdec_or_skip(Backends& backends);

/// A fixture that runs a test once for each strategy, and skips unavailable strategies.
class EachStrategy : public testing::TestWithParam<const Strategy*> {
 protected:
  void SetUp() override;

  static Pipeline& pipeline() { return shared_pipeline(); }
  static void use(const Strategy* strategy, std::initializer_list<std::string_view> filters = {});
  static Image render(const Frame& frame);
  /// The texture's own values, before the display transform.
  static cv::Mat render_values(const Frame& frame);
  /// The timings of the most recently rendered frame.
  static FrameTimings timings();
};

std::vector<const Strategy*> all_strategies();
std::string strategy_name(const testing::TestParamInfo<const Strategy*>& info);

}  // namespace blitlens::test
