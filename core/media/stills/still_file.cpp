#include "core/media/stills/still_file.hpp"

namespace blitlens {

std::unique_ptr<const StillFile> StillFile::open(const std::shared_ptr<const FileBytes>& file) {
  for (const auto open_as : {open_tiff, open_heif, open_npy, open_pfm, open_exr}) {
    if (std::unique_ptr<const StillFile> opened = open_as(file)) {
      return opened;
    }
  }
  return nullptr;
}

}  // namespace blitlens
