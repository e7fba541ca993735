#pragma once

namespace blitlens::test {

/// The heap, in MiB, that is leaked by a window with as many GL contexts as the viewer's but no
/// Blitlens code. NVIDIA's GLX keeps some memory for every drawable that it has seen.
double heap_kept_by_a_bare_window();

}  // namespace blitlens::test
