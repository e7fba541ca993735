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

/// The display's GL if there is a display, otherwise headless EGL. A context from it is current on
/// the main thread all through the tests.
const gl::ContextFactory& context_factory();

/// One for all tests, so they also meet what the strategy and size before them left behind.
Pipeline& shared_pipeline();

/// Says where an image is wrong, and by how much.
testing::AssertionResult is_within(int levels, const Image& actual, const Image& expected);

/// For SetUp: with a refusal, skips the test, or fails it if BLITLENS_REQUIRE lists `id`.
void skip_if_refused(std::string_view id, const std::optional<Refusal>& refusal);

/// Options that insist on NVDEC. Where there is none, does as `skip_if_refused`.
DecoderOptions nvdec_or_skip(Backends& backends);

/// A test that runs once for each strategy, and passes over those that are unavailable.
class EachStrategy : public testing::TestWithParam<const Strategy*> {
 protected:
  void SetUp() override;

  static Pipeline& pipeline() { return shared_pipeline(); }
  static void use(const Strategy* strategy, std::initializer_list<std::string_view> filters = {});
  static Image render(const Frame& frame);
  /// Of the frame rendered last.
  static FrameTimings timings();
};

std::vector<const Strategy*> all_strategies();
std::string strategy_name(const testing::TestParamInfo<const Strategy*>& info);

}  // namespace blitlens::test
