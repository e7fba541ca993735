#include "blitlens/gl_interop.hpp"

#include <thread>

#include "core/gl/texture_upload.hpp"
#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

template <class Sharing>
class GlBuffers : public Sharing {};
using Sharings = testing::Types<CudaSharing, OpenClSharing>;
TYPED_TEST_SUITE(GlBuffers, Sharings, );

TYPED_TEST(GlBuffers, AreFilteredInPlaceFrameAfterFrame) {
  const cv::Size size(33, 17);
  const gl::Texture texture({size.width, size.height});
  const gl::DeviceBuffer buffer(rgba_bytes(texture.size()));
  auto shared = this->registered(buffer.name(), Access::read_write);
  Filters invert({"invert"});
  Recorder recorder;
  for (const unsigned seed : {1, 2, 3}) {
    const cv::Mat pixels = noise_mat(size, CV_8UC4, seed);
    buffer.write({pixels.datastart, pixels.dataend});
    {
      const auto mapped = shared.map(this->queue());
      this->run(invert, mapped.view(size, CV_8UC4, pixels.step));
      EXPECT_THAT([&] { mapped.view(size, CV_8UC4, pixels.step, 4); },
                  is_refused_for("larger than its allocation"));
      EXPECT_THAT([&] { shared.map(this->queue()).unmap(); }, is_refused_for("mapped already"));
    }
    gl::TextureUpload(texture).from(buffer, recorder);
    EXPECT_TRUE(agrees(as_mat(texture.read()), pixels ^ cv::Scalar(255, 255, 255, 0)));
  }
}

TYPED_TEST(GlBuffers, AMappingOutlivesItsRegistration) {
  const cv::Mat pixels = noise_mat({16, 4}, CV_8U, 4);
  const gl::DeviceBuffer buffer(pixels.total());
  buffer.write({pixels.datastart, pixels.dataend});
  const auto mapped = this->registered(buffer.name(), Access::read).map(this->queue());
  EXPECT_TRUE(
      agrees(this->fetch(mapped.view({8, 3}, CV_8U, 16, 20)), pixels(cv::Rect(4, 1, 8, 3))));
}

TEST_F(OpenClSharing, OpenCvWritesAGlBufferAsAUMat) {
  const gl::Texture texture({16, 8});
  const gl::DeviceBuffer buffer(rgba_bytes(texture.size()));
  const cv::Mat pixels = noise_mat({16, 8}, CV_8UC4, 5);
  opencl::GlBuffer shared = registered(buffer.name(), Access::write);
  opencl::GlBuffer::Mapping mapped = shared.map(queue());
  cv::bitwise_not(put(pixels).umat(), mapped.view(pixels.size(), CV_8UC4, pixels.step).umat());
  mapped.unmap();
  Recorder recorder;
  gl::TextureUpload(texture).from(buffer, recorder);
  EXPECT_TRUE(agrees(as_mat(texture.read()), ~pixels));
}

TEST_F(OpenClSharing, AGlImageIsAnImage) {
  const gl::Texture texture({33, 17});
  opencl::GlImage shared(context()(), texture.name(), Access::read_write);
  for (const unsigned seed : {1, 2}) {
    const cv::Mat pixels = noise_mat({33, 17}, CV_8UC4, seed);
    opencl::GlImage::Mapping mapped = shared.map(queue());
    opencl::copy(pixels, mapped.image(), queue()).wait();
    mapped.unmap();
    EXPECT_TRUE(agrees(as_mat(texture.read()), pixels));
  }
}

using GlMistakes = OnOpenCl;

TEST_F(GlMistakes, AreRefusedWithTheirCause) {
  const gl::DeviceBuffer buffer(16);
  constexpr unsigned unused = 1U << 30;
  EXPECT_THAT([] { cuda::GlBuffer(unused, Access::read); }, is_refused_for("has no buffer"));
  EXPECT_THAT([] { opencl::GlImage(context()(), unused, Access::read); },
              is_refused_for("has no texture"));
  EXPECT_THAT([&] { opencl::GlBuffer(context()(), buffer.name(), Access::read); },
              is_refused_for("made without GL sharing"));
  std::jthread([&] {
    EXPECT_THAT([&] { cuda::GlBuffer(buffer.name(), Access::read); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("no GL context")));
  }).join();
}

}  // namespace
}  // namespace blitlens::test
