#include "core/backends/cuda/health.hpp"

#include "core/backends/cuda/backend.hpp"

namespace blitlens::cuda {

void check_health(Backends& backends) {
  backends.get<Backend>().stream().synchronize();
}

std::optional<Refusal> disable_if_lost(Backends& backends) {
  if (!backends.is_open<Backend>() || !refusal_from([&] { check_health(backends); })) {
    return std::nullopt;
  }
  Refusal loss{"CUDA has been lost", "restart Blitlens"};
  backends.mark_unavailable<Backend>(loss);
  return loss;
}

}  // namespace blitlens::cuda
