// Tests imshow with the real viewer, by what appears on the X display.

#include <csignal>
#include <memory>
#include <utility>

#include <opencv2/imgproc.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "core/api/cuda_calls.hpp"
#include "core/source/remote/channel.hpp"
#include "tests/core/api/imshow_window_fixture.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

TEST_F(ImshowWindow, ShowsTheNewestImageOfEachKindUntilItIsClosed) {
  hide_opencl_from_viewers();
  cv::Mat image;
  for (int index = 0; index <= 500; ++index) {  // all before the viewer has loaded
    picture_of_quarters(quarters_for(index == 500 ? 1 : 0)).copyTo(image);
    imshow(title, image);
  }
  image = cv::Scalar::all(0);
  ASSERT_TRUE(appears(quarters_for(1)));

  cv::cvtColor(picture_of_quarters(quarters_for(2), {90, 70}), image, cv::COLOR_BGR2RGB);
  image.convertTo(image, CV_32F, 1 / 255.0);
  imshow(title, {image, ChannelOrder::rgb});
  ASSERT_TRUE(appears(quarters_for(2), 1));

  cv::rotate(picture_of_quarters(quarters_for(3)), image, cv::ROTATE_90_COUNTERCLOCKWISE);
  cv::cvtColor(image, image, cv::COLOR_BGR2YUV_I420);
  const auto chroma = [&](int row) { return image.rowRange(row, row + 16).reshape(1, 32); };
  imshow(title,
         YuvPlanes<cv::Mat>::planar(image.rowRange(0, 64), chroma(64), chroma(80), {Matrix::bt601}),
         {.info = {.rotation = 90}});
  ASSERT_TRUE(appears(quarters_for(3), 3));

  cv::UMat umat;
  picture_of_quarters(quarters_for(4)).copyTo(umat);
  imshow(title, umat);
  ASSERT_TRUE(appears(quarters_for(4)));

  std::shared_ptr<_cl_command_queue> queue;
  if (const auto refusal = refusal_from([&] { queue = opencl::create_queue(); })) {
    EXPECT_FALSE(is_required("opencl-pageable")) << refusal->reason;
  } else {
    const opencl::View part =
        opencl::View::allocate({100, 60}, CV_8UC3, queue.get())(cv::Rect(5, 7, 64, 48));
    opencl::copy(picture_of_quarters(quarters_for(0)), part, queue.get()).wait();
    imshow(title, part, queue.get());
    ASSERT_TRUE(appears(quarters_for(0)));
  }

  EXPECT_FALSE(wait_for_windows(std::chrono::milliseconds(1)));
  close_as_user();
  EXPECT_TRUE(wait_for_windows(patience));
  EXPECT_FALSE(is_window_open(title));

  imshow(title, picture_of_quarters(quarters_for(5)));
  ASSERT_TRUE(appears(quarters_for(5)));
  close_window(title);
  EXPECT_TRUE(has_gone());
}

TEST_F(ImshowWindow, WorksWhileItsCallerIsStoppedAndOutlivesIt) {
  hide_opencl_from_viewers();
  const cv::Mat image = picture_of_quarters(quarters_for(6));
  auto [read_end, write_end] = remote::make_socket_pair();
  const pid_t caller = fork();
  if (caller == 0) {
    dup2(write_end.get(), STDERR_FILENO);
    if (!refusal_from([&] { imshow(title, image); })) {
      static_cast<void>(raise(SIGSTOP));  // stops every thread, as a breakpoint does
    }
    _exit(1);
  }
  write_end = {};
  EXPECT_TRUE(appears(quarters_for(6)));
  kill(caller, SIGKILL);
  waitpid(caller, nullptr, 0);
  EXPECT_TRUE(remote::Channel(std::move(read_end)).wait_for_hang_up(Clock::now() + patience))
      << "the viewer keeps the caller's standard error open";
  EXPECT_TRUE(appears(quarters_for(6)));
  close_as_user();
  EXPECT_TRUE(has_gone());
}

TEST_F(ImshowWindow, ShowsAGpuMatAndCudaPlanes) {
  skip_if_refused("cuda-pageable", refusal_from(api::current_cuda_device));
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const auto on_device = [](const cv::Mat& pixels) {
    cuda::View view = cuda::View::allocate(pixels.size(), pixels.type());
    cuda::copy(pixels, view, nullptr).wait();
    return view;
  };
  const cuda::View image = on_device(picture_of_quarters(quarters_for(7)));
  const cuda::View other = on_device(picture_of_quarters(quarters_for(8)));
  imshow(title, image.gpu_mat());
  cuda::copy(other, image, nullptr);
  ASSERT_TRUE(appears(quarters_for(7)));

  for (int index = 0; index < 1000; ++index) {
    imshow(title, image);
  }
  imshow(title, on_device(picture_of_quarters(quarters_for(9), {3840, 2160})));
  ASSERT_TRUE(appears(quarters_for(9), 1));

  cv::Mat yuv;
  cv::cvtColor(picture_of_quarters(quarters_for(10)), yuv, cv::COLOR_BGR2YUV_I420);
  const auto chroma = [&](int row) {
    return on_device(yuv.rowRange(row, row + 12).reshape(1, 24));
  };
  imshow(title, cuda::Planes::planar(on_device(yuv.rowRange(0, 48)), chroma(48), chroma(60),
                                     {Matrix::bt601}));
  ASSERT_TRUE(appears(quarters_for(10), 3));

  imshow(title, picture_of_quarters(quarters_for(11)));
  ASSERT_TRUE(appears(quarters_for(11)));
  close_window(title);
  EXPECT_TRUE(has_gone());
}

}  // namespace
}  // namespace blitlens::test
