#include "core/backends/opencv/services.hpp"

#include "core/backends/opencv/backend.hpp"

namespace blitlens::opencv {

void trim_programs(Backends& backends, const std::function<void()>& close_paths) {
  constexpr std::size_t kept_variants = 8;  // each takes about 5 MiB on PoCL
  if (backends.is_open<Backend>() && backends.get<Backend>().compiled_variants() > kept_variants) {
    close_paths();
    backends.get<Backend>().unload_programs();
  }
}

cv::ocl::OpenCLExecutionContext callers_context(Backends& backends) {
  if (backends.is_open<Backend>() && backends.get<Backend>().is_bound()) {
    return {};
  }
  return cv::ocl::OpenCLExecutionContext::getCurrentRef();
}

}  // namespace blitlens::opencv
