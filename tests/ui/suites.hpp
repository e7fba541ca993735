#pragma once

#include <memory>

#include <QObject>

namespace blitlens::test {

std::unique_ptr<QObject> make_window_test();
std::unique_ptr<QObject> make_diagnosis_test();

}  // namespace blitlens::test
