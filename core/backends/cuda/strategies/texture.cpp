// cuda-texture: the last kernel writes the registered texture itself, through a surface. Nothing
// is copied.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/runtime/surface.hpp"
#include "core/backends/cuda/texture_batch.hpp"
#include "core/backends/cuda/uploaders.hpp"

namespace blitlens::cuda {
namespace {

class TextureSink {
 public:
  static constexpr bool borrows_from_gl = true;

  TextureSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        registration_(register_texture(backend.device(), texture)) {}

  void deliver(Recorder& recorder, const auto& draw) {
    const auto draw_in = [&](TextureBatch& batch) {
      draw(SurfacePixels{surfaces_.object_for(batch.begin_frame(recorder)), size_});
      batch.end_frame(recorder);
    };
    if (TextureBatch* batch = batch_) {
      batch_ = nullptr;
      draw_in(*batch);
    } else {
      TextureBatch alone({registration_.get()}, stream_->get());
      draw_in(alone);
    }
  }

  static std::unique_ptr<Batch> begin_batch(std::span<TextureSink* const> sinks) {
    std::vector<cudaGraphicsResource_t> textures;
    for (const TextureSink* sink : sinks) {
      textures.push_back(sink->registration_.get());
    }
    auto batch = std::make_unique<TextureBatch>(textures, sinks[0]->stream_->get());
    for (TextureSink* sink : sinks) {
      sink->batch_ = batch.get();
    }
    return batch;
  }

 private:
  Stream* stream_;
  Size size_;
  Registration registration_;
  SurfaceCache surfaces_;
  TextureBatch* batch_ = nullptr;  // the next frame's batch, or null if that frame goes alone
};

}  // namespace

std::unique_ptr<TransferPath> open_texture_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PinnedUploader, TextureSink>(backends, texture);
}

}  // namespace blitlens::cuda
