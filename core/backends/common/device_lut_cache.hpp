#pragma once

#include <map>
#include <memory>

namespace blitlens {

/// Caches device copies of immutable lookup tables. A copy stays valid for as long as its host
/// table lives.
template <class Buffer>
class DeviceLutCache {
 public:
  /// Returns the device copy of `table`. On first use it calls `upload()` to create the copy.
  const Buffer& of(const std::shared_ptr<const void>& table, const auto& upload) {
    if (const auto found = copies_.find(table); found != copies_.end()) {
      return found->second;
    }
    std::erase_if(copies_, [](const auto& copy) { return copy.first.expired(); });
    return copies_.emplace(table, upload()).first->second;
  }

 private:
  std::map<std::weak_ptr<const void>, Buffer, std::owner_less<>> copies_;
};

}  // namespace blitlens
