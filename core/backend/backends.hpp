#pragma once

#include <exception>
#include <map>
#include <memory>
#include <type_traits>
#include <typeindex>

#include "core/backend/device_choice.hpp"
#include "core/backend/kernel_monitor.hpp"
#include "core/base/error.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

/// One thread's backends, each opened on first use against that thread's GL context.
class Backends : Immovable {
 public:
  explicit Backends(const DeviceChoice& devices = {}) : devices_(devices) {}

  const DeviceChoice& devices() const { return devices_; }
  /// Of the users' kernels that any of them has launched.
  KernelMonitor& kernel_monitor() { return kernel_monitor_; }
  /// Closes them all. Nothing that they made may be left.
  void move_to(const DeviceChoice& devices) {
    attempts_.clear();
    devices_ = devices;
  }

  /// Throws Unavailable, and throws the same again without a second attempt.
  template <class Backend>
  Backend& get() {
    Attempt& attempt = attempts_[typeid(Backend)];
    if (attempt.refusal) {
      std::rethrow_exception(attempt.refusal);
    }
    if (!attempt.backend) {
      try {
        if constexpr (std::is_constructible_v<Backend, Backends&>) {
          attempt.backend = std::make_shared<Backend>(*this);
        } else {
          attempt.backend = std::make_shared<Backend>();
        }
      } catch (const Unavailable&) {
        attempt.refusal = std::current_exception();
        throw;
      }
    }
    return *static_cast<Backend*>(attempt.backend.get());
  }

  template <class Backend>
  bool is_open() {
    const Attempt& attempt = attempts_[typeid(Backend)];
    return attempt.backend && !attempt.refusal;
  }

  /// `get` refuses it from now on. What it has made stays valid.
  template <class Backend>
  void rule_out(const Refusal& refusal) {
    attempts_[typeid(Backend)].refusal = std::make_exception_ptr(Unavailable(refusal));
  }

  void forget_refusals() {
    for (auto& [type, attempt] : attempts_) {
      attempt.refusal = nullptr;
    }
  }

 private:
  struct Attempt {
    std::shared_ptr<void> backend;
    std::exception_ptr refusal;
  };

  DeviceChoice devices_;
  std::map<std::type_index, Attempt> attempts_;
  KernelMonitor kernel_monitor_;
};

}  // namespace blitlens
