// Tests the CUDA API from a program that links its own CUDA runtime.

#include <future>
#include <thread>

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "blitlens/gl_interop.hpp"
#include "blitlens/video.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/memory.hpp"
#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

using CudaApi = OnCuda;

Owned<CUstream_st, cudaStreamDestroy> own_stream() {
  cudaStream_t stream = nullptr;
  cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return Owned<CUstream_st, cudaStreamDestroy>(stream);
}

TEST_F(CudaApi, AViewAndAGpuMatAreTheSameMemoryAndKeepItsOwner) {
  auto memory = std::make_shared<cuda::DeviceMemory>(100 * 20);
  const std::weak_ptr watch = memory;
  const auto start = reinterpret_cast<CUdeviceptr>(memory->start().pointer);
  std::optional mat =
      cuda::View(start, {20, 20}, CV_8UC4, 100, std::move(memory))(cv::Rect(2, 3, 10, 10))
          .gpu_mat();
  EXPECT_EQ(reinterpret_cast<CUdeviceptr>(mat->data), start + 308);
  EXPECT_EQ(cuda::View((*mat)(cv::Rect(1, 1, 4, 4))).address(), start + 412);
  std::optional<cuda::View> again = *mat;
  mat.reset();
  EXPECT_EQ(again->pitch(), 100U);
  EXPECT_FALSE(watch.expired());
  again.reset();
  EXPECT_TRUE(watch.expired());
}

TEST_F(CudaApi, RefusesHostMemoryAndRowsPastTheAllocation) {
  const cv::Mat pageable(8, 8, CV_8UC4);
  const cv::Mat pinned = cuda::pinned_mat({8, 8}, CV_8UC4);
  EXPECT_THAT([&] { cuda::View(cv::cuda::GpuMat(8, 8, CV_8UC4, pageable.data)); },
              is_refused_for("is not device memory: it is a host pointer"));
  EXPECT_THAT([&] { cuda::View(pinned.data, {8, 8}, CV_8UC4, 32); },
              is_refused_for("pinned memory"));
  const cuda::DeviceMemory nv12_surface(std::size_t{2048} * 1620);
  EXPECT_THAT([&] { cuda::View(nv12_surface.start().pointer, {640, 1700}, CV_8UC3, 2048); },
              is_refused_for("larger than its allocation"));
  EXPECT_THAT([&] { cuda::View(nv12_surface.start().pointer + 1, {2048, 1620}, CV_8U, 2048); },
              is_refused_for("there are 3317759"));
}

TEST_F(CudaApi, TakesManagedAndStreamOrderedMemory) {
  const cv::Mat pixels = noise_mat({16, 16}, CV_8UC4, 1);
  void* managed = nullptr;
  void* pooled = nullptr;
  cuda::check(cudaMallocManaged(&managed, 1024, cudaMemAttachGlobal), "cudaMallocManaged");
  cuda::check(cudaMallocAsync(&pooled, 1024, nullptr), "cudaMallocAsync");
  for (void* start : {managed, pooled}) {
    const cuda::View view(start, pixels.size(), CV_8UC4, 64,
                          std::shared_ptr<void>(start, cudaFree));
    cuda::copy(put(pixels), view, nullptr);
    EXPECT_TRUE(agrees(fetch(view), pixels));
  }
}

TEST_F(CudaApi, WorkWaitsOnTheCallersStreamAndNotOnTheHost) {
  const cv::Mat pixels = noise_mat({64, 48}, CV_8UC4, 2);
  cv::Mat pinned = cuda::pinned_mat(pixels.size(), CV_8UC4);
  const cuda::View surface = put(pixels);
  const cuda::View other = put(pixels);
  const auto stream = own_stream();
  const auto next_stream = own_stream();
  Filters filters({"dilate", "invert"});
  filters.run(other, stream.get());  // the first run allocates the buffers
  cudaStreamSynchronize(stream.get());
  const cv::Mat expected = fetch(other);

  std::promise<void> gate;
  std::future<void> opened = gate.get_future();
  cudaLaunchHostFunc(
      stream.get(),
      [](void* future) {
        static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(10));
      },
      &opened);
  filters.run(surface, stream.get());
  PendingCopy pending = cuda::copy(surface, pinned, stream.get());
  filters.run(other, next_stream.get());
  EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady);
  EXPECT_EQ(cudaStreamQuery(next_stream.get()), cudaErrorNotReady) << "they share scratch images";
  gate.set_value();
  pending.wait();
  EXPECT_TRUE(agrees(pinned, expected));
}

TEST_F(CudaApi, ARendererReadsTheImageInOrderOnTheCallersStream) {
  const cv::Mat first = noise_mat({64, 48}, CV_8UC4, 4);
  const cv::Mat second = noise_mat({64, 48}, CV_8UC4, 5);
  const cuda::View before = put(first);
  const cuda::View wanted = put(second);
  const auto stream = own_stream();
  Renderer renderer;
  for (const char* strategy : {"cuda-texture", "cuda-pinned", "cpu-upload"}) {
    if (shared_pipeline().prober().refusal_of(*find_strategy(strategy))) {
      continue;  // the doctor's tests check that each required strategy works
    }
    renderer.set_strategy(strategy);
    const cuda::View image = put(first);
    for (int i = 0; i < 4; ++i) {
      // Warm up, because an allocation would synchronise with the stream and hide a fault.
      renderer.render(image, stream.get());
    }
    cudaLaunchHostFunc(
        stream.get(), [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); },
        nullptr);
    cuda::copy(wanted, image, stream.get());
    const RenderedTexture texture = renderer.render({image, ChannelOrder::rgb}, stream.get());
    cuda::copy(before, image, stream.get());
    EXPECT_TRUE(agrees(pixels_of(texture), second)) << strategy;
  }
}

/// GStreamer's elements, for example, create their own CUDA contexts.
TEST_F(CudaApi, WorksInAContextThatIsNotThePrimaryOne) {
  Filters of_the_primary({"invert"});
  run(of_the_primary, put(cv::Mat(4, 4, CV_8UC4)));
  CUcontext own = nullptr;
  BLITLENS_DRIVER(cuCtxCreate_v4, &own, nullptr, 0, 0);
  {
    const cv::Mat pixels = noise_mat({16, 16}, CV_8UC4, 3);
    const cuda::View surface = put(pixels);
    Filters filters({"invert"});
    run(filters, surface);
    EXPECT_TRUE(agrees(fetch(surface), pixels ^ cv::Scalar(255, 255, 255, 0)));
    Renderer renderer;
    EXPECT_TRUE(agrees(pixels_of(render(renderer, {surface, ChannelOrder::rgb})), fetch(surface)));
    EXPECT_THAT(renderer.strategy(), testing::StartsWith("cuda-"));
    EXPECT_THAT([&] { run(of_the_primary, surface); }, is_refused_for("another CUDA context"));
    EXPECT_THAT([] { VideoReader<cuda::View>("any.mp4"); }, is_refused_for("primary context"));
  }
  CUcontext current = nullptr;
  BLITLENS_DRIVER(cuCtxGetCurrent, &current);
  EXPECT_EQ(current, own);
  BLITLENS_DRIVER(cuCtxDestroy_v2, own);
}

TEST_F(CudaApi, AGlImageIsAnArrayAndASurface) {
  skip_if_refused("cuda-texture",
                  shared_pipeline().prober().refusal_of(*find_strategy("cuda-texture")));
  if (IsSkipped()) {
    return;
  }
  const gl::Texture texture({33, 17});
  for (cuda::GlImage writer(texture.name(), Access::write); const unsigned seed : {1, 2}) {
    const cv::Mat pixels = noise_mat({33, 17}, CV_8UC4, seed);
    cuda::GlImage::Mapping mapped = writer.map(nullptr);
    cudaResourceDesc behind{};
    cuda::check(cudaGetSurfaceObjectResourceDesc(&behind, mapped.surface()), "the surface");
    cuda::check(cudaMemcpy2DToArray(behind.res.array.array, 0, 0, pixels.data, pixels.step,
                                    pixels.step, pixels.rows, cudaMemcpyHostToDevice),
                "cudaMemcpy2DToArray");
    mapped.unmap();
    EXPECT_THAT([&] { mapped.array(); }, is_refused_for("has ended"));
    EXPECT_TRUE(agrees(as_mat(texture.read()), pixels));
  }
  {
    const cv::Mat pixels = noise_mat({33, 17}, CV_8UC4, 3);
    Filters invert({"invert"});
    cuda::GlImage target(texture.name(), Access::write);
    invert.run(put(pixels), target.map(nullptr), nullptr);
    EXPECT_TRUE(agrees(as_mat(texture.read()), pixels ^ cv::Scalar(255, 255, 255, 0)));
  }
  const cv::Mat written = as_mat(texture.read());
  cuda::GlImage reader(texture.name(), Access::read);
  const cuda::GlImage::Mapping mapped = reader.map(nullptr);
  cv::Mat read(written.size(), CV_8UC4);
  cuda::check(cudaMemcpy2DFromArray(read.data, read.step, mapped.array(), 0, 0, read.step,
                                    read.rows, cudaMemcpyDeviceToHost),
              "cudaMemcpy2DFromArray");
  EXPECT_TRUE(agrees(read, written));
}

}  // namespace
}  // namespace blitlens::test
