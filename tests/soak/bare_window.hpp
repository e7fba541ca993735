#pragma once

namespace blitlens::test {

/// The heap, in MiB, that is not given back by a window with as many GL contexts as the viewer's,
/// but with nothing of Blitlens in it. NVIDIA's GLX keeps some for every drawable it has known.
double heap_kept_by_a_bare_window();

}  // namespace blitlens::test
