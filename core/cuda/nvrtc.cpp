#include "core/cuda/nvrtc.hpp"

#include <array>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include "core/backend/kernel_compiler.hpp"
#include "core/base/error.hpp"
#include "core/base/ownership.hpp"

namespace blitlens::cuda {
namespace {

void* nvrtc_symbol(const char* name) {
  static const std::string file = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
  static void* const library = dlopen(file.c_str(), RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) {
    throw Unavailable({fmt::format("CUDA's run-time compiler, {}, was not found", file),
                       "install NVRTC, or add the toolkit's lib64 to LD_LIBRARY_PATH"});
  }
  return symbol;
}

#define BLITLENS_NVRTC_FUNCTION(name) reinterpret_cast<decltype(&(name))>(nvrtc_symbol(#name))
#define BLITLENS_NVRTC(name, ...) check_nvrtc(BLITLENS_NVRTC_FUNCTION(name)(__VA_ARGS__), #name)

void check_nvrtc(nvrtcResult status, std::string_view call) {
  if (status != NVRTC_SUCCESS) {
    throw Error("{}: {}", call, BLITLENS_NVRTC_FUNCTION(nvrtcGetErrorString)(status));
  }
}

void destroy_program(nvrtcProgram program) {
  static_cast<void>(BLITLENS_NVRTC_FUNCTION(nvrtcDestroyProgram)(&program));
}

/// CUDA would launch a kernel with any arguments, so the compiler is made to check them, under a
/// file name of its own. The pointers may be to anything.
std::string check_of_arguments(const KernelSource& source) {
  std::string floats;
  for (std::size_t i = 0; i < source.parameters.size(); ++i) {
    floats += ", float";
  }
  return fmt::format(R"(#line 1 "arguments_check"
template <class Source, class Target>
constexpr bool blitlens_takes(void (*)(Source*, int, Target*, int, int, int, int{})) {{ return true; }}
static_assert(sizeof(blitlens_takes({})), "");
)",
                     floats, user_kernel_name);
}

}  // namespace

Cubin compile_with_nvrtc(const KernelSource& source, int compute_capability) {
  // NVRTC has built in what these declare, but kernels written for nvcc include them.
  constexpr std::array header_names{"cuda.h", "cuda_runtime.h", "device_launch_parameters.h"};
  constexpr std::array headers{"", "", ""};

  const std::string text = text_to_compile(source) + check_of_arguments(source);
  nvrtcProgram program = nullptr;
  BLITLENS_NVRTC(nvrtcCreateProgram, &program, text.c_str(), nullptr, headers.size(),
                 headers.data(), header_names.data());
  const Owned<std::remove_pointer_t<nvrtcProgram>, destroy_program> owner(program);
  BLITLENS_NVRTC(nvrtcAddNameExpression, program, user_kernel_name);

  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", compute_capability);
  // With line numbers, so that compute-sanitizer and Nsight can name the user's lines.
  const std::array options{architecture.c_str(), "--generate-line-info"};
  std::size_t bytes = 0;
  if (BLITLENS_NVRTC_FUNCTION(nvrtcCompileProgram)(program, options.size(), options.data()) !=
      NVRTC_SUCCESS) {
    BLITLENS_NVRTC(nvrtcGetProgramLogSize, program, &bytes);
    std::string log(bytes - 1, ' ');
    BLITLENS_NVRTC(nvrtcGetProgramLog, program, log.data());
    const std::size_t first_error = log.find("error");
    if (first_error != std::string::npos && log.find("arguments_check") < first_error) {
      reject_arguments(source);
    }
    reject_kernel(source, log);
  }

  const char* entry = nullptr;
  BLITLENS_NVRTC(nvrtcGetLoweredName, program, user_kernel_name, &entry);
  BLITLENS_NVRTC(nvrtcGetCUBINSize, program, &bytes);
  Cubin cubin{std::string(bytes, ' '), entry};
  BLITLENS_NVRTC(nvrtcGetCUBIN, program, cubin.code.data());
  return cubin;
}

}  // namespace blitlens::cuda
