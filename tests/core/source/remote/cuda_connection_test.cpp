#ifdef BLITLENS_HAS_CUDA

#include <cstdlib>
#include <future>
#include <thread>
#include <vector>

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "blitlens/cuda_streams.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/stream.hpp"
#include "tests/core/api/imshow_window_fixture.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

class ImshowCudaConnection : public OnCuda {
 protected:
  /// Uses every slot, because an allocation could wait for a stream and hide a fault.
  static void warm_up(const SenderAndReceiver& both, const View& image, cudaStream_t stream) {
    for (std::uint32_t round = 0; round < 2 * remote::slot_count; ++round) {
      both.send(image, stream);
      both.receive();
    }
  }
};

/// Holds up a stream for as long as it exists.
class StreamGate : Immovable {
 public:
  explicit StreamGate(cudaStream_t stream) {
    const auto wait = [](void* opened) {
      const std::unique_ptr<std::future<void>> future(static_cast<std::future<void>*>(opened));
      future->wait_for(std::chrono::seconds(20));
    };
    cuda::check(cudaLaunchHostFunc(stream, wait, new std::future(opening_.get_future())),
                "cudaLaunchHostFunc");
  }

 private:
  std::promise<void> opening_;  // its destructor makes the future ready
};

TEST_F(ImshowCudaConnection, CarriesImagesAndPlanesWithinTheDevice) {
  SenderAndReceiver both;
  // The later sizes outgrow the buffers.
  for (const cv::Size size : {cv::Size(1, 1), {33, 21}, {1001, 703}, {1920, 1080}, {33, 21}}) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC4, CV_32FC1}) {
      const cv::Mat pixels = noise_mat(size, type, size.width + type);
      const View image = put(pixels);
      both.send(image.gpu_mat(), nullptr);
      EXPECT_TRUE(agrees(received_on_cuda(both.receive()), pixels))
          << size << cv::typeToString(type);
    }
    both.send(noise_mat(size, CV_8U, 1));
    EXPECT_EQ(both.receive().memory(), Memory::host);
  }
  const cv::Mat y = noise_mat({33, 21}, CV_16UC1, 1);
  const cv::Mat uv = noise_mat({17, 11}, CV_16UC2, 2);
  const cuda::Planes planes(put(y), put(uv));
  both.send(planes, nullptr);
  both.sender.reset();
  const Frame frame = both.receive();
  both.receiver.reset();
  EXPECT_TRUE(agrees(received_on_cuda(frame, 0), y));
  EXPECT_TRUE(agrees(received_on_cuda(frame, 1), uv));
}

TEST_F(ImshowCudaConnection, CopiesInStreamOrderAndNeedsNoFurtherCall) {
  const cv::Mat wanted = noise_mat({64, 48}, CV_8UC4, 1);
  const View first = put(noise_mat({64, 48}, CV_8UC4, 2));
  const View second = put(wanted);
  const View image = put(noise_mat({64, 48}, CV_8UC4, 3));
  const cuda::Stream stream;
  const SenderAndReceiver both;
  cuda::copy(first, image, stream.get());
  warm_up(both, image, stream.get());
  {
    const StreamGate gate(stream.get());
    cuda::copy(second, image, stream.get());
    both.send(image, stream.get());
    cuda::copy(first, image, stream.get());
    EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady) << "the sender has waited";
    EXPECT_FALSE(next_received(*both.receiver, std::chrono::milliseconds(100)));
    EXPECT_EQ(both.receiver->status().live.problem, "");
  }
  EXPECT_TRUE(agrees(received_on_cuda(both.receive()), wanted));
}

TEST_F(ImshowCudaConnection, TensorsOfBoxesAndMasksCauseNoWait) {
  const cv::Mat corners = (cv::Mat_<int>(1, 4) << 1, 2, 4, 6);
  const View pixels = put(noise_mat({64, 48}, CV_32FC3, 1));
  const View boxes = put(cv::Mat::zeros(1, 4, CV_32S));
  const View later_boxes = put(corners);
  const TensorImage image{.pixels = Tensor::of(pixels).mirrored(),
                          .mask = Tensor::of(boxes),
                          .boxes = Tensor::of(boxes)};
  const cuda::Stream stream;
  const SenderAndReceiver both;
  for (std::uint32_t round = 0; round < remote::slot_count; ++round) {  // also loads the kernels
    both.send(image, stream.get());
    both.receive();
  }
  {
    const StreamGate gate(stream.get());
    cuda::copy(later_boxes, boxes, stream.get());
    both.send(image, stream.get());
    EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady) << "the sender has waited";
  }
  const Frame frame = both.receive();
  ASSERT_TRUE(frame.annotations);
  EXPECT_THAT(frame.annotations->boxes, testing::ElementsAre(LabelledBox{{1, 2, 3, 4}}));
}

TEST_F(ImshowCudaConnection, ASlowStreamDoesNotOverwriteANewerImage) {
  const cv::Mat wanted = noise_mat({64, 48}, CV_8UC4, 1);
  const View older = put(noise_mat({64, 48}, CV_8UC4, 2));
  const View newer = put(wanted);
  const cuda::Stream slow;
  const cuda::Stream fast;
  const SenderAndReceiver both;
  warm_up(both, older, slow.get());
  {
    const StreamGate gate(slow.get());
    both.send(older, slow.get());
    both.send(older, slow.get());
    both.send(newer, fast.get());  // into the slot of the first
    EXPECT_FALSE(next_received(*both.receiver, std::chrono::milliseconds(100)));
  }
  slow.synchronize();
  EXPECT_TRUE(agrees(received_on_cuda(both.receive()), wanted));
}

TEST_F(ImshowCudaConnection, AStuckStreamDoesNotHideLaterImages) {
  const View image = put(noise_mat({64, 48}, CV_8UC4, 1));
  const cuda::Stream stream;
  const SenderAndReceiver both({.copy_timeout = std::chrono::milliseconds(1)});
  warm_up(both, image, stream.get());
  const StreamGate gate(stream.get());
  both.send(image, stream.get());
  EXPECT_FALSE(next_received(*both.receiver, std::chrono::milliseconds(50)));
  both.send(noise_mat({8, 8}, CV_8U, 2));
  EXPECT_EQ(both.receive().memory(), Memory::host);
}

TEST_F(ImshowCudaConnection, RefusesAStreamThatIsBeingCaptured) {
  const View image = put(noise_mat({8, 8}, CV_8U, 1));
  const cuda::Stream stream;
  const SenderAndReceiver both;
  warm_up(both, image, stream.get());
  cuda::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed), "capture");
  EXPECT_THAT([&] { both.send(image, stream.get()); }, is_refused_for("CUDA graph"));
  cudaGraph_t graph = nullptr;
  cuda::check(cudaStreamEndCapture(stream.get(), &graph), "cudaStreamEndCapture");
  cudaGraphDestroy(graph);
}

using ImshowCudaWindow = ImshowWindow;

TEST_F(ImshowCudaWindow, KeepsTheLastImageOfAProgramThatExitsBeforeItsStreamHasRun) {
  skip_if_refused("cuda-pageable", refusal_from(cuda::current_device));
  if (IsSkipped() || HasFailure()) {
    return;
  }
  title = "the last image of a program";  // the child is a new process, with another id
  const auto show_and_exit = [&] {
    const cuda::View image = cuda::View::allocate({64, 48}, CV_8UC3);
    const cuda::View later = cuda::View::allocate({64, 48}, CV_8UC3);
    cuda::copy(picture_of_quarters(quarters_for(1)), image, nullptr).wait();
    cuda::copy(picture_of_quarters(quarters_for(9)), later, nullptr).wait();
    const cuda::Stream stream;
    imshow(title, image, stream.get());
    imshow(title, image, stream.get());
    const auto delay = [](void* /*unused*/) {
      std::this_thread::sleep_for(std::chrono::seconds(2));
    };
    cuda::check(cudaLaunchHostFunc(stream.get(), delay, nullptr), "cudaLaunchHostFunc");
    imshow(title, later, stream.get());
    std::exit(cudaStreamQuery(stream.get()) == cudaErrorNotReady ? went_well : 1);
  };
  const Outcome outcome = run_in_new_process(show_and_exit);
  EXPECT_EQ(outcome.status, went_well) << outcome.err;
  EXPECT_TRUE(appears(quarters_for(9)));
  close_as_user();
  EXPECT_TRUE(has_gone());
}

/// GStreamer's elements create their own contexts.
TEST_F(ImshowCudaConnection, TakesImagesFromAContextThatIsNotThePrimaryOne) {
  const cv::Mat pixels = noise_mat({64, 48}, CV_8UC4, 1);
  const SenderAndReceiver both;
  warm_up(both, put(noise_mat({64, 48}, CV_8UC4, 2)), nullptr);
  CUcontext own = nullptr;
  BLITLENS_DRIVER(cuCtxCreate_v4, &own, nullptr, 0, 0);
  both.send(put(pixels), nullptr);
  CUcontext current = nullptr;
  BLITLENS_DRIVER(cuCtxPopCurrent_v2, &current);
  EXPECT_EQ(current, own);
  both.sender->close();  // in another context than the one that sent
  BLITLENS_DRIVER(cuCtxDestroy_v2, own);
  EXPECT_TRUE(agrees(received_on_cuda(both.receive()), pixels));
}

}  // namespace
}  // namespace blitlens::test

#endif
