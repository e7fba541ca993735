#include "core/gl/foreign.hpp"

#include "core/gl/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

void require_context() {
  if (!native_context()) {
    throw Error("no GL context is current on this thread");
  }
  load_functions();
}

}  // namespace

bool is_buffer(unsigned name) {
  require_context();
  return glIsBuffer(name) == GL_TRUE;
}

bool is_texture(unsigned name) {
  require_context();
  return glIsTexture(name) == GL_TRUE;
}

}  // namespace blitlens::gl
