#pragma once

// Validates the names of GL objects created outside Blitlens. These functions throw if the thread
// has no current GL context.

namespace blitlens::gl {

bool is_buffer(unsigned name);
bool is_texture(unsigned name);

}  // namespace blitlens::gl
