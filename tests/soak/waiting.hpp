#pragma once

#include <functional>
#include <string_view>

#include <QWidget>

namespace blitlens::test {

/// Processes events until `is_done`, and throws after a minute. Qt Test's wait functions sleep for
/// longer than most actions take.
void spin_until(std::string_view what, const std::function<bool()>& is_done);

void show_and_wait(QWidget& window);

}  // namespace blitlens::test
