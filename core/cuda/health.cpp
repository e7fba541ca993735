#include "core/cuda/health.hpp"

#include "core/cuda/backend.hpp"

namespace blitlens::cuda {

void confirm(Backends& backends) {
  backends.get<Backend>().stream().synchronize();
}

std::optional<Refusal> rule_out_if_lost(Backends& backends) {
  if (!backends.is_open<Backend>() || !refusal_from([&] { confirm(backends); })) {
    return std::nullopt;
  }
  Refusal loss{"CUDA has been lost", "restart Blitlens"};
  backends.rule_out<Backend>(loss);
  return loss;
}

}  // namespace blitlens::cuda
