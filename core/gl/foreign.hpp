#pragma once

// Objects that someone else made. These throw if the thread has no GL context.

namespace blitlens::gl {

bool is_buffer(unsigned name);
bool is_texture(unsigned name);

}  // namespace blitlens::gl
