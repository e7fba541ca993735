#include "core/media/index/indexer.hpp"

#include <utility>

#include <sys/resource.h>

#include "core/base/interrupt_scope.hpp"

namespace blitlens {

std::jthread index_in_background(const Input& input, std::function<void(SharedIndex)> publish) {
  return std::jthread([input, publish = std::move(publish)](const std::stop_token& stop) {
    // On Linux this lowers the priority only of this thread and the decoder threads that it starts.
    setpriority(PRIO_PROCESS, 0, 10);
    const InterruptScope scope(stop);
    try {
      if (SharedIndex index = index_of(input, stop, publish)) {
        publish(std::move(index));
      }
    } catch (const std::exception&) {
      // The reader hits the same error and reports it, or works without an index.
      return;
    }
  });
}

}  // namespace blitlens
