#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <vector>

#include <unistd.h>

#include "tests/core/api/imshow_fixture.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"

namespace blitlens::test {
namespace {

/// Holds up a queue for as long as it exists.
class QueueGate : Immovable {
 public:
  explicit QueueGate(const cl::CommandQueue& queue) : opening_(queue.getInfo<CL_QUEUE_CONTEXT>()) {
    const std::vector<cl::Event> events{opening_};
    queue.enqueueBarrierWithWaitList(&events);
  }
  ~QueueGate() { opening_.setStatus(CL_COMPLETE); }

 private:
  cl::UserEvent opening_;
};

class ImshowOpenClConnection : public OnOpenCl {
 protected:
  static cv::Mat received(const SenderAndReceiver& both) {
    const Frame frame = both.receive();
    return blitlens::as_mat(std::get<HostPicture>(frame.picture), 0).clone();
  }
};

TEST_F(ImshowOpenClConnection, DownloadsInQueueOrderWithoutWaiting) {
  const cv::Mat wanted = noise_mat({33, 21}, CV_8UC3, 1);
  const View other = put(noise_mat({33, 21}, CV_8UC3, 2));
  const View source = put(wanted);
  const View image = put(noise_mat({33, 21}, CV_8UC3, 3));
  const SenderAndReceiver both;
  {
    const QueueGate gate(cl::CommandQueue(queue(), true));
    opencl::copy(source, image, queue());
    both.send(image, queue());
    opencl::copy(other, image, queue());
    EXPECT_FALSE(next_received(*both.receiver, std::chrono::milliseconds(50)));
    EXPECT_EQ(both.receiver->status().live.problem, "");
  }
  EXPECT_TRUE(agrees(received(both), wanted));
}

TEST_F(ImshowOpenClConnection, ASlowQueueDoesNotOverwriteANewerImage) {
  const cv::Mat wanted = noise_mat({64, 48}, CV_8UC4, 1);
  const cv::Mat large = noise_mat({1200, 1000}, CV_8UC1, 3);
  const View older = put(noise_mat({64, 48}, CV_8UC4, 2));
  const View newer = put(wanted);
  const View outgrowing = put(large);
  const cl::CommandQueue slow(context());
  const SenderAndReceiver both;
  const auto send_behind_older_images = [&](const auto& send) {
    {
      const QueueGate gate(slow);
      both.send(older, slow());
      both.send(older, slow());
      send();  // into the slot of the first
    }
    slow.finish();
    return received(both);
  };
  EXPECT_TRUE(agrees(send_behind_older_images([&] { both.send(newer, queue()); }), wanted));
  EXPECT_TRUE(agrees(send_behind_older_images([&] { both.send(wanted); }), wanted));
  EXPECT_TRUE(agrees(send_behind_older_images([&] { both.send(outgrowing, queue()); }), large));
}

/// A user event alone would not show a driver that waits for running commands.
TEST_F(ImshowOpenClConnection, DoesNotWaitForAKernelThatIsRunning) {
  const cl::CommandQueue commands(queue(), true);
  if (commands.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_TYPE>() != CL_DEVICE_TYPE_GPU) {
    skip_if_refused("opencl-pbo", Refusal{"the OpenCL device is not a GPU", ""});
    return;
  }
  const cl::Program program(
      context(),
      "kernel void slow(global uint* x) { uint v = x[0]; for (int i = 0; i < 60000000; ++i) "
      "v = v * v + i; x[0] = v; }",
      true);
  cl::Kernel kernel(program, "slow");
  const cl::Buffer state = buffer_of(4);
  kernel.setArg(0, state);
  const cv::Mat pixels = noise_mat({1920, 1080}, CV_8UC4, 1);
  const View image = put(pixels);
  const SenderAndReceiver both;
  for (std::uint32_t round = 0; round < remote::slot_count; ++round) {
    both.send(image, queue());
    both.receive();
  }
  cl::Event slow;
  ASSERT_EQ(commands.enqueueNDRangeKernel(kernel, {}, cl::NDRange(1), {}, nullptr, &slow),
            CL_SUCCESS);
  commands.flush();
  both.send(image, queue());
  EXPECT_GT(slow.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE) << "the sender waited";
  EXPECT_TRUE(agrees(received(both), pixels));
}

TEST_F(ImshowOpenClConnection, AProgramThatExitsWaitsForItsLastImage) {
  const auto show_and_exit = [] {
    setenv("BLITLENS_VIEWER", "true", 1);
    setenv("DISPLAY", "unused", 0);
    const cv::UMat image = noise_mat({8, 8}, CV_8U, 1).getUMat(cv::ACCESS_READ).clone();
    const cl::CommandQueue commands(queue(), true);
    commands.finish();
    static std::atomic<bool> is_opening = false;
    // This handler runs after imshow's own.
    static_cast<void>(std::atexit([] { _exit(is_opening ? went_well : 1); }));
    auto gate = std::make_unique<QueueGate>(commands);
    imshow("last", image);
    std::thread([gate = std::move(gate)] {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      is_opening = true;
    }).detach();
    std::exit(2);
  };
  const Outcome outcome = run_in_new_process(show_and_exit);
  EXPECT_EQ(outcome.status, went_well) << outcome.err;
}

}  // namespace
}  // namespace blitlens::test
