// Tests Filters on 16-bit and float images, and between depths.
#include <cmath>

#include <GL/gl.h>
#include <opencv2/imgproc.hpp>

#include "core/gl/framebuffer.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {
namespace {

template <class MemoryFixture>
class DeepFilters : public MemoryFixture {};
using DeepFixtures = testing::Types<OnHost, OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(DeepFilters, DeepFixtures, );

/// The result of `invert` on floats, which keeps alpha.
cv::Mat negative_of(const cv::Mat& fractions) {
  cv::Mat negative = cv::Scalar::all(1) - fractions;
  if (fractions.channels() == 4) {
    cv::mixChannels(std::vector{fractions}, std::vector{negative}, std::vector{3, 3});
  }
  return negative;
}

/// Converts between grey, BGR and RGBA, which are the default orders of Filters.
cv::Mat with_channels(const cv::Mat& fractions, int channels) {
  if (fractions.channels() == channels) {
    return fractions;
  }
  cv::Mat result = fractions.channels() == 4 ? fractions.clone() : rgba_of(fractions);
  if (channels != 4) {
    cv::cvtColor(result, result, channels == 1 ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2BGR);
  }
  return result;
}

TYPED_TEST(DeepFilters, ARegionOfEveryTypeIsFilteredInPlaceAtItsOwnPrecision) {
  const cv::Rect region(3, 2, 37, 11);
  Filters filters({"gaussian:size=5,sigma=1", "invert"});
  for (const int type : deep_types) {
    SCOPED_TRACE(cv::typeToString(type));
    const cv::Mat pixels = noise_mat({43, 15}, type, 1);
    const auto surface = this->put(pixels);
    this->run(filters, surface(region));

    cv::Mat blurred;
    cv::GaussianBlur(fractions_of(pixels(region)), blurred, {5, 5}, 1);
    const cv::Mat actual = this->fetch(surface);
    EXPECT_TRUE(
        agrees(actual(region), at_depth_of(type, negative_of(blurred)), tolerance_for(type)));
    pixels(region).copyTo(actual(region));
    EXPECT_TRUE(agrees(actual, pixels)) << "outside the region";
  }
}

TYPED_TEST(DeepFilters, AnEmptyChainConvertsEveryTypeToEveryOther) {
  std::vector types{CV_8UC1, CV_8UC3, CV_8UC4};
  types.insert(types.end(), deep_types.begin(), deep_types.end());
  Filters none(std::vector<std::string>{});
  for (const int from : types) {
    const cv::Mat pixels = noise_mat({7, 3}, from, 2);
    const auto source = this->put(pixels);
    for (const int to : types) {
      const auto target = this->put(noise_mat(pixels.size(), to, 3));
      this->run(none, source, target);
      const cv::Mat expected = at_depth_of(to, with_channels(fractions_of(pixels), CV_MAT_CN(to)));
      EXPECT_TRUE(agrees(this->fetch(target), expected, from == to ? 0 : tolerance_for(to)))
          << cv::typeToString(from) << " to " << cv::typeToString(to);
    }
  }
}

TYPED_TEST(DeepFilters, FloatsKeepLargeValuesInfinityAndNan) {
  const cv::Mat values = cv::Mat_<float>(
      {1, 12}, {7.5F, -1000, NAN, INFINITY, -INFINITY, 0.25F, 2, NAN, 0, -INFINITY, 1, 512});
  Filters invert({"invert"});
  for (const int type : {CV_16FC1, CV_16FC3, CV_32FC1, CV_32FC3, CV_32FC4}) {
    const cv::Mat fractions = values.reshape(CV_MAT_CN(type));
    const auto surface = this->put(at_depth_of(type, fractions));
    this->run(invert, surface);
    EXPECT_TRUE(agrees(this->fetch(surface), at_depth_of(type, negative_of(fractions))))
        << cv::typeToString(type);
  }
}

TYPED_TEST(DeepFilters, HdrIsToneMappedOnlyForATargetThatCannotHoldIt) {
  const ColourTags pq{.matrix = Matrix::bt2020, .transfer = Transfer::pq};
  const auto grey_planes = [this](int type, int luma, int neutral, const ColourTags& tags) {
    return YuvPlanes(this->put(cv::Mat(2, 4, type, cv::Scalar(luma))),
                     this->put(cv::Mat(1, 2, CV_MAKETYPE(type, 2), cv::Scalar::all(neutral))),
                     tags);
  };
  const auto source = grey_planes(CV_16U, 301 << 6, 512 << 6, pq);
  const double signal = (301 - 64) / 876.0;
  const double shown =
      255 * reference::tone_map({signal, signal, signal}, {.transfer = Transfer::pq})[0];
  ASSERT_GT(std::abs(shown - (255 * signal)), 5);

  Filters none(std::vector<std::string>{});
  const auto first_sample = [this](const auto& view) { return cv::mean(this->fetch(view))[0]; };
  const auto floats = this->put(cv::Mat(2, 4, CV_32FC3));
  this->run(none, source, floats);
  EXPECT_NEAR(first_sample(floats), signal, 1e-5);

  const auto bytes = this->put(cv::Mat(2, 4, CV_8UC3));
  this->run(none, source, bytes);
  EXPECT_NEAR(first_sample(bytes), shown, 1);
  this->run(none, floats, bytes);
  EXPECT_NEAR(first_sample(bytes), 255 * signal, 0.5) << "an image without tags is SDR";
  this->run(none, {floats, {}, pq}, bytes);
  EXPECT_NEAR(first_sample(bytes), shown, 1);

  const auto sdr_planes = grey_planes(CV_8U, 0, 0, {.range = Range::full});
  this->run(none, source, sdr_planes);
  EXPECT_NEAR(first_sample(sdr_planes.y()), shown, 1);
  const auto pq_planes = grey_planes(CV_16U, 0, 0, pq);
  this->run(none, floats, pq_planes);
  EXPECT_EQ(first_sample(pq_planes.y()), 301 << 6);
  EXPECT_THAT(
      [&] { this->run(none, source, grey_planes(CV_16U, 0, 0, {.transfer = Transfer::hlg})); },
      is_refused_for("is pq, and cannot be converted to the target's hlg"));
}

TYPED_TEST(DeepFilters, OnlyADeviceNeedsWholePixelsAligned) {
  Filters invert({"invert"});
  const cv::Mat samples = noise_mat({12, 2}, CV_32FC1, 4);
  const cv::Rect shifted(1, 0, 8, 2);
  const auto surface = this->put(samples)(shifted).reshape(4);
  if constexpr (std::is_same_v<TypeParam, OnHost>) {
    this->run(invert, surface);
    EXPECT_TRUE(agrees(surface, negative_of(samples(shifted).clone().reshape(4)), 1e-6));
  } else {
    EXPECT_THAT([&] { this->run(invert, surface); }, is_refused_for("multiples of 16 bytes"));
  }
}

/// A format of texture that Filters can write, as OpenCV, OpenCL and GL name it.
struct TexelFormats {
  int type;
  cl_channel_type opencl;
  GLint gl;
};

constexpr auto texel_formats = std::to_array<TexelFormats>({{CV_8UC1, CL_UNORM_INT8, GL_R8},
                                                            {CV_8UC4, CL_UNORM_INT8, GL_RGBA8},
                                                            {CV_16UC1, CL_UNORM_INT16, GL_R16},
                                                            {CV_16UC4, CL_UNORM_INT16, GL_RGBA16},
                                                            {CV_16FC1, CL_HALF_FLOAT, GL_R16F},
                                                            {CV_16FC4, CL_HALF_FLOAT, GL_RGBA16F},
                                                            {CV_32FC1, CL_FLOAT, GL_R32F},
                                                            {CV_32FC4, CL_FLOAT, GL_RGBA32F}});

/// Checks `inverted(source, formats)`, which inverts an image into a texture and reads that back.
void check_every_texture_format(const auto& inverted) {
  for (const int from : {CV_8UC3, CV_16UC1, CV_32FC4}) {
    const cv::Mat source = noise_mat({33, 5}, from, 5);
    for (const TexelFormats& to : texel_formats) {
      if (from == CV_32FC4 && to.type == CV_8UC1) {
        continue;  // the display transform clips each channel before the luma is taken
      }
      const cv::Mat expected = with_channels(negative_of(fractions_of(source)), CV_MAT_CN(to.type));
      SCOPED_TRACE(cv::typeToString(from) + " to " + cv::typeToString(to.type));
      try {
        EXPECT_TRUE(
            agrees(inverted(source, to), at_depth_of(to.type, expected), tolerance_for(to.type)));
      } catch (const std::runtime_error& refusal) {
        EXPECT_EQ(to.type, CV_16FC1);
        EXPECT_THAT(refusal.what(), testing::StartsWith("PoCL ignores"));
      }
    }
  }
}

using DeepFiltersOnOpenCl = OnOpenCl;

TEST_F(DeepFiltersOnOpenCl, WriteAnImageObjectOfEveryFormat) {
  Filters invert({"invert"});
  check_every_texture_format([&](const cv::Mat& source, const TexelFormats& to) {
    const cl_channel_order order = CV_MAT_CN(to.type) == 1 ? CL_R : CL_RGBA;
    const opencl::ImageView image(
        cl::Image2D(context(), CL_MEM_READ_WRITE, {order, to.opencl}, source.cols, source.rows)());
    invert.run(put(source), image, queue());
    cv::Mat written(source.size(), to.type);
    opencl::copy(image, written, queue()).wait();
    return written;
  });
}

/// Makes a GL texture, has `write(name)` fill it, and reads it back.
cv::Mat written_texture(cv::Size size, const TexelFormats& formats, const auto& write) {
  const gl::Texture texture({size.width, size.height});
  const bool is_grey = CV_MAT_CN(formats.type) == 1;
  const GLenum channels = is_grey ? GL_RED : GL_RGBA;
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, formats.gl, size.width, size.height, 0, channels, GL_FLOAT,
               nullptr);
  glBindTexture(GL_TEXTURE_2D, 0);
  {
    const gl::Framebuffer cleared(texture);  // as gl::Texture does, for NVIDIA's driver
    glClear(GL_COLOR_BUFFER_BIT);
  }
  write(texture.name());
  cv::Mat fractions(size, is_grey ? CV_32FC1 : CV_32FC4);
  const gl::Framebuffer source(texture);
  glReadPixels(0, 0, size.width, size.height, channels, GL_FLOAT, fractions.data);
  return at_depth_of(formats.type, fractions);
}

TEST_F(CudaSharing, FiltersWriteAGlTextureOfEveryFormat) {
  Filters invert({"invert"});
  check_every_texture_format([&](const cv::Mat& source, const TexelFormats& to) {
    const cuda::View view = put(source);
    return written_texture(source.size(), to, [&](unsigned name) {
      cuda::GlImage shared(name, Access::write);
      cuda::GlImage::Mapping mapped = shared.map(queue());
      invert.run(view, mapped, queue());
      mapped.unmap();
    });
  });
}

TEST_F(OpenClSharing, FiltersWriteAGlTextureOfEveryFormat) {
  Filters invert({"invert"});
  check_every_texture_format([&](const cv::Mat& source, const TexelFormats& to) {
    return written_texture(source.size(), to, [&](unsigned name) {
      opencl::GlImage shared(context()(), name, Access::write);
      opencl::GlImage::Mapping mapped = shared.map(queue());
      invert.run(put(source), mapped.image(), queue());
      mapped.unmap();
    });
  });
}

}  // namespace
}  // namespace blitlens::test
