#pragma once

#include <filesystem>
#include <optional>

#include "core/media/io/input.hpp"
#include "ui/filters/chain_model.hpp"

namespace blitlens::ui {

/// The files that a window reads. Nothing that the window saves may overwrite them.
struct FilesInUse {
  const ChainModel* chain = nullptr;
  std::filesystem::path preset;  ///< the preset file last loaded or saved
  Input video;
  std::optional<Input> second_video;

  /// Every file but the preset, which Save Preset is allowed to overwrite.
  InputFiles video_and_kernels() const {
    InputFiles files = files_of(video);
    if (second_video) {
      files.add(files_of(*second_video));
    }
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
