#include <cstdlib>
#include <future>

#include <gmock/gmock.h>

#include "core/gl/texture.hpp"
#include "core/gl/texture_upload.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {
namespace {

/// Leaves GL_INVALID_OPERATION pending: the buffer is too small for the texture.
void make_an_unchecked_call_fail() {
  const gl::Texture texture({8, 8});
  const gl::DeviceBuffer buffer(4);
  Recorder untimed;
  gl::TextureUpload(texture).from(buffer, untimed);
}

TEST(GlErrors, AnEarlierErrorIsNotBlamedOnTheNextCheckedCall) {
  make_an_unchecked_call_fail();
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(gl::Texture({8, 8}));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("an earlier OpenGL call failed with error 0x502"));

  EXPECT_THAT([] { gl::Texture({-1, 8}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("while creating a texture")));
}

TEST(GlErrors, WithDebuggingOnANewContextNamesTheFailingCall) {
  const auto output_of_a_failure = [] {
    testing::internal::CaptureStderr();
    std::async(std::launch::async, [] {
      const auto context = context_factory()();
      make_an_unchecked_call_fail();
    }).get();
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_THAT(output_of_a_failure(), testing::Not(testing::HasSubstr("call failed: ")));
  setenv("BLITLENS_GL_DEBUG", "1", 1);
  EXPECT_THAT(output_of_a_failure(), testing::AllOf(testing::HasSubstr("an OpenGL call failed: "),
                                                    testing::HasSubstr("libblitlens-core")));
  unsetenv("BLITLENS_GL_DEBUG");
}

}  // namespace
}  // namespace blitlens::test
