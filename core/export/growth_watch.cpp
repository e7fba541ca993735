#include "core/export/growth_watch.hpp"

#include <chrono>
#include <system_error>
#include <thread>

#include "core/base/time.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens {
namespace {

std::optional<std::uintmax_t> size_if_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = file_size(path, error);
  return error ? std::nullopt : std::optional(bytes);
}

}  // namespace

GrowthWatch::GrowthWatch(const Input& input)
    : path_(input.path),
      bytes_(input.is_sequence ? std::nullopt : size_if_file(input.path)),
      was_being_written_(is_growing(input)) {}

bool GrowthWatch::has_grown() const {
  return bytes_ && size_if_file(path_) > bytes_;
}

bool GrowthWatch::wait_for_growth(const std::stop_token& stop) const {
  using namespace std::chrono_literals;
  const Clock::time_point end = Clock::now() + 2s;
  while (was_being_written_ && !has_grown() && !stop.stop_requested() && Clock::now() < end) {
    std::this_thread::sleep_for(20ms);
  }
  return has_grown();
}

}  // namespace blitlens
