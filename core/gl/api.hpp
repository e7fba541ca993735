#pragma once

// For the sources of core/gl alone: GLEW cannot share a translation unit with Qt's GL headers.
#include <GL/glew.h>

#include <functional>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens::gl {

/// Runs `calls`, and throws if one of them fails. An error that was pending before is not theirs,
/// and goes to stderr as such. For set-up, not for every frame: it synchronises with a threaded
/// driver.
void check(std::string_view doing, const std::function<void()>& calls);

}  // namespace blitlens::gl
