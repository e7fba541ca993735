#pragma once

/// Compiles a function, with all that it calls, once more for the processors that have AVX2.
#if defined(__x86_64__) && !defined(__clang__)
#define BLITLENS_ALSO_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define BLITLENS_ALSO_FOR_AVX2
#endif
