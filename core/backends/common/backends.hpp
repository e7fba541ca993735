#pragma once

#include <exception>
#include <map>
#include <memory>
#include <type_traits>
#include <typeindex>

#include "core/backends/common/device_choice.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/base/error.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

/// One thread's open backends and other per-device objects, looked up by type. Each is opened on
/// first use, for the thread's current GL context if there is one.
class Backends : Immovable {
 public:
  explicit Backends(DeviceChoice devices = {}) : devices_(std::move(devices)) {}

  const DeviceChoice& devices() const { return devices_; }
  /// The monitor for the users' kernels that any of the backends has launched.
  KernelMonitor& kernel_monitor() { return kernel_monitor_; }
  /// Closes all backends, so that they reopen on `devices`. Every object created with the old
  /// backends must have been destroyed first.
  void move_to(const DeviceChoice& devices) {
    attempts_.clear();
    devices_ = devices;
  }

  /// Returns the T, opening it on first use. Throws Unavailable if it cannot be opened. Later calls
  /// rethrow that exception without trying again.
  template <class T>
  T& get() {
    Attempt& attempt = attempts_[typeid(T)];
    if (attempt.refusal) {
      std::rethrow_exception(attempt.refusal);
    }
    if (!attempt.backend) {
      try {
        if constexpr (std::is_constructible_v<T, Backends&>) {
          attempt.backend = std::make_shared<T>(*this);
        } else {
          attempt.backend = std::make_shared<T>();
        }
      } catch (const Unavailable&) {
        attempt.refusal = std::current_exception();
        throw;
      }
    }
    return *static_cast<T*>(attempt.backend.get());
  }

  template <class T>
  bool is_open() {
    const Attempt& attempt = attempts_[typeid(T)];
    return attempt.backend && !attempt.refusal;
  }

  /// Makes `get<T>` throw Unavailable from now on. Objects that the backend has created stay valid.
  template <class T>
  void mark_unavailable(const Refusal& refusal) {
    attempts_[typeid(T)].refusal = std::make_exception_ptr(Unavailable(refusal));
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
