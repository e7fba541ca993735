// Nvcc.cmake builds this program to check that a toolkit is complete and works with the host's
// compiler and libraries. The program is never run.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <variant>

#include <cuda.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>

template <class Number>
  requires(sizeof(Number) == 4)
__global__ void clear(Number* number) {
  *number = 0;
}

int main() {
  clear<int><<<1, 1>>>(nullptr);
}
