#pragma once

#include <filesystem>

#include "core/media/input.hpp"
#include "ui/chain_model.hpp"

namespace blitlens::ui {

/// The files that a window works from, which nothing that it saves may replace.
struct FilesInUse {
  const ChainModel* chain = nullptr;
  std::filesystem::path preset;  ///< the one last loaded or saved
  Input video;

  /// For Save Preset, which may update the preset in use.
  InputFiles video_and_kernels() const {
    InputFiles files = files_of(video);
    files.add(kernel_files_of(chain->steps()));
    return files;
  }

  InputFiles all() const {
    InputFiles files = video_and_kernels();
    files.add(preset);
    return files;
  }
};

}  // namespace blitlens::ui
