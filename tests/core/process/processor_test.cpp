#include "core/process/processor.hpp"

#include <cmath>
#include <cstring>

#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/backend.hpp"
#include "core/image/mat.hpp"
#include "tests/core/export/reference.hpp"
#include "tests/core/process/each_backend.hpp"
#include "tests/support/conformance.hpp"

namespace blitlens::test {
namespace {

constexpr PixelFormat yuv420p10{Layout::planar, {2, 2}, 10};

/// A host buffer that holds a picture with a margin around each plane.
class PaddedSurface {
 public:
  explicit PaddedSurface(PictureFormat format)
      : format_(std::move(format)), bytes_(pitch() * rows(), blank) {}

  /// The whole buffer, margins included, as one grey plane.
  HostPicture whole() {
    return HostPicture::packed(
        {{Layout::grey}, {static_cast<int>(pitch()), static_cast<int>(rows())}}, bytes_.data());
  }
  std::span<std::uint8_t> bytes() { return bytes_; }

  template <class Address>
  Picture<Address> picture_from(Address start) const {
    Picture<Address> picture{format_};
    for (int plane = 0; plane < format_.pixel.plane_count(); ++plane) {
      picture.planes.at(plane) = {
          start + (((1 + (plane * (format_.size.height + 1))) * pitch()) + 2), pitch()};
    }
    return picture;
  }
  HostPicture picture() { return picture_from(bytes_.data()); }

  /// Checks that the planes match `source` and that the margins are untouched. It resets each
  /// checked sample to `blank`, and then expects the whole buffer to be blank.
  testing::AssertionResult holds(const Image& source) {
    const PixelFormat& pixel = format_.pixel;
    for (int c = 0; c < 3; ++c) {
      const Plane<HostAddress> plane = picture().components().at(c);
      const Size size = format_.plane_size(c);
      const std::size_t step = pixel.layout == Layout::semi_planar && c > 0 ? 2 : 1;
      for (int i = 0; i < size.width * size.height; ++i) {
        const Point at{i % size.width, i / size.width};
        std::uint8_t* sample = plane.row(at.y) + (at.x * step * pixel.sample_bytes());
        unsigned stored = 0;
        std::memcpy(&stored, sample, pixel.sample_bytes());
        std::memset(sample, blank, pixel.sample_bytes());
        const double code = std::ldexp(stored, -pixel.shift);
        const double expected = reference::yuv_sample(source, format_, c, at);
        if (std::abs(code - expected) > 0.502 || code != std::floor(code)) {
          return testing::AssertionFailure() << fmt::format(
                     "{} at {},{} of {}x{} {} is {}, and should be {}", "YUV"[c], at.x, at.y,
                     format_.size.width, format_.size.height, describe(format_), code, expected);
        }
      }
    }
    const auto touched = std::ssize(bytes_) - std::ranges::count(bytes_, blank);
    return testing::AssertionResult(touched == 0) << touched << " bytes outside were written";
  }

 private:
  static constexpr std::uint8_t blank = 0xa5;

  std::size_t pitch() const { return (format_.extent(0).row_bytes * 2) + 10; }
  std::size_t rows() const { return 1 + (3 * (format_.size.height + 1)); }

  PictureFormat format_;
  std::vector<std::uint8_t> bytes_;
};

/// Calls `check(RGBA frame, format)` for each YUV format.
void for_each_yuv_format(const auto& check) {
  for (const PixelFormat& pixel :
       {nv12, yuv420p, p010, yuv420p10, PixelFormat{Layout::planar, {2, 1}},
        PixelFormat{Layout::planar, {1, 1}}}) {
    for (const Size size : {Size{1, 1}, {2, 2}, {3, 5}, {41, 1}, {64, 16}, {131, 35}}) {
      check(next_frame({rgba, size}, 12), PictureFormat{pixel, size});
    }
  }
  for (int siting = 0; const Matrix matrix : std::span(all_matrices).first(6)) {  // all but ICtCp
    for (const Range range : all_ranges) {
      for (const PixelFormat& pixel : {yuv420p, p010}) {
        check(next_frame({rgba, {13, 9}}),
              PictureFormat{pixel, {13, 9}, {matrix, range, static_cast<Siting>(siting)}});
      }
    }
    ++siting;
  }
}

class EachBackend : public OnEachBackend {
 protected:
  static Image render(const Frame& frame, Orientation turn, Size size) {
    Image image(size);
    processor().render(frame, {turn, size, HostPicture{{.size = size}, {image.view().plane}}});
    return image;
  }
};

TEST_P(EachBackend, ConvertsToYuvAndWritesNothingElse) {
  for_each_yuv_format([&](const Frame& frame, const PictureFormat& format) {
    PaddedSurface surface(format);
    processor().render(frame, {{}, format.size, surface.picture()});
    EXPECT_TRUE(surface.holds(reference::convert(frame)));
  });
}

TEST_P(EachBackend, PadsYuvWithTheLastColumnAndRow) {
  const Frame frame = next_frame({rgba, {7, 5}});
  for (const Size padded : {Size{8, 6}, {16, 16}}) {
    PaddedSurface surface({nv12, padded});
    processor().render(frame, {{}, {7, 5}, surface.picture()});
    EXPECT_TRUE(surface.holds(reference::convert(frame)));
  }
}

TEST_P(EachBackend, RefusesATargetThatItCannotFill) {
  const Frame frame = next_frame({rgba, {8, 8}});
  PaddedSurface surface(PictureFormat{nv12, {8, 6}});
  EXPECT_THROW(processor().render(frame, {{}, {8, 8}, surface.picture()}), Error);
}

TEST_P(EachBackend, WritesARegionBackIntoQuarterChromaAndICtCp) {
  const Size size{16, 12};
  const Rect region{4, 4, {8, 4}};
  for (const PictureFormat& format :
       {PictureFormat{{Layout::planar, {4, 1}}, size},
        PictureFormat{{Layout::planar, {4, 4}}, size},
        PictureFormat{yuv420p10, size, {.matrix = Matrix::ictcp, .transfer = Transfer::pq}},
        PictureFormat{yuv420p10, size, {.matrix = Matrix::ictcp, .transfer = Transfer::hlg}}}) {
    SCOPED_TRACE(describe(format));
    const auto rendered = [&](const Frame& frame, const FilterChain& chain,
                              const PictureFormat& target, std::vector<std::uint8_t>& bytes) {
      bytes.resize(target.bytes());
      const HostPicture picture = HostPicture::packed(target, bytes.data());
      processor().configure(processor().backend(), chain);
      processor().render(frame,
                         {.size = size, .target = picture, .keeps_yuv = target == frame.format()});
      return Frame{.picture = picture};
    };
    const PictureFormat shown{rgba16, size, {.range = Range::full}};
    const FilterChain chain{Filter::parse("invert:region=8x4+4+4")};
    std::array<std::vector<std::uint8_t>, 5> bytes;

    // One colour in all of the picture, so that interpolating its chroma changes nothing.
    cv::Mat colour(12, 16, CV_8UC4, cv::Scalar(150, 110, 90, 255));
    const PictureFormat rgb{rgba, size, {.range = Range::full}};
    const Frame flat = rendered({.picture = as_picture(colour, rgb)}, {}, format, bytes[0]);
    const Frame written = rendered(flat, chain, format, bytes[1]);
    const auto middle_of = [](const Frame& frame) {
      return cv::Vec4d(as_mat(std::get<HostPicture>(frame.picture), 0).at<cv::Vec4w>(5, 7)) / 257;
    };
    EXPECT_LT(cv::norm(middle_of(rendered(flat, {}, shown, bytes[2])), cv::Vec4d(150, 110, 90, 255),
                       cv::NORM_INF),
              2);
    if (format.pixel.subsampling.height < 4) {  // or else the row has chroma from outside too
      EXPECT_LT(cv::norm(middle_of(rendered(written, {}, shown, bytes[3])),
                         cv::Vec4d(105, 145, 165, 255), cv::NORM_INF),
                3);
    }

    const Frame noise = next_frame(format);
    const Frame result = rendered(noise, chain, format, bytes[4]);
    for (int plane = 0; plane < 3; ++plane) {
      const Size block = plane == 0 ? Size{1, 1} : format.pixel.subsampling;
      cv::Mat changed = as_mat(std::get<HostPicture>(noise.picture), plane) !=
                        as_mat(std::get<HostPicture>(result.picture), plane);
      EXPECT_GT(cv::countNonZero(changed), 0);
      changed(cv::Rect(region.x / block.width, region.y / block.height,
                       region.size.width / block.width, region.size.height / block.height)) = 0;
      EXPECT_EQ(cv::countNonZero(changed), 0) << "plane " << plane;
    }
  }
  processor().configure(processor().backend(), FilterChain{});
}

TEST_P(EachBackend, ShrinksByAreaAndGrowsByASpline) {
  const Frame frame = next_frame({rgba, {90, 42}});
  for (const Size size : {Size{45, 21}, {37, 11}, {1, 1}, {89, 42}, {135, 50}, {20, 97}}) {
    EXPECT_TRUE(is_within(1, render(frame, {}, size),
                          reference::resample(reference::convert(frame), size)));
  }
}

TEST_P(EachBackend, TurnsExactlyAndBeforeScaling) {
  const Frame frame = next_frame({rgba, {37, 22}});
  for (int bits = 0; bits < 8; ++bits) {
    const Orientation turn{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    const Image turned = upright(reference::convert(frame), turn);
    EXPECT_TRUE(is_within(0, render(frame, turn, turned.size()), turned));
    EXPECT_TRUE(is_within(1, render(frame, turn, {15, 40}), reference::resample(turned, {15, 40})));
  }
}

TEST_P(EachBackend, CropsBeforeTurning) {
  const Frame frame = next_frame({rgba, {37, 22}});
  const Rect crop{5, 3, {19, 7}};
  Image expected(crop.size);
  Image whole = reference::convert(frame);
  copy_pixels(HostPicture{{.size = whole.size()}, {whole.view().plane}}.region(crop).plane_view(0),
              expected.view());
  for (const Orientation turn : {Orientation{}, Orientation{true, true, false}}) {
    Image actual(turn.upright(crop.size));
    processor().render(frame,
                       {.turn = turn,
                        .size = actual.size(),
                        .target = HostPicture{{.size = actual.size()}, {actual.view().plane}},
                        .crop = crop});
    EXPECT_TRUE(is_within(0, actual, upright(expected, turn)));
  }
}

TEST_P(EachBackend, KeepsEveryYuvSampleOutsideARegionOfATurnedFrame) {
  processor().configure(*GetParam().backend,
                        FilterChain{Filter::parse("difference:region=2x8+30+40")});
  constexpr Size size{96, 48};
  for (const PictureFormat& format : {PictureFormat{yuv420p, size},
                                      {yuv420p, size, {.has_field_chroma = true}},
                                      {{Layout::grey}, size, {.range = Range::limited}}}) {
    Frame frame = next_frame(format);
    frame.presentation.number = 1;
    frame.presentation.orientation = {.transpose = true, .flip_x = true};
    const auto& before = std::get<HostPicture>(frame.picture);
    // With the same picture before it, the region turns black.
    frame.previous = std::make_shared<Frame>(Frame{.picture = before});
    const Frame result = next_frame(format);
    const auto& after = std::get<HostPicture>(result.picture);
    processor().reset_history();
    processor().render(frame, {.size = format.size, .target = after, .keeps_yuv = true});

    // The two stored rows share a row of chroma, or have one of each field.
    const cv::Rect luma(40, 16, 8, 2);
    const cv::Rect chroma(20, 8, 4, format.has_field_chroma() ? 2 : 1);
    EXPECT_EQ(cv::countNonZero(as_mat(after, 0)(luma) != 16), 0);
    for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
      cv::Mat is_changed = as_mat(before, plane) != as_mat(after, plane);
      const cv::Rect area = plane == 0 ? luma : chroma;
      EXPECT_GT(cv::countNonZero(is_changed(area).row(area.height - 1)), 0);
      is_changed(area) = 0;
      EXPECT_EQ(cv::countNonZero(is_changed), 0) << "in plane " << plane;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Export, EachBackend, backends_without_gl(), backend_name);

TEST(ExportInPlace, CudaWritesYuvIntoAPaddedSurface) {
  Processor processor;
  Backends& backends = processor.backends();
  skip_if_refused("cuda-pinned",
                  refusal_from([&] { processor.configure_for_memory(&cuda_backend, {}); }));
  if (&processor.backend() != &cuda_backend) {
    return;
  }
  for_each_yuv_format([&](const Frame& frame, const PictureFormat& format) {
    PaddedSurface surface(format);
    const Frame resident = cuda::upload_frame(backends, {surface.whole()});
    const CudaAddress start = std::get<CudaPicture>(resident.picture).planes[0].start;
    processor.render(cuda::upload_frame(backends, frame),
                     {{}, format.size, surface.picture_from(start)});
    Recorder untimed;
    copy_planes(std::get<HostPicture>(cuda::download(backends, resident, untimed).picture),
                surface.whole());
    EXPECT_TRUE(surface.holds(reference::convert(frame)));
  });
}

TEST(ExportInPlace, OpenclWritesYuvIntoAPaddedSurface) {
  opencl::Backend* backend = nullptr;
  skip_if_refused("opencl-pinned", refusal_from([&] {
                    backend = &shared_pipeline().backends().get<opencl::Backend>();
                  }));
  if (backend == nullptr) {
    return;
  }
  const cl::CommandQueue& queue = backend->stream().get();
  const auto upload = [&](std::span<const std::uint8_t> bytes) {
    opencl::DeviceMemory memory(backend->device(), bytes.size());
    EXPECT_EQ(queue.enqueueWriteBuffer(memory.buffer(), CL_TRUE, 0, bytes.size(), bytes.data()), 0);
    return memory;
  };
  for_each_yuv_format([&](const Frame& frame, const PictureFormat& format) {
    const Image image = reference::convert(frame);
    PaddedSurface surface(format);
    const opencl::DeviceMemory source = upload(image.bytes());
    const opencl::DeviceMemory target = upload(surface.bytes());
    const OpenClPicture planes = surface.picture_from(target.start());
    backend->launch(float_call::to_planes(FloatImage::of(rgba, format.size), format),
                    {.source = opencl::DevicePixels::packed({.size = format.size}, source.start()),
                     .planes = &planes},
                    {}, backend->stream());
    ASSERT_EQ(queue.enqueueReadBuffer(target.buffer(), CL_TRUE, 0, surface.bytes().size(),
                                      surface.bytes().data()),
              0);
    EXPECT_TRUE(surface.holds(image));
  });
}

}  // namespace
}  // namespace blitlens::test
