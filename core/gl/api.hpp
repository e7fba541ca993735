#pragma once

// Include only from core/gl's .cpp files: GLEW cannot share a translation unit with Qt's GL
// headers.
#include <GL/glew.h>

#include <functional>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens::gl {

/// Runs `calls`, and throws if they raise a GL error. `doing` describes them for the message. An
/// error that was already pending is printed to stderr instead. Use this for set-up, not on every
/// frame: glGetError synchronises with a threaded driver.
void check(std::string_view doing, const std::function<void()>& calls);

}  // namespace blitlens::gl
