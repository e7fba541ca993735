#include "core/opencl/services.hpp"

#include "core/opencl/backend.hpp"

namespace blitlens::opencl {

Facts facts(Backends& backends) {
  return backends.get<Backend>().device().facts();
}

bool runs_on_gpu(Backends& backends) {
  return backends.get<Backend>().device().is_gpu();
}

}  // namespace blitlens::opencl
