#pragma once

#include <filesystem>

#include <QStringList>

#include "core/filters/user_kernels/kernel_source.hpp"

// Writes the kernels that are built into the program, the templates and the examples, to files that
// the user can edit. No existing file is ever replaced. Failures throw a BadFile.
namespace blitlens::ui {

/// "cu" or "cl".
QString kernel_suffix(KernelLanguage language);

/// Writes the template in the language that the file's extension names.
void write_kernel_template(const std::filesystem::path& path);

/// The user's own folder for kernels, in the application's data folder. It is made on first use.
std::filesystem::path user_kernel_folder();

/// Such as "edge". Each example exists in both languages.
QStringList example_kernels();
/// The user's own copy of an example, in `user_kernel_folder`. It is made on first use.
std::filesystem::path example_kernel_file(const QString& name, KernelLanguage language);

/// Opens the file in the program that the desktop has for it, and does not wait.
void open_in_editor(const std::filesystem::path& path);

}  // namespace blitlens::ui
