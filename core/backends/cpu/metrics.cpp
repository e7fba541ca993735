// PSNR and SSIM of integer samples, with the row kernels. Each thread sweeps down strips of blocks.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"

namespace blitlens::cpu {
namespace {

constexpr int blocks_down_a_strip = 16;

/// Provides one component of a picture as rows of whole blocks of `Code`, padded with zeros. Rows
/// that are like that already are read in place.
template <class Code>
class ComponentRows {
 public:
  ComponentRows(const HostPixels& plane, const kernels::Storage& storage,
                const kernels::ComparedComponent& component)
      : plane_(plane),
        storage_(storage),
        component_(component),
        padded_width_(static_cast<std::size_t>(divide_up(plane.size.width, kernels::ssim_block)) *
                      kernels::ssim_block),
        copies_((kernels::ssim_block + 1) * padded_width_),
        gathered_(plane.size.width) {}

  /// Valid until the next call.
  BlockRows<Code> at(int block_row) {
    BlockRows<Code> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const int y = (block_row * kernels::ssim_block) + static_cast<int>(i);
      Code* copy = &copies_[i * padded_width_];
      if (y >= plane_.size.height) {
        rows.at(i) = &copies_[rows.size() * padded_width_];  // this row stays zero
      } else if (storage_.sample == kernels::unorm8) {
        rows.at(i) = row_of<std::uint8_t>(y, copy);
      } else {
        rows.at(i) = row_of<std::uint16_t>(y, copy);
      }
    }
    return rows;
  }

 private:
  template <class Stored>
  const Code* row_of(int y, Code* copy) {
    const IntegerKernels<Stored>& loops = row_kernels().of<Stored>();
    const Stored* samples = samples_in<Stored>(plane_.plane, y) + component_.channel;
    const int width = plane_.size.width;
    if constexpr (sizeof(Code) == sizeof(Stored)) {
      if (component_.gain == 1) {
        if (storage_.channels == 1 && std::cmp_equal(width, padded_width_)) {
          return samples;
        }
        loops.gather(samples, storage_.channels, width, copy);
        return copy;
      }
    }
    if constexpr (sizeof(Code) == 2) {
      if (storage_.channels > 1) {
        auto* gathered = reinterpret_cast<Stored*>(gathered_.data());
        loops.gather(samples, storage_.channels, width, gathered);
        samples = gathered;
      }
      loops.rescale(samples, component_.gain, width, copy);
    }
    return copy;
  }

  HostPixels plane_;
  kernels::Storage storage_;
  kernels::ComparedComponent component_;
  std::size_t padded_width_;
  std::vector<Code> copies_;
  std::vector<std::uint16_t> gathered_;
};

template <class Code>
void compare_strips(const kernels::FloatArguments& a, const Backend::Operands& operands,
                    const cv::Range& strips, ResultWords results) {
  const RowKernels& loops = row_kernels();
  ComponentRows<Code> one(operands.source, a.source, a.comparing.source);
  ComponentRows<Code> other(operands.other, a.other, a.comparing.other);
  const int across = divide_up(a.width, kernels::ssim_block);
  const int down = divide_up(a.height, kernels::ssim_block);
  const int windows_across = std::max((a.width / kernels::ssim_block) - 1, 0);
  const int whole_blocks_down = a.height / kernels::ssim_block;

  std::array<std::vector<float>, 8> rows;
  rows.fill(std::vector<float>(across));
  BlockSums above{rows[0].data(), rows[1].data(), rows[2].data(), rows[3].data()};
  BlockSums below{rows[4].data(), rows[5].data(), rows[6].data(), rows[7].data()};
  // Each SSIM window belongs to the strip in which it ends, so start with the row of blocks above.
  if (const int y = (strips.start * blocks_down_a_strip) - 1; y >= 0) {
    loops.of<Code>().sum_blocks(one.at(y), other.at(y), across, above);
  }
  for (int strip = strips.start; strip < strips.end; ++strip) {
    std::vector<float> errors(across);
    std::vector<float> losses(across);
    const int first = strip * blocks_down_a_strip;
    for (int y = first; y < std::min(first + blocks_down_a_strip, down); ++y) {
      loops.of<Code>().sum_blocks(one.at(y), other.at(y), across, below);
      loops.add_floats(below.squared_differences, across, errors.data());
      if (y > 0 && y < whole_blocks_down) {
        loops.add_ssim_losses(above, below, a.comparing.peak, windows_across, losses.data());
      }
      std::swap(above, below);
    }
    add_comparison(results, a.comparing, strip, std::accumulate(errors.begin(), errors.end(), 0.0),
                   std::accumulate(losses.begin(), losses.end(), 0.0));
  }
}

}  // namespace

void compare_integers(const FloatCall& call, const Backend::Operands& operands,
                      ResultWords results) {
  const kernels::FloatArguments& arguments = call.arguments;
  const bool are_bytes =
      arguments.source.sample == kernels::unorm8 && arguments.other.sample == kernels::unorm8;
  const auto compare = are_bytes ? compare_strips<std::uint8_t> : compare_strips<std::uint16_t>;
  reduce_in_parallel(
      divide_up(arguments.height, blocks_down_a_strip * kernels::ssim_block), call.cores, results,
      [&](const cv::Range& strips, ResultWords own) { compare(arguments, operands, strips, own); });
}

}  // namespace blitlens::cpu
