#include "core/backends/cuda/user_kernels/nvrtc.hpp"

#include <array>
#include <type_traits>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include "core/backends/common/kernel_compiler.hpp"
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

class NvrtcProgram {
 public:
  explicit NvrtcProgram(const std::string& text) {
    // NVRTC ships no headers, but has most of their declarations built in. Stubs stand in for the
    // headers that kernels commonly include.
    constexpr std::array names{"cuda.h", "cuda_runtime.h", "device_launch_parameters.h",
                               "math.h", "cmath",          "stdint.h",
                               "cstdint"};
    constexpr auto integers =
        "typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t;"
        "typedef unsigned short uint16_t; typedef int int32_t; typedef unsigned uint32_t;"
        "typedef long int64_t; typedef unsigned long uint64_t;";
    constexpr std::array headers{"", "", "", "", "", integers, integers};
    nvrtcProgram program = nullptr;
    BLITLENS_NVRTC(nvrtcCreateProgram, &program, text.c_str(), nullptr, headers.size(),
                   headers.data(), names.data());
    program_.reset(program);
  }

  nvrtcProgram get() const { return program_.get(); }

  bool compile(int compute_capability) const {
    const std::string architecture = fmt::format("--gpu-architecture=sm_{}", compute_capability);
    // Generate line information, so that compute-sanitizer and Nsight can point to the user's code.
    const std::array options{architecture.c_str(), "--device-as-default-execution-space",
                             "--generate-line-info"};
    return BLITLENS_NVRTC_FUNCTION(nvrtcCompileProgram)(get(), options.size(), options.data()) ==
           NVRTC_SUCCESS;
  }

  std::string log() const {
    std::size_t bytes = 0;
    BLITLENS_NVRTC(nvrtcGetProgramLogSize, get(), &bytes);
    std::string text(bytes - 1, ' ');
    BLITLENS_NVRTC(nvrtcGetProgramLog, get(), text.data());
    return text;
  }

 private:
  Owned<std::remove_pointer_t<nvrtcProgram>, destroy_program> program_;
};

/// Returns source code that fails to compile unless the kernel has the required signature, because
/// CUDA does not check arguments at launch. The pointer arguments may have any pointee type.
std::string signature_check(const KernelSource& source) {
  std::string floats;
  for (std::size_t i = 0; i < source.parameters.size(); ++i) {
    floats += ", float";
  }
  return fmt::format(
      "\n\ntemplate <class Source, class Target>"
      "char blitlens_takes(void (*)(Source*, int, Target*, int, int, int, int{}));"
      "static_assert(sizeof blitlens_takes({}) == 1);\n",
      floats, user_kernel_name);
}

}  // namespace

Cubin compile_with_nvrtc(const KernelSource& source, int compute_capability) {
  const NvrtcProgram program(source.text + signature_check(source));
  BLITLENS_NVRTC(nvrtcAddNameExpression, program.get(), user_kernel_name);
  if (!program.compile(compute_capability)) {
    // Compile again without the signature check, which would garble errors such as an unclosed
    // brace.
    if (const NvrtcProgram alone(source.text); !alone.compile(compute_capability)) {
      reject_kernel(source, alone.log());
    }
    reject_arguments(source);
  }

  const char* entry = nullptr;
  std::size_t bytes = 0;
  BLITLENS_NVRTC(nvrtcGetLoweredName, program.get(), user_kernel_name, &entry);
  BLITLENS_NVRTC(nvrtcGetCUBINSize, program.get(), &bytes);
  Cubin cubin{std::string(bytes, ' '), entry};
  BLITLENS_NVRTC(nvrtcGetCUBIN, program.get(), cubin.code.data());
  return cubin;
}

}  // namespace blitlens::cuda
