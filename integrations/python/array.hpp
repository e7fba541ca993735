#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "blitlens/cuda_streams.hpp"
#include "blitlens/tensor.hpp"

namespace blitlens::python {

using Extents = std::vector<std::int64_t>;

/// Makes a CUDA device current for its lifetime. For the host, it does nothing.
class OnDevice {
 public:
  explicit OnDevice(std::optional<int> device) {
    if (device) {
      scope_.emplace(*device);
    }
  }

 private:
  std::optional<cuda::DeviceScope> scope_;
};

/// Where the elements of a strided array lie.
struct Elements {
  /// Describes an array in C order, with no gaps.
  static Elements packed(void* data, ElementType type, Extents shape, std::optional<int> device);

  std::int64_t count() const;
  bool is_packed() const;
  /// Whether the address ranges of the two arrays overlap.
  bool may_overlap(const Elements& other) const;

  std::byte* data = nullptr;  ///< the element whose indices are all 0
  ElementType type = ElementType::uint8;
  Extents shape;
  Extents strides;            ///< in bytes; may be negative or zero
  std::optional<int> device;  ///< the CUDA device's ordinal; empty for host memory
};

/// A strided array that keeps its memory alive. Copies share the memory. It is `blitlens.Array` in
/// Python, and also stands for an array that `borrow` has taken from another library.
///
/// No member needs the GIL, and any thread may destroy an Array.
///
/// On a device, an Array is ready for work that is queued on `stream()`. A binding that gets an
/// Array from `borrow` queues its work there and returns; the lender's memory then stays intact for
/// that work. An Array that comes straight from a user must first pass through `borrow` or `on`.
class Array {
 public:
  Array(Elements elements, Owner owner, cudaStream_t stream, bool is_read_only = false);

  /// Allocates a packed array with undefined contents. Fill it on `stream`, and then call
  /// `mark_written`.
  static Array allocate(Extents shape, ElementType type, std::optional<int> device,
                        cudaStream_t stream);
  /// Views a tensor as an HWC array. `owner` keeps its memory alive.
  static Array of(const Tensor& image, Owner owner, cudaStream_t stream);

  const Elements& elements() const { return elements_; }
  void* data() const { return elements_.data; }
  ElementType type() const { return elements_.type; }
  const Extents& shape() const { return elements_.shape; }
  std::optional<int> device() const { return elements_.device; }
  cudaStream_t stream() const { return stream_; }
  bool is_read_only() const { return is_read_only_; }

  /// States that the work queued on `stream()` so far writes the memory. Later calls of `on`, for
  /// any view of that memory, order their stream after it.
  void mark_written() const;
  /// The same array, ready for work on another stream of its device. Does not block.
  Array on(cudaStream_t stream) const;

  /// Other elements of the same memory.
  Array view(Elements elements) const;
  /// Item `index` of the first axis, which must be in range.
  Array operator[](std::int64_t index) const;
  /// An array of shape HW or HWC as a Tensor. For an NHWC batch, use `batch[n].tensor()`.
  Tensor tensor() const;

  /// A packed copy on the same device, queued on `stream()`.
  Array copy() const;
  /// A packed copy on the host. It waits for `stream()`.
  Array download() const;

 private:
  class Memory;

  Elements elements_;
  std::shared_ptr<Memory> memory_;
  cudaStream_t stream_;
  bool is_read_only_;
};

/// The stream that DLPack numbers 1.
cudaStream_t legacy_stream();
/// Converts the number by which Python libraries name a stream.
cudaStream_t stream_from_handle(std::uintptr_t handle);

}  // namespace blitlens::python
