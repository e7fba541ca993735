// The member of RandomUser that uses a live source.
#include <algorithm>
#include <array>

#include <sys/stat.h>

#include "tests/soak/random_user.hpp"
#include "tests/support/servers.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

void RandomUser::watch_a_pipe() {
  check();
  piped_ = clips_.at(1 + below(clips_.size() - 1));  // the first clip's index is at its end
  note("pipe " + piped_.path.filename().string());
  const std::filesystem::path fifo = scratch_folder() / "soak.fifo";
  std::filesystem::remove(fifo);
  mkfifo(fifo.c_str(), S_IRUSR | S_IWUSR);
  const BackgroundProcess sender(fmt::format("exec cat {} >{}", quoted(piped_.path), quoted(fifo)));
  piped_.path = fifo;
  open(piped_, 0, false);

  FrameNumber number = 0;
  for (int left = 4; left > 0; --left) {
    const bool is_forward = below(3) > 0;
    trigger(is_forward ? "Next Frame" : "Previous Frame");
    number = std::max<FrameNumber>(number + (is_forward ? 1 : -1), 0);
    frame_ = number;
    check();
    const auto action = std::array{&RandomUser::switch_strategy, &RandomUser::edit_filter,
                                   &RandomUser::toggle_a_tool}
                            .at(below(3));
    (this->*action)();
    check();
  }
  if (below(2) == 0) {
    play_or_pause();
  }
  open_file();
  check();
}

}  // namespace blitlens::test
