# A toolchain file for the Clang that scripts/install-dependencies installs: Debian's, or Ubuntu 24.04's.
find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++-20 REQUIRED)
