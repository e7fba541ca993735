#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace blitlens {

/// The base of Blitlens's exceptions. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Why a feature is unavailable on the user's system, and how to fix that.
struct Refusal {
  std::string reason;
  std::string fix;

  bool operator==(const Refusal&) const = default;
};

/// A Refusal as an exception, for constructors and for calls that require the unavailable feature.
class Unavailable : public Error {
 public:
  explicit Unavailable(Refusal refusal)
      : Error("{}", refusal.reason), refusal_(std::make_shared<Refusal>(std::move(refusal))) {}

  const Refusal& refusal() const { return *refusal_; }

 private:
  std::shared_ptr<const Refusal> refusal_;  // shared, so that copying the exception cannot throw
};

/// Runs `attempt`, and returns any exception as a Refusal. Empty on success.
std::optional<Refusal> refusal_from(const auto& attempt) {
  try {
    attempt();
    return std::nullopt;
  } catch (const Unavailable& unavailable) {
    return unavailable.refusal();
  } catch (const std::exception& error) {
    return Refusal{error.what(), "check the driver, and that the GPU has memory free"};
  }
}

}  // namespace blitlens
