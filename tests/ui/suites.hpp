#pragma once

#include <memory>

#include <QObject>

namespace blitlens::test {

std::unique_ptr<QObject> make_window_test();
std::unique_ptr<QObject> make_diagnosis_test();
std::unique_ptr<QObject> make_inspection_test();
std::unique_ptr<QObject> make_display_test();
std::unique_ptr<QObject> make_transport_test();
std::unique_ptr<QObject> make_settings_test();
std::unique_ptr<QObject> make_filter_dock_test();
std::unique_ptr<QObject> make_export_test();
std::unique_ptr<QObject> make_fault_test();
std::unique_ptr<QObject> make_kernel_on_cpu_opencl_test();
std::unique_ptr<QObject> make_faulting_kernel_test();

}  // namespace blitlens::test
