#include <opencv2/imgproc.hpp>

#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

using OpenClApi = OnOpenCl;

cv::Mat downloaded(const cv::UMat& mat) {
  cv::Mat pixels;
  mat.copyTo(pixels);
  return pixels;
}

TEST_F(OpenClApi, AUMatsRegionKeepsItsBufferOffsetAndPitch) {
  const cv::Mat pixels = noise_mat({50, 20}, CV_8UC3, 1);
  const cv::Rect region(7, 5, 30, 9);
  cv::UMat whole;
  pixels.copyTo(whole);
  const opencl::View view = whole(region);
  EXPECT_EQ(view.buffer(), whole.handle(cv::ACCESS_READ));
  EXPECT_EQ(view.pitch(), 150U);
  EXPECT_EQ(view.offset(), (5 * 150U) + 21);

  whole.release();
  // OpenCV would reuse the buffer for this UMat if the view had not kept it alive.
  const cv::UMat next(pixels.size(), CV_8UC3, cv::Scalar(0));
  EXPECT_TRUE(agrees(fetch(view), pixels(region)));
  EXPECT_TRUE(agrees(downloaded(view.umat()), pixels(region)));
}

TEST_F(OpenClApi, OpenCvSeesWritesThroughAViewAfterAnEarlierRead) {
  const cv::UMat mat(8, 8, CV_8UC4, cv::Scalar::all(1));
  const opencl::View view = mat;
  {
    const cv::Mat mapped = mat.getMat(cv::ACCESS_READ);
    EXPECT_THAT([&] { view.buffer(); }, is_refused_for("mapped to the host"));
  }
  const cv::Mat pixels = noise_mat(mat.size(), CV_8UC4, 2);
  opencl::copy(pixels, view, queue()).wait();
  EXPECT_TRUE(agrees(mat.getMat(cv::ACCESS_READ), pixels));
}

TEST_F(OpenClApi, ABufferBecomesAUMatThatKeepsItAliveAndStaysOffItsPadding) {
  // The pitch is not a whole number of pixels.
  const cv::Mat padded = noise_mat({100, 10}, CV_8U, 3);
  const cv::Mat pixels = padded.colRange(0, 93).reshape(3);
  cv::UMat mat;
  cl_mem handle = nullptr;
  {
    const cl::Buffer buffer = buffer_of(1000);
    handle = buffer();
    clEnqueueWriteBuffer(queue(), handle, CL_TRUE, 0, 1000, padded.data, 0, nullptr, nullptr);
    mat = opencl::View(handle, {31, 10}, CV_8UC3, 100).umat();
  }
  EXPECT_EQ(mat.handle(cv::ACCESS_READ), handle);
  EXPECT_TRUE(agrees(downloaded(mat), pixels));
  cv::UMat dilated;
  cv::Mat expected;
  cv::dilate(mat, dilated, {});
  cv::dilate(pixels.clone(), expected, {});
  EXPECT_TRUE(agrees(downloaded(dilated), expected));
}

TEST_F(OpenClApi, OpenCvWritesInPlaceAtAnOffset) {
  cv::Mat pixels = noise_mat({21, 9}, CV_8UC4, 4);
  const opencl::View view = put(pixels);
  const cv::Rect region(3, 2, 17, 7);
  const cv::UMat part = view(region).umat();
  cv::bitwise_not(part, part);
  cv::bitwise_not(pixels(region), pixels(region));
  EXPECT_TRUE(agrees(fetch(view), pixels));
}

TEST_F(OpenClApi, CopiesBetweenRegionsAndImages) {
  const cv::Mat pixels = noise_mat({31, 17}, CV_8UC4, 5)(cv::Rect(2, 1, 25, 13));
  cv::Mat expected = noise_mat({40, 30}, CV_8UC4, 6);
  const opencl::View target = put(expected);
  const cv::Rect region({15, 17}, pixels.size());
  opencl::copy(put(pixels), target(region), queue());
  pixels.copyTo(expected(region));
  EXPECT_TRUE(agrees(fetch(target), expected));

  const opencl::ImageView image(
      cl::Image2D(context(), CL_MEM_READ_WRITE, {CL_RGBA, CL_UNORM_INT8}, 25, 13)());
  cv::Mat back = cv::Mat(expected.size(), CV_8UC4)(region);
  opencl::copy(pixels, image, queue()).wait();
  opencl::copy(image, back, queue()).wait();
  EXPECT_TRUE(agrees(back, pixels));

  EXPECT_THAT([&] { opencl::copy(cv::Mat(13, 25, CV_8UC3), image, queue()).wait(); },
              is_refused_for("with 4 bytes to a pixel"));
  EXPECT_THAT([&] { opencl::View(image.image(), {1, 1}, CV_8U, 1); },
              is_refused_for("is an image"));
  EXPECT_THAT([&] { opencl::ImageView(target.buffer()); }, is_refused_for("not a 2D image"));
}

TEST_F(OpenClApi, ACopyDoesNotBlockAndHoldsItsPinnedMat) {
  const cv::Mat pixels = noise_mat({64, 8}, CV_8UC4, 7);
  const opencl::View target = put(cv::Mat::zeros(pixels.size(), CV_8UC4));
  cv::Mat pinned = opencl::pinned_mat(pixels.size(), CV_8UC4, queue());
  pixels.copyTo(pinned);
  cl::UserEvent gate(context());
  const std::vector<cl::Event> before{gate};
  cl::CommandQueue(queue(), true).enqueueBarrierWithWaitList(&before);
  PendingCopy pending = opencl::copy(pinned, target, queue());
  EXPECT_EQ(pinned.u->refcount, 2);
  pinned.release();
  gate.setStatus(CL_COMPLETE);
  pending.wait();
  EXPECT_TRUE(agrees(fetch(target), pixels));
}

TEST_F(OpenClApi, SvmIsAMatToTheHostAndAPointerToKernels) {
  const cv::Mat pixels = noise_mat({33, 5}, CV_8UC1, 8);
  const cl::Program program(context(),
                            "kernel void invert(global uchar* p) { p[get_global_id(0)] ^= 255; }");
  ASSERT_EQ(program.build(), CL_SUCCESS);
  cl::Kernel invert(program, "invert");
  cv::Mat result;
  {
    const opencl::Svm svm(pixels.size(), CV_8UC1, queue());
    pixels.copyTo(svm.map());
    clSetKernelArgSVMPointer(invert(), 0, svm.data());
    cl::CommandQueue(queue(), true).enqueueNDRangeKernel(invert, cl::NullRange, {pixels.total()});
    result = svm.map();
    EXPECT_EQ(result.data, svm.data());
  }
  EXPECT_TRUE(agrees(result, ~pixels));
}

TEST_F(OpenClApi, RefusesMistakes) {
  const cl::Buffer buffer = buffer_of(1000);
  EXPECT_THAT([&] { opencl::View(buffer(), {25, 10}, CV_8UC4, 100, 4); },
              is_refused_for("larger than its allocation: it spans 1000 bytes, and there are 996"));
  EXPECT_THAT([&] { opencl::View(buffer(), {1, 1}, CV_8U, 1, SIZE_MAX); },
              is_refused_for("there are 0"));
  const opencl::View view(buffer(), {25, 10}, CV_8UC4, 100);
  cv::Mat other(10, 24, CV_8UC4);
  EXPECT_THAT([&] { opencl::copy(view, other, queue()).wait(); },
              is_refused_for("cannot copy 25x10 CV_8UC4 to 24x10 CV_8UC4"));

  const cl::Context foreign(context().getInfo<CL_CONTEXT_DEVICES>());
  const opencl::View elsewhere(cl::Buffer(foreign, CL_MEM_READ_WRITE, 1000)(), {25, 10}, CV_8UC4,
                               100);
  EXPECT_THAT([&] { elsewhere.umat(); },
              is_refused_for("not of the OpenCL context that OpenCV uses"));
  EXPECT_THAT([&] { opencl::copy(view, elsewhere, queue()); },
              is_refused_for("different OpenCL contexts"));
  const cl::CommandQueue unordered(context(), cl::QueueProperties::OutOfOrder);
  EXPECT_THAT([&] { Filters({"invert"}).run(view, unordered()); }, is_refused_for("out-of-order"));
}

}  // namespace
}  // namespace blitlens::test
