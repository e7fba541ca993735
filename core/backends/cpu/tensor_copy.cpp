#include "core/backends/cpu/tensor_copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/backends/cpu/prelude.hpp"

namespace blitlens::kernels::on_cpu {

template <class T>
DEVICE T load_element(const uchar* address) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
DEVICE void store_element(uchar* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

#include "core/filters/kernels/tensor.h"

}  // namespace blitlens::kernels::on_cpu

namespace blitlens::cpu {

void copy_tensor(const kernels::TensorJob& job) {
  constexpr int run = 256;
  // The compiler can keep a local copy in registers, since no store can alias it.
  const kernels::TensorJob local = job;
  // A rotated picture is copied in columns that are narrow enough for its rows to stay in the
  // cache.
  const auto is_transposed = [](const kernels::TensorSide& side) {
    return std::abs(side.column_stride) > std::abs(side.row_stride);
  };
  const int strip = is_transposed(job.source) || is_transposed(job.target) ? 64 : job.width;
  for (int left = 0, right = 0; left < local.width; left = right) {
    right = left + std::min(strip, local.width - left);
    for (int y = 0; y < local.height; ++y) {
      for (int x = left, count = 0; x < right; x += count) {
        count = std::min(run, right - x);
        kernels::on_cpu::copy_tensor_pixels<run>(local, x, y, count);
      }
    }
  }
}

}  // namespace blitlens::cpu
