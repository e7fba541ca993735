// A faster filters/kernels/float/to_planes.h for RGBA8 and RGBA16, a row at a time.
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"

namespace blitlens::cpu {
namespace {

/// Writes one row of chroma at a time, with the luma rows that it covers.
class YuvRowWriter {
 public:
  YuvRowWriter(const kernels::FloatArguments& arguments, const HostPixels& source,
               const HostPicture& target)
      : c_(arguments.to_yuv),
        is_deep_source_(arguments.source.sample == kernels::unorm16),
        source_(source),
        yuv_(target.components()),
        chroma_width_(target.format.chroma_size().width),
        luma_(c_.width),
        pairs_(std::size_t{2} * chroma_width_) {
    for (Chroma& chroma : chroma_) {
      chroma.padded.resize(c_.width + kernels::footprint_length);
      chroma.halved.resize(chroma_width_);
    }
  }

  void write(int chroma_row) {
    for (Chroma& chroma : chroma_) {
      std::ranges::fill(chroma.padded, 0);
    }
    const int top = chroma_row * c_.down.step;
    for (int y = top - 1; const float weight : c_.down.weights) {
      if (weight > 0) {
        convert_row(std::clamp(y, 0, source_.size.height - 1), weight);
      }
      if (y >= top && y < std::min(top + c_.down.step, c_.height)) {
        std::fill(luma_.begin() + source_.size.width, luma_.end(), luma_[source_.size.width - 1]);
        store(luma_.data(), c_.width, yuv_[0], y);
      }
      ++y;
    }

    const float* u = subsample(chroma_[0]);
    const float* v = subsample(chroma_[1]);
    if (c_.chroma_step == 2) {
      simd_->interleave(u, v, chroma_width_, pairs_.data());
      store(pairs_.data(), 2 * chroma_width_, yuv_[1], chroma_row);
    } else {
      store(u, chroma_width_, yuv_[1], chroma_row);
      store(v, chroma_width_, yuv_[2], chroma_row);
    }
  }

 private:
  struct Chroma {
    std::vector<float> padded;  ///< a value for each pixel, from column -1
    std::vector<float> halved;
  };

  void convert_row(int y, float chroma_weight) {
    const YuvCodes out{luma_.data(), &chroma_[0].padded[1], &chroma_[1].padded[1]};
    if (is_deep_source_) {
      simd_->words.to_yuv(samples_in<std::uint16_t>(source_.plane, y), c_, chroma_weight,
                          source_.size.width, out);
    } else {
      simd_->bytes.to_yuv(source_.plane.row(y), c_, chroma_weight, source_.size.width, out);
    }
  }

  const float* subsample(Chroma& chroma) const {
    std::vector<float>& padded = chroma.padded;
    padded[0] = padded[1];
    std::fill(padded.begin() + 1 + source_.size.width, padded.end(), padded[source_.size.width]);
    if (c_.across.step == 1) {
      return &padded[1];
    }
    simd_->halve_width(&padded[1], c_.across, chroma_width_, chroma.halved.data());
    return chroma.halved.data();
  }

  void store(const float* codes, int count, const Plane<HostAddress>& plane, int y) const {
    if (c_.storage.bytes == 1) {
      simd_->bytes.round(codes, c_.storage, count, plane.row(y));
    } else {
      simd_->words.round(codes, c_.storage, count, samples_in<std::uint16_t>(plane, y));
    }
  }

  const RowKernels* simd_ = &row_kernels();
  kernels::YuvConversion c_;
  bool is_deep_source_;
  HostPixels source_;
  std::array<Plane<HostAddress>, 4> yuv_;
  int chroma_width_;
  std::vector<float> luma_;
  std::array<Chroma, 2> chroma_;
  std::vector<float> pairs_;
};

}  // namespace

void rgba_to_yuv(const kernels::FloatArguments& arguments, const HostPixels& source,
                 const HostPicture& target) {
  const int chroma_height = target.format.chroma_size().height;
  constexpr int rows_per_task = 16;
  cv::parallel_for_(
      cv::Range(0, chroma_height),
      [&](const cv::Range& rows) {
        YuvRowWriter writer(arguments, source, target);
        for (int row = rows.start; row < rows.end; ++row) {
          writer.write(row);
        }
      },
      divide_up(chroma_height, rows_per_task));
}

}  // namespace blitlens::cpu
