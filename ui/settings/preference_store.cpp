#include "ui/settings/preference_store.hpp"

#include <chrono>
#include <utility>

namespace blitlens::ui {

PreferenceStore::PreferenceStore(Preferences initial, Collect collect)
    : stored_(std::move(initial)), collect_(std::move(collect)) {
  timer_.setSingleShot(true);
  timer_.setInterval(std::chrono::milliseconds(500));
  connect(&timer_, &QTimer::timeout, this, &PreferenceStore::save_now);
}

void PreferenceStore::save_now() {
  Preferences now = stored_;
  collect_(now);
  const bool is_stored = store_changes(stored_, now);
  if (is_stored) {  // after a failure, the next save retries these values
    stored_ = now;
  }
}

}  // namespace blitlens::ui
