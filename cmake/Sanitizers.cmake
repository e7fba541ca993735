# With BLITLENS_SANITIZE, everything is compiled for the sanitizers that it lists. Needs Clang.
if(NOT BLITLENS_SANITIZE)
  return()
endif()

set(flags -fsanitize=${BLITLENS_SANITIZE} -fno-sanitize-recover=undefined -fno-omit-frame-pointer
  -gline-tables-only)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${BLITLENS_SANITIZE} -fuse-ld=lld)

# Optimising would cost more build time than it saves in the tests, except in the per-pixel loops.
set(BLITLENS_LIGHT_OPTIMISATION "")
set(BLITLENS_PIXEL_OPTIMISATION -O2)

# Instrumenting the tests' own code would nearly double its build time. ThreadSanitizer needs it, to
# see the tests' locks.
if(BLITLENS_SANITIZE MATCHES address)
  set(BLITLENS_TEST_OPTIONS -fno-sanitize=all)
else()
  set(BLITLENS_TEST_OPTIONS "")
endif()
