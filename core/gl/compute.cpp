#include "core/gl/compute.hpp"

#include <algorithm>
#include <limits>

#include "core/gl/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

constexpr GLbitfield texture_barriers = GL_TEXTURE_FETCH_BARRIER_BIT |
                                        GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                                        GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;

GLint integer_state(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

GLint indexed_state(GLenum name, GLuint index) {
  GLint value = 0;
  glGetIntegeri_v(name, index, &value);
  return value;
}

/// Saves the state that a dispatch changes, and restores it when it is destroyed.
class ComputeStateGuard : Immovable {
 public:
  ComputeStateGuard() {
    for (GLuint index = 0; BufferRange & range : ranges_) {
      range.buffer = indexed_state(GL_SHADER_STORAGE_BUFFER_BINDING, index);
      if (range.buffer != 0) {
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &range.start);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &range.bytes);
      }
      ++index;
    }
  }

  ~ComputeStateGuard() {
    for (GLuint index = 0; const auto [buffer, start, bytes] : ranges_) {
      if (bytes > 0) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, start, bytes);
      } else {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
      }
      ++index;
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer_);
    glBindImageTexture(0, image_, level_, is_layered_ != 0 ? GL_TRUE : GL_FALSE, layer_, access_,
                       format_);
    // A program that was deleted while in use ended when the dispatch replaced it.
    glUseProgram(program_ != 0 && glIsProgram(program_) == GL_TRUE ? program_ : 0);
  }

 private:
  struct BufferRange {
    GLint buffer = 0;
    GLint64 start = 0;
    GLint64 bytes = 0;  // 0 if the whole buffer is bound
  };

  std::array<BufferRange, std::tuple_size_v<decltype(ComputeProgram::Bindings::buffers)>> ranges_;
  GLint buffer_ = integer_state(GL_SHADER_STORAGE_BUFFER_BINDING);
  GLint program_ = integer_state(GL_CURRENT_PROGRAM);
  GLint image_ = indexed_state(GL_IMAGE_BINDING_NAME, 0);
  GLint level_ = indexed_state(GL_IMAGE_BINDING_LEVEL, 0);
  GLint is_layered_ = indexed_state(GL_IMAGE_BINDING_LAYERED, 0);
  GLint layer_ = indexed_state(GL_IMAGE_BINDING_LAYER, 0);
  GLint access_ = indexed_state(GL_IMAGE_BINDING_ACCESS, 0);
  GLint format_ = indexed_state(GL_IMAGE_BINDING_FORMAT, 0);
};

/// NVIDIA's driver reports the version that a context was asked for, such as 3.3, and yet offers
/// all that it has, as extensions and as later versions of GLSL. Mesa reports its true version, and
/// Mesa 25.0 crashes on the trial shader if that version is too old.
bool offers_compute_as_extensions() {
  if (version_text().find("Mesa") != std::string::npos) {
    return false;
  }
  constexpr std::array extensions{"GL_ARB_compute_shader", "GL_ARB_shader_storage_buffer_object",
                                  "GL_ARB_shader_image_load_store", "GL_ARB_clear_buffer_object"};
  return std::ranges::all_of(extensions, has_extension) && !refusal_from([] {
           const Program trial("#version 430 core\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
         });
}

}  // namespace

void require_compute() {
  const std::pair version(integer_state(GL_MAJOR_VERSION), integer_state(GL_MINOR_VERSION));
  if (version < std::pair(4, 3) && !offers_compute_as_extensions()) {
    throw Unavailable({fmt::format("compute shaders need OpenGL 4.3, and {} offers {}.{}",
                                   renderer(), version.first, version.second),
                       "update the graphics driver"});
  }
}

std::size_t largest_storage_buffer() {
  GLint64 bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  // Shaders compute addresses in ints. Some drivers report 2 GiB or more as a negative number.
  constexpr GLint64 most = std::numeric_limits<int>::max();
  return bytes < 0 ? most : std::min(bytes, most);
}

ComputeProgram::ComputeProgram(const std::string& source, const char* uniform)
    : program_(source.c_str()), location_(glGetUniformLocation(program_.name(), uniform)) {}

void ComputeProgram::dispatch(Size groups, const Bindings& bindings) const {
  const ComputeStateGuard guard;
  program_.use();
  glUniform4iv(location_, static_cast<GLsizei>(bindings.words.size() / 4), bindings.words.data());
  for (GLuint index = 0; const unsigned buffer : bindings.buffers) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index++, buffer);
  }
  GLbitfield barriers = GL_SHADER_STORAGE_BARRIER_BIT;
  if (const Texture* image = bindings.image) {
    glBindImageTexture(0, image->name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, image->internal_format());
    barriers |= texture_barriers;
  }
  glDispatchCompute(groups.width, groups.height, 1);
  glMemoryBarrier(barriers);
}

void dispatch_into(unsigned texture, Size groups) {
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
  glDispatchCompute(groups.width, groups.height, 1);
  glMemoryBarrier(texture_barriers);
  glBindImageTexture(0, 0, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
}

void clear_buffer(unsigned buffer, std::size_t bytes) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glClearBufferSubData(GL_PIXEL_PACK_BUFFER, GL_R32UI, 0, static_cast<GLsizeiptr>(bytes),
                       GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void copy_buffer(unsigned source, unsigned target, std::size_t bytes) {
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, source);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, target);
  glCopyBufferSubData(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER, 0, 0,
                      static_cast<GLsizeiptr>(bytes));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace blitlens::gl
