#pragma once

#include <map>
#include <memory>

namespace blitlens {

/// A device's copies of tables that never change. Each stays for as long as its original lives.
template <class Buffer>
class DeviceLutCache {
 public:
  /// `upload()` makes the copy, if there is none yet.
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
