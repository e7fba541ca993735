#include "core/filters/display_transform.hpp"

namespace blitlens {

DisplayTable display_table(const WorkingFormat& format, const DisplaySettings& settings) {
  if (!settings.range) {
    return nullptr;
  }
  const double gain = format.full_scale / (settings.range->high - settings.range->low);
  return std::make_shared<std::vector<float>>(
      std::vector{static_cast<float>(gain),
                  static_cast<float>(-gain * settings.range->low / format.full_scale)});
}

}  // namespace blitlens
