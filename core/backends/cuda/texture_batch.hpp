#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/backends/common/transfer_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"

namespace blitlens::cuda {

/// Maps one or more textures with one call, for a frame each. Every frame's timings get a map and
/// an unmap stage, so that they stay comparable, but only the first map and the last unmap do work.
class TextureBatch final : public Batch {
 public:
  TextureBatch(std::vector<cudaGraphicsResource_t> textures, cudaStream_t stream)
      : textures_(std::move(textures)), stream_(stream) {}

  /// Returns the next texture.
  cudaArray_t begin_frame(Recorder& recorder) {
    if (mapping_) {
      recorder.time(Stage::wait("map"), [] {});
    } else {
      mapping_ = std::make_unique<Mapping>(textures_, stream_, recorder);
    }
    return mapping_->texture(begun_++);
  }

  void end_frame(Recorder& recorder) {
    if (begun_ < textures_.size()) {
      recorder.time(Stage::wait("unmap"), [] {});
    } else {
      mapping_->unmap(recorder);
    }
  }

 private:
  std::vector<cudaGraphicsResource_t> textures_;
  cudaStream_t stream_;
  std::size_t begun_ = 0;
  std::unique_ptr<Mapping> mapping_;
};

}  // namespace blitlens::cuda
