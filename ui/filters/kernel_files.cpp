#include "ui/filters/kernel_files.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QResource>
#include <QStandardPaths>
#include <QUrl>

#include "core/base/pending_files.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

void copy_resource(const QString& resource, const std::filesystem::path& path) {
  PendingFiles files(path, {});
  files.add(path, QResource(resource).uncompressedData().toStdString());
  files.commit();
}

}  // namespace

QString kernel_suffix(KernelLanguage language) {
  return language == KernelLanguage::cuda ? "cu" : "cl";
}

void write_kernel_template(const std::filesystem::path& path) {
  const std::optional<KernelLanguage> language = kernel_language_of(path);
  if (!language) {
    throw BadFile("{}: the name of a kernel should end in .cu or .cl", path.string());
  }
  try {
    copy_resource(":/templates/kernel." + kernel_suffix(*language), path);
  } catch (const FileExists&) {
    throw BadFile(
        "{}: exists, and was left as it is. Choose another name, or add it with Kernel "
        "from a File",
        path.string());
  }
}

std::filesystem::path user_kernel_folder() {
  std::filesystem::path folder = path_from_qt(
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/Blitlens/kernels");
  std::error_code error;
  create_directories(folder, error);
  if (error) {
    reject_write(folder, error.value());
  }
  return folder;
}

QStringList example_kernels() {
  return QDir(":/kernels").entryList({"*.cl"}).replaceInStrings(".cl", "");
}

std::filesystem::path example_kernel_file(const QString& name, KernelLanguage language) {
  const QString file = name + '.' + kernel_suffix(language);
  std::filesystem::path path = user_kernel_folder() / path_from_qt(file);
  if (std::error_code absent; !exists(path, absent)) {
    copy_resource(":/kernels/" + file, path);
  }
  return path;
}

void open_in_editor(const std::filesystem::path& path) {
  if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path_to_qt(path)))) {
    throw BadFile("{}: the desktop has no program to open it. Open it in your editor yourself",
                  path.string());
  }
}

}  // namespace blitlens::ui
