// Injects faults into operations other than playback, which have no fallback. Each CUDA and OpenCL
// call fails in turn. The operation must either throw an error that names the call or give the
// correct result, and the next attempt must succeed.

#include <functional>
#include <future>

#include <gmock/gmock.h>

#include "blitlens/cuda_streams.hpp"
#include "blitlens/gl_interop.hpp"
#include "blitlens/renderer.hpp"
#include "blitlens/video.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/services.hpp"
#include "core/export/exporter.hpp"
#include "core/filters/catalogue.hpp"
#include "core/gl/texture_upload.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/fault_injector.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

/// Runs `operation` with a fault at each call site that it reaches. `operation` returns its output
/// image.
void expect_faults_to_be_reported(const std::function<cv::Mat()>& operation) {
  std::optional<CallSiteLog> site_log(std::in_place);
  const cv::Mat expected = operation();
  site_log.reset();
  int reported = 0;
  for (const Site& site : CallSiteLog::sites()) {
    SCOPED_TRACE(site.text());
    const FaultInjector injector(site, FaultKind::once);
    if (const auto failure = refusal_from([&] { EXPECT_TRUE(agrees(operation(), expected)); })) {
      EXPECT_THAT(failure->reason, testing::HasSubstr(site.call));
      ++reported;
    }
  }
  EXPECT_GT(reported, 0);
  EXPECT_TRUE(agrees(operation(), expected));
}

cv::Mat some_pixels() {
  return noise_mat({32, 16}, CV_8UC4, 1);
}

cv::Mat pixels_in(const gl::DeviceBuffer& buffer) {
  const gl::Texture texture({32, 16});
  Recorder recorder;
  gl::TextureUpload(texture).from(buffer, recorder);
  return as_mat(texture.read());
}

void skip_unless_working(const char* strategy) {
  skip_if_refused(strategy, shared_pipeline().prober().refusal_of(*find_strategy(strategy)));
}

/// Opens the backend, compiles a user's kernel, and renders a frame with it.
cv::Mat first_frame(const Strategy* strategy, bool is_from_nvdec = false) {
  const bool is_cuda = strategy->backend == &cuda_backend;
  const std::string kernel = fmt::format(
      "{0} void filter({1} const unsigned char* src, int a, {1} unsigned char* dst, int b, int w, "
      "int h, int frame) {{ dst[0] = 7; }}",
      is_cuda ? "extern \"C\" __global__" : "kernel", is_cuda ? "" : "global");
  Pipeline pipeline;
  pipeline.configure(
      {strategy,
       {Filter::parse("kernel:file=" + write_file(is_cuda ? "7.cu" : "7.cl", kernel).string())}});
  const Frame frame = noise_frame({nv12, {2, 2}}, 1);
  pipeline.render(is_from_nvdec ? cuda::upload_frame(pipeline.backends(), frame) : frame);
  if (is_cuda) {
    cuda::facts(pipeline.backends());
    cuda::measure_link(pipeline.backends());
  } else {
    opencl::facts(pipeline.backends());
    opencl::measure_link(pipeline.backends());
  }
  return as_mat(pipeline.read_back()).reshape(1)(cv::Rect(0, 0, 1, 1));
}

cv::Mat exported(const Strategy* strategy, DecoderChoice decoder) {
  ExportSetup setup{.input = counting_clip(), .output = scratch_folder() / "injected.nut"};
  setup.encoding.size = Size{160, 120};
  setup.encoding.codec = "ffv1";
  setup.to = 2;
  setup.backend = strategy->backend;
  setup.decoder = decoder;
  std::filesystem::remove(setup.output);
  if (const auto failure = refusal_from([&] { run_export(setup); })) {
    EXPECT_FALSE(std::filesystem::exists(setup.output));
    throw Unavailable(*failure);
  }
  VideoReader<cv::Mat> reader(setup.output);
  reader.seek(2);
  return reader.read().value_or(VideoFrame<cv::Mat>{}).picture;
}

using OpenClFaults = OnOpenCl;

TEST_F(OpenClFaults, AtTheStart) {
  const bool shares = is_required("nvdec") && is_required("opencl-pbo");
  expect_faults_to_be_reported([=] {
    return first_frame(find_strategy(shares ? "opencl-pbo" : "opencl-pageable"), shares);
  });
}

TEST_F(OpenClFaults, InExport) {
  expect_faults_to_be_reported(
      [] { return exported(find_strategy("opencl-pinned"), DecoderChoice::software); });
}

TEST_F(OpenClFaults, InTheLibrary) {
  const cl::CommandQueue other(context());
  Filters invert({"invert"});
  expect_faults_to_be_reported([&] {
    cv::Mat pixels = opencl::pinned_mat({32, 16}, CV_8UC4, queue());
    const opencl::View view = put(cv::Mat::zeros(pixels.size(), CV_8UC4));
    opencl::copy(put(some_pixels()), view, queue());
    invert.run(view, queue());
    invert.run(view, other());
    other.finish();
    opencl::copy(view, pixels, queue()).wait();

    const opencl::ImageView image(
        cl::Image2D(context(), CL_MEM_READ_WRITE, {CL_RGBA, CL_UNORM_INT8}, 32, 16)());
    opencl::copy(pixels, image, queue()).wait();
    cv::Mat shared = opencl::Svm(pixels.size(), CV_8UC4, queue()).map();
    opencl::copy(image, pixels, queue()).wait();
    pixels.copyTo(shared);
    return shared.clone();
  });
}

TEST_F(OpenClFaults, InARenderer) {
  const opencl::View image = put(noise_mat({32, 16}, CV_8UC3, 1));
  Renderer renderer("cpu-upload");
  renderer.render(image, queue());  // the first render adopts the image's context
  expect_faults_to_be_reported([&] { return pixels_of(renderer.render(image, queue())); });
}

TEST_F(OpenClFaults, InImshow) {
  expect_faults_to_be_reported([] {
    const SenderAndReceiver both;
    both.send(put(some_pixels()), queue());
    const Frame frame = both.receive();
    return blitlens::as_mat(std::get<HostPicture>(frame.picture), 0).clone();
  });
}

TEST_F(OpenClFaults, InSharingWithGl) {
  skip_unless_working("opencl-pbo");
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const cv::ocl::OpenCLExecutionContextScope scope(opencl::share_with_gl());
  expect_faults_to_be_reported([] {
    const gl::Texture texture({32, 16});
    opencl::GlImage::Mapping image =
        opencl::GlImage(context()(), texture.name(), Access::write).map(queue());
    opencl::copy(some_pixels(), image.image(), queue()).wait();
    image.unmap();

    const gl::DeviceBuffer buffer(rgba_bytes(texture.size()));
    opencl::GlBuffer::Mapping mapped =
        opencl::GlBuffer(context()(), buffer.name(), Access::write).map(queue());
    opencl::copy(as_mat(texture.read()), mapped.view({32, 16}, CV_8UC4, 128), queue()).wait();
    mapped.unmap();

    return pixels_in(buffer);
  });
}

using CudaFaults = OnCuda;

TEST_F(CudaFaults, AtTheStart) {
  expect_faults_to_be_reported([] { return first_frame(find_strategy("cuda-pinned")); });
}

TEST_F(CudaFaults, APboThatCannotBePinnedCostsOneMoreCopy) {
  const Frame frame = noise_frame({nv12, {70, 38}}, 1);
  const auto copies_on_the_host = [&] {
    FrameTimings latest;
    Pipeline pipeline({}, Recorder([&](const FrameTimings& timings) { latest = timings; }));
    pipeline.configure({find_strategy("cuda-pinned")});
    pipeline.render(frame);
    pipeline.finish();
    EXPECT_TRUE(is_within(1, pipeline.read_back(), reference::convert(frame)));
    return std::ranges::count(latest.stages, "to PBO",
                              [](const StageTiming& entry) { return entry.stage.name; });
  };
  {
    const CallSiteLog site_log;
    EXPECT_EQ(copies_on_the_host(), 0);
  }
  const std::set<Site> sites = CallSiteLog::sites();
  const auto pinning = std::ranges::find(sites, "cudaHostRegister", &Site::call);
  ASSERT_NE(pinning, sites.end());
  const FaultInjector injector(*pinning, FaultKind::every_time);
  EXPECT_EQ(copies_on_the_host(), 1);
}

TEST_F(CudaFaults, InExport) {
  expect_faults_to_be_reported(
      [] { return exported(find_strategy("cuda-pinned"), DecoderChoice::automatic); });
}

TEST_F(CudaFaults, InEachFilter) {
  std::vector<std::string> all;
  for (const auto& kind : filter_catalogue()) {
    all.emplace_back(kind.name);
  }
  expect_faults_to_be_reported([&] {
    const cuda::View view = View::allocate({32, 16}, CV_8UC4);
    cuda::copy(put(some_pixels()), view, nullptr);
    Filters filters(all);
    filters.run(
        cuda::Planes(put(noise_mat({32, 16}, CV_8U, 2)), put(noise_mat({16, 8}, CV_8UC2, 3))),
        nullptr);
    filters.run(view, nullptr);
    filters.run(put(noise_mat({32, 16}, CV_8UC3, 4)), nullptr);
    filters.run(view, std::bit_cast<cudaStream_t>(std::uintptr_t{2}));  // cudaStreamPerThread
    return fetch(view);
  });
}

TEST_F(CudaFaults, InReadingAndWritingVideo) {
  const auto copy_a_frame = [] {
    VideoReader<cuda::Planes> reader(counting_clip());
    VideoWriter writer(scratch_folder() / "injected.mkv", {.overwrite = true});
    const auto frame = reader.read();
    if (!frame) {
      throw Error("the clip is empty");
    }
    writer.write(*frame, nullptr);
    return fetch(frame->picture.y());
  };
  // A thread queries its CUDA context only once, so each attempt needs a new thread.
  expect_faults_to_be_reported([&] { return std::async(std::launch::async, copy_a_frame).get(); });
}

TEST_F(CudaFaults, InTensorsAndPools) {
  const View image = put(some_pixels());
  const auto mirror = [&] {
    const cuda::DeviceScope scope(image.device());
    const std::unique_ptr<api::CudaPools> pools = api::make_cuda_pools();
    cudaStream_t stream = pools->next_stream();
    const std::shared_ptr<void> memory = pools->allocate(image.pitch() * 16, stream);
    const View target(memory.get(), image.size(), image.type(), image.pitch());
    copy_tensor(Tensor::of(image).mirrored(), Tensor::of(target), {}, stream);
    const cuda::Fence written(stream);
    written.hold(nullptr);
    written.wait();
    return fetch(target);
  };
  // A thread retains its CUDA context only once, so each attempt needs a new thread.
  expect_faults_to_be_reported([&] { return std::async(std::launch::async, mirror).get(); });
}

TEST_F(CudaFaults, InARenderer) {
  const cuda::View image = put(noise_mat({32, 16}, CV_8UC3, 1));
  Renderer renderer("cuda-pageable");
  renderer.render(image, nullptr);  // the first render adopts the image's context
  expect_faults_to_be_reported([&] { return pixels_of(renderer.render(image, nullptr)); });
}

TEST_F(CudaFaults, InImshow) {
  expect_faults_to_be_reported([] {
    const SenderAndReceiver both;
    const View image = put(some_pixels());
    const View point = put((cv::Mat_<float>(1, 2) << 3, 4));
    TensorImage annotated{Tensor::of(image)};
    annotated.points = Tensor::of(point);
    Frame frame;
    for (std::uint32_t round = 0; round <= remote::slot_count; ++round) {  // reuses a buffer
      both.send(annotated);
      frame = both.receive();
    }
    EXPECT_EQ(frame.annotations->points.at(0).position, cv::Point2f(3, 4));
    return received_on_cuda(frame);
  });
}

TEST_F(CudaFaults, InSharingWithGl) {
  skip_unless_working("cuda-pbo");
  if (IsSkipped() || HasFailure()) {
    return;
  }
  expect_faults_to_be_reported([] {
    const gl::Texture texture({32, 16});
    cuda::GlImage::Mapping image = cuda::GlImage(texture.name(), Access::write).map(nullptr);
    Filters({"invert"}).run(put(some_pixels()), image, nullptr);
    image.unmap();
    return as_mat(texture.read());
  });
}

}  // namespace
}  // namespace blitlens::test
