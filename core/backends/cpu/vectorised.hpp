#pragma once

/// Also compiles a function, with all that it calls, for AVX2. The version is chosen at run time.
#if defined(__x86_64__) && !defined(__clang__)
#define BLITLENS_ALSO_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define BLITLENS_ALSO_FOR_AVX2
#endif
