// The arithmetic of filters/kernels/convert.h, a row at a time.
#include "core/backends/cpu/convert.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/packed.hpp"
#include "core/backends/cpu/point_op.hpp"
#include "core/backends/cpu/prelude.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::cpu {
namespace {

/// U and V, interpolated to every pixel of a luma row.
class ChromaInterpolator {
 public:
  ChromaInterpolator(const kernels::Conversion& conversion, const HostPicture& source)
      : c_(conversion), yuva_(source.components()), count_(c_.across.last + 1) {
    for (Component& component : components_) {
      component.padded.resize(count_ + 2);
      component.pixels.resize(c_.width + 1);
    }
  }

  /// The result is valid until the next call.
  template <class Sample>
  YuvRow<Sample> row(int y) {
    const auto [above, below, share] =
        kernels::on_cpu::chroma_rows_of(y, c_.down, c_.has_field_chroma);
    const auto in = [&](int plane, int row) { return samples_in<Sample>(yuva_.at(plane), row); };
    auto& [u, v] = components_;
    const IntegerKernels<Sample>& simd = simd_->of<Sample>();
    if (c_.chroma_step == 2) {
      simd.blend_pairs(in(1, above), in(1, below), share, count_, &u.padded[1], &v.padded[1]);
    } else {
      simd.blend(in(1, above), in(1, below), share, count_, &u.padded[1]);
      simd.blend(in(2, above), in(2, below), share, count_, &v.padded[1]);
    }
    return {in(0, y), along_row(u), along_row(v),
            c_.alpha_gain > 0 ? yuva_[alpha_plane].row(y) : nullptr};
  }

 private:
  struct Component {
    std::vector<float> padded;  ///< a value for each chroma column, and a spare one at each end
    std::vector<float> pixels;
  };

  const float* along_row(Component& component) const {
    float* column = &component.padded[1];
    if (c_.across.scale == 1) {
      return column;
    }
    float* pixel = component.pixels.data();
    if (c_.across.scale == 0.5F) {
      column[-1] = column[0];
      column[count_] = column[count_ - 1];
      simd_->double_width(column, c_.across.offset, count_, pixel);
    } else {
      for (int x = 0; x < c_.width; ++x) {
        const auto [before, after, share] = kernels::on_cpu::neighbours_of(x, c_.across);
        pixel[x] = column[before] + ((column[after] - column[before]) * share);
      }
    }
    return pixel;
  }

  const RowKernels* simd_ = &row_kernels();
  kernels::Conversion c_;
  std::array<Plane<HostAddress>, 4> yuva_;
  int count_;
  std::array<Component, 2> components_;
};

void convert_planes(const HostPicture& source, const HostPixels& target,
                    const PointOpArgs<HostPixels>& point_args) {
  const kernels::Conversion c = conversion_for(source.format);
  const RowKernels& simd = row_kernels();
  const bool is_filtered = !point_args.filters.steps().empty();
  const auto convert_rows = [&](const cv::Range& rows) {
    ChromaInterpolator chroma(c, source);
    // Rows are filtered in this buffer, because the target may be slow to read.
    std::vector<std::uint32_t> pixels(is_filtered ? c.width : 0);
    for (int y = rows.start; y < rows.end; ++y) {
      if (source.format.pixel.sample_bytes() == 2) {
        simd.words.to_rgba(chroma.row<std::uint16_t>(y), c,
                           samples_in<std::uint16_t>(target.plane, y));
      } else if (is_filtered) {
        simd.bytes.to_rgba(chroma.row<std::uint8_t>(y), c,
                           reinterpret_cast<std::uint8_t*>(pixels.data()));
        point_op_row(pixels, y, point_args);
        std::memcpy(target.plane.row(y), pixels.data(), std::span(pixels).size_bytes());
      } else {
        simd.bytes.to_rgba(chroma.row<std::uint8_t>(y), c, target.plane.row(y));
      }
    }
  };
  constexpr int rows_per_task = 32;
  cv::parallel_for_(cv::Range(0, target.size.height), convert_rows,
                    divide_up(target.size.height, rows_per_task));
}

}  // namespace

void convert(const HostPicture& source, const HostPixels& target,
             const PointOpArgs<HostPixels>& point_args) {
  if (source.format.pixel.layout == Layout::rgba) {
    point_op({source.planes[0], source.format.size}, target, point_args);
    return;
  }
  if (source.format.pixel.is_packed()) {
    from_packed(source, target, point_args);
    return;
  }
  convert_planes(source, target, point_args);
}

void yuv_to_rgba16(const HostPicture& source, const HostPixels& target) {
  convert_planes(source, target, {});
}

}  // namespace blitlens::cpu
