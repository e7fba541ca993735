#include "blitlens/tensor.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <set>
#include <stop_token>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "blitlens/cuda_streams.hpp"
#include "blitlens/video.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/clips.hpp"

namespace blitlens::test {
namespace {

template <class MemoryFixture>
class Tensors : public MemoryFixture {
 protected:
  using View = typename MemoryFixture::View;

  /// Puts the values in memory as bytes, and describes them as one row.
  template <class Stored>
  Tensor row_of(ElementType type, std::vector<Stored> values) {
    const int count = static_cast<int>(values.size());
    const cv::Mat bytes(1, count * int{sizeof(Stored)}, CV_8U, values.data());
    Tensor row = Tensor::of(rows_.emplace_back(MemoryFixture::put(bytes)));
    row.type = type;
    row.width = count;
    row.column_stride = sizeof(Stored);
    return row;
  }

  template <class Stored>
  std::vector<Stored> converted(const Tensor& row, ElementType type, float scale = 1) {
    std::vector<Stored> values(row.width);
    copy_tensor(row, row_of(type, values), {.scale = scale});
    MemoryFixture::fetch(rows_.back())
        .copyTo(cv::Mat(1, row.width * int{sizeof(Stored)}, CV_8U, values.data()));
    return values;
  }

  template <class Stored>
  std::vector<float> floats_of(ElementType type, std::vector<Stored> values) {
    return converted<float>(row_of(type, std::move(values)), ElementType::float32);
  }

  static View blank(cv::Size size, int type) {
    return MemoryFixture::put(cv::Mat::zeros(size, type));
  }

  static cv::Mat image_of(const Tensor& source, int type, const TensorConversion& conversion = {}) {
    const View target = blank(source.size(), type);
    copy_tensor(source, Tensor::of(target), conversion);
    return MemoryFixture::fetch(target);
  }

 private:
  std::vector<View> rows_;
};
using TensorMemories = testing::Types<OnHost, OnCuda>;
TYPED_TEST_SUITE(Tensors, TensorMemories, );

using testing::ElementsAre;
using testing::IsNan;

TYPED_TEST(Tensors, EachTypeKeepsItsValuesAsFloatsAndAnInexactLabelIsNan) {
  using enum ElementType;
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT(this->floats_of(boolean, std::vector<std::uint8_t>{0, 1, 7}), ElementsAre(0, 1, 1));
  EXPECT_THAT(this->floats_of(int8, std::vector<std::int8_t>{-128, 127}), ElementsAre(-128, 127));
  EXPECT_THAT(this->floats_of(uint8, std::vector<std::uint8_t>{0, 255}), ElementsAre(0, 255));
  EXPECT_THAT(this->floats_of(int16, std::vector<std::int16_t>{-100, 9}), ElementsAre(-100, 9));
  EXPECT_THAT(this->floats_of(uint16, std::vector<std::uint16_t>{65535}), ElementsAre(65535));
  EXPECT_THAT(this->floats_of(int32, std::vector<std::int32_t>{-1, 70001, 16777216, 16777217}),
              ElementsAre(-1, 70001, 16777216, IsNan()));
  EXPECT_THAT(this->floats_of(uint32, std::vector<std::uint32_t>{0x80000000, 0xFFFFFFFF}),
              ElementsAre(0x1p31F, IsNan()));
  EXPECT_THAT(this->floats_of(int64, std::vector<std::int64_t>{-100, -16777217, most, -most - 1}),
              ElementsAre(-100, IsNan(), IsNan(), -0x1p63F));
  EXPECT_THAT(this->floats_of(uint64, std::vector<std::uint64_t>{70001, ~std::uint64_t{0}}),
              ElementsAre(70001, IsNan()));
  EXPECT_THAT(this->floats_of(float16, std::vector<std::uint16_t>{0xC100, 0x0001, 0x7E00}),
              ElementsAre(-2.5F, 0x1p-24F, IsNan()));
  EXPECT_THAT(this->floats_of(bfloat16, std::vector<std::uint16_t>{0xC020, 0x7F80}),
              ElementsAre(-2.5F, INFINITY));
  EXPECT_THAT(this->floats_of(float64, std::vector{0.1, -1e300}), ElementsAre(0.1F, -INFINITY));
}

TYPED_TEST(Tensors, ATargetRoundsAndSaturatesAndItsOwnTypeKeepsEveryBit) {
  using enum ElementType;
  const Tensor floats = this->row_of(float32, std::vector{-1e30F, -2.5F, 0.6F, 1e30F, NAN});
  EXPECT_THAT(this->template converted<std::uint8_t>(floats, uint8), ElementsAre(0, 0, 1, 255, 0));
  EXPECT_THAT(this->template converted<std::int16_t>(floats, int16),
              ElementsAre(-32768, -2, 1, 32767, 0));
  EXPECT_THAT(this->template converted<std::int64_t>(floats, int64),
              ElementsAre(INT64_MIN, -2, 1, INT64_MAX, 0));
  EXPECT_THAT(this->template converted<std::uint16_t>(floats, bfloat16),
              ElementsAre(0xF14A, 0xC020, 0x3F1A, 0x714A, 0x7FC0));
  EXPECT_THAT(this->template converted<std::uint16_t>(floats, float16),
              ElementsAre(0xFC00, 0xC100, 0x38CD, 0x7C00, testing::Gt(0x7C00)));

  const Tensor wide = this->row_of(int64, std::vector<std::int64_t>{INT64_MAX, -16777217});
  EXPECT_THAT(this->template converted<std::int64_t>(wide.mirrored(), int64),
              ElementsAre(-16777217, INT64_MAX));
  EXPECT_THAT(this->template converted<std::uint8_t>(wide, uint8), ElementsAre(255, 0));
  const Tensor flags = this->row_of(boolean, std::vector<std::uint8_t>{0, 2});
  EXPECT_THAT(this->template converted<std::uint8_t>(flags, uint8, 255), ElementsAre(0, 255));
}

TYPED_TEST(Tensors, StridesRotateMirrorReorderAndRepeat) {
  for (const int type : {CV_8UC3, CV_16UC4, CV_32FC3}) {
    const cv::Mat pixels = noise_mat({261, 67}, type, 1);
    const auto stored = this->put(pixels);
    const Tensor tensor = Tensor::of(stored);
    EXPECT_TRUE(tensor.is_image());
    EXPECT_TRUE(agrees(this->image_of(tensor, type), pixels));

    cv::Mat expected;
    cv::rotate(pixels, expected, cv::ROTATE_90_CLOCKWISE);
    EXPECT_TRUE(agrees(this->image_of(tensor.rotated(90), type), expected));
    cv::flip(expected, expected, 1);
    EXPECT_TRUE(agrees(this->image_of(tensor.rotated(-270).mirrored(), type), expected));
    EXPECT_FALSE(tensor.mirrored().is_image());

    cv::cvtColor(pixels, expected, tensor.channels == 4 ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
    EXPECT_TRUE(
        agrees(this->image_of(tensor, type, {.channels = TensorConversion::swapped_red_and_blue}),
               expected));
    cv::Mat through_doubles;
    this->image_of(tensor, CV_64FC(tensor.channels)).convertTo(through_doubles, type);
    EXPECT_TRUE(agrees(through_doubles, pixels));

    Tensor repeated = tensor;
    repeated.row_stride = 0;
    EXPECT_TRUE(agrees(this->image_of(repeated, type), cv::repeat(pixels.row(0), pixels.rows, 1)));
  }
}

TYPED_TEST(Tensors, PlanesAreInterleavedOrMergedAsMasks) {
  const cv::Mat planes = (cv::Mat_<float>(3, 4) << 0, 1, 0, NAN, 0.5, 1, 1, 0, 0, 0, 1, 0.6);
  const auto stored = this->put(planes);
  Tensor chw = Tensor::of(stored);
  chw.height = 1;
  chw.channels = 3;
  chw.channel_stride = chw.row_stride;

  cv::Mat expected;
  cv::vconcat(planes, cv::Mat(1, 4, CV_32F, 9.0), expected);
  const TensorConversion with_alpha{.channels = {0, 1, 2, TensorConversion::filled}, .fill = 9};
  EXPECT_TRUE(
      agrees(this->image_of(chw, CV_32FC4, with_alpha), cv::Mat(expected.t()).reshape(4, 1)));

  const auto labels = this->blank({4, 1}, CV_16U);
  merge_masks(chw, Tensor::of(labels));
  EXPECT_THAT(cv::Mat_<std::uint16_t>(this->fetch(labels)), ElementsAre(0, 1, 2, 3));
}

TYPED_TEST(Tensors, BadArgumentsAreRefused) {
  const auto grey = this->blank({4, 2}, CV_16UC1);
  const auto colour = this->blank({4, 2}, CV_16UC3);
  const Tensor source = Tensor::of(grey);
  Tensor target = Tensor::of(colour);
  const auto copy = [&] { copy_tensor(source, target); };
  EXPECT_THAT(copy, is_refused_for("takes channel 1, and the source has 1"));
  EXPECT_THAT([&] { merge_masks(source, target); }, is_refused_for("one channel of uint16"));
  EXPECT_THAT([&] { copy_tensor(source.rotated(90), target); }, is_refused_for("2x4"));
  EXPECT_THAT([&] { source.rotated(45); }, is_refused_for("multiple of 90"));
  target.channel_stride = 0;
  EXPECT_THAT(copy, is_refused_for("stride of 0"));
  if (source.cuda_device) {
    target.channel_stride = 1;
    EXPECT_THAT(copy, is_refused_for("multiples of 2 bytes"));
    target.channel_stride = std::ptrdiff_t{1} << 40;
    EXPECT_THAT(copy, is_refused_for("larger than its allocation"));
  }
  target.cuda_device = 5;
  EXPECT_THAT(copy, is_refused_for("the target on cuda:5"));
}

TYPED_TEST(Tensors, AReaderWritesUprightRgbToEachPosition) {
  using Image = typename TestFixture::View;
  const std::filesystem::path clip =
      rotated_clip("tensor-turned.mp4",
                   make_clip("tensor.mp4", test_source(176, 144, 4) + " -pix_fmt yuv420p"), 90);
  VideoReader<Image> reader(clip, {.type = CV_8UC3});
  ASSERT_EQ(reader.upright_size(), cv::Size(144, 176));
  const std::vector<std::int64_t> numbers{3, 1, 3};
  const Image batch = this->blank({144, 3 * 176}, CV_8UC3);
  const auto part = [](std::size_t position) {
    return cv::Rect(0, 176 * static_cast<int>(position), 144, 176);
  };
  const std::vector<FrameInfo> infos = reader.read_frames_into(
      numbers, [&](const FrameToPlace& frame) { return Tensor::of(batch(part(frame.position))); });

  const auto stored = reader.read_frames(numbers);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    cv::Mat expected;
    cv::rotate(this->fetch(stored[i].picture), expected, cv::ROTATE_90_COUNTERCLOCKWISE);
    cv::cvtColor(expected, expected, cv::COLOR_BGR2RGB);
    EXPECT_TRUE(agrees(this->fetch(batch(part(i))), expected));
    EXPECT_EQ(infos[i].number, numbers[i]);
    EXPECT_EQ(infos[i].rotation, 0);
  }
  EXPECT_THAT([&] { reader.read_into([&](const FrameToPlace&) { return Tensor::of(batch); }); },
              is_refused_for("144x176"));
}

TEST(StoppedReader, ThrowsFromEveryCallThatReads) {
  std::stop_source stop;
  VideoReader<cv::Mat> reader(open_gop_clip(), {.stop = stop.get_token()});
  const auto is_stopped = testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("stopped"));
  cv::Mat image(reader.size(), CV_8UC3);
  int placed = 0;
  const auto place_and_stop = [&](const FrameToPlace& /*frame*/) {
    ++placed;
    stop.request_stop();
    return Tensor::of(image);
  };
  EXPECT_THAT([&] { reader.read_frames_into({1, 2, 3, 4}, place_and_stop); }, is_stopped);
  EXPECT_EQ(placed, 1);
  EXPECT_THAT([&] { reader.read(); }, is_stopped);
}

using CudaStreams = OnCuda;

TEST_F(CudaStreams, PooledMemoryIsOrderedByAFenceAndReused) {
  const cuda::DeviceScope scope(0);
  EXPECT_THAT([] { cuda::DeviceScope{cuda::count_devices()}; }, is_refused_for("the last device"));
  cudaStream_t stream = cuda::pooled_stream();
  EXPECT_NE(cuda::pooled_stream(), stream);
  const cv::Mat pixels = noise_mat({1024, 1024}, CV_8UC4, 1);
  const View source = put(pixels);
  std::set<void*> addresses;
  for (int round = 0; round < 200; ++round) {
    const cuda::PooledMemory memory(source.pitch() * 1024, stream);
    const View view = memory.view(source.size(), source.type(), source.pitch());
    EXPECT_EQ(cuda::device_of(memory.data()), 0);
    copy_tensor(Tensor::of(source), Tensor::of(view), {}, stream);
    const cuda::Fence written(stream);
    written.hold(nullptr);
    const cv::Rect corner(1016, 1016, 8, 8);
    ASSERT_TRUE(agrees(fetch(view(corner)), pixels(corner)));
    EXPECT_TRUE(written.is_done());
    addresses.insert(memory.data());
  }
  EXPECT_LT(addresses.size(), 100U);
}

TEST(CudaDevices, WithNoneTheScopeSaysWhy) {
  if (cuda::count_devices() == 0) {
    EXPECT_THAT([] { cuda::DeviceScope{0}; },
                testing::ThrowsMessage<std::runtime_error>(testing::ContainsRegex("CUDA|driver")));
  } else {
    EXPECT_NO_THROW(cuda::DeviceScope{0});
  }
}

}  // namespace
}  // namespace blitlens::test
