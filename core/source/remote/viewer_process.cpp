#include "core/source/remote/viewer_process.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <string_view>
#include <thread>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "core/base/ownership.hpp"

namespace blitlens::remote {
namespace {

namespace fs = std::filesystem;

constexpr int socket_in_viewer = 3;

std::string environment_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

/// The file of this library. The library is kept loaded from now on, since the threads that wait
/// for viewers run its code.
const fs::path& this_library() {
  static const fs::path file = [] {
    Dl_info library{};
    if (dladdr(&socket_in_viewer, &library) == 0) {
      return fs::path();
    }
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return fs::path(library.dli_fname);
  }();
  return file;
}

struct ChosenViewer {
  static ChosenViewer& of_this_process() {
    static auto* const chosen =
        new ChosenViewer;  // imshow works while static objects are destroyed
    return *chosen;
  }

  std::mutex mutex;
  std::string program;
};

std::string viewer_program() {
  const fs::path& library = this_library();
  std::string program = environment_variable("BLITLENS_VIEWER");
  if (program.empty()) {
    ChosenViewer& chosen = ChosenViewer::of_this_process();
    const std::scoped_lock lock(chosen.mutex);
    program = chosen.program;
  }
  return program.empty() ? viewer_beside(library).value_or("blitlens").string() : program;
}

bool is_in_python_qt_package(std::string_view text) {
  constexpr std::array packages{"/cv2/", "/PySide2/", "/PySide6/", "/PyQt5/", "/PyQt6/"};
  return std::ranges::any_of(
      packages, [&](const char* package) { return text.find(package) != std::string_view::npos; });
}

std::string without_python_qt_folders(const std::string& search_path) {
  std::istringstream folders(search_path);
  std::string kept;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && !is_in_python_qt_package(folder)) {
      kept += (kept.empty() ? "" : ":") + folder;
    }
  }
  return kept;
}

/// What the child inherits: its descriptors, its session and its handling of signals.
class SpawnSetup : Immovable {
 public:
  explicit SpawnSetup(const Descriptor& socket) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawn_file_actions_adddup2(&actions_, socket.get(), socket_in_viewer);
    posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions_, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (fcntl(STDERR_FILENO, F_GETFD) != 0) {  // it is closed, or would close on exec
      posix_spawn_file_actions_adddup2(&actions_, STDOUT_FILENO, STDERR_FILENO);
    }
    close_other_descriptors();

    sigset_t signals{};
    posix_spawnattr_init(&attributes_);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    posix_spawnattr_setflags(&attributes_,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }

  ~SpawnSetup() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  pid_t spawn(std::string program) const {
    std::string option = fmt::format("--imshow-socket={}", socket_in_viewer);
    const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
    std::vector<std::string> variables = viewer_environment();
    std::vector<char*> environment(variables.size() + 1);
    std::ranges::transform(variables, environment.begin(), [](auto& each) { return each.data(); });
    pid_t child = 0;
    const int error = posix_spawnp(&child, program.c_str(), &actions_, &attributes_,
                                   arguments.data(), environment.data());
    if (error != 0) {
      throw Error(
          "cannot start the viewer '{}': {}; install the blitlens program, or set "
          "BLITLENS_VIEWER to its path",
          program, std::generic_category().message(error));
    }
    return child;
  }

 private:
  /// The viewer may outlive the caller, so it must not hold the caller's cameras, ports or locks.
  void close_other_descriptors() {
    std::error_code error;
    for (fs::directory_iterator entry("/proc/self/fd", error); entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = entry->path().filename();
      int number = 0;
      std::from_chars(name.data(), name.data() + name.size(), number);
      if (number > socket_in_viewer) {
        posix_spawn_file_actions_addclose(&actions_, number);
      }
    }
  }

  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

/// Blocks all of this thread's signals for its lifetime. A thread that is started meanwhile keeps
/// them blocked, and so never takes a signal that the caller's own threads expect.
class BlockedSignals : Immovable {
 public:
  BlockedSignals() {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

std::future<std::optional<int>> collect_in_background(
    pid_t child, const std::shared_ptr<std::atomic<bool>>& has_ended) {
  std::packaged_task<std::optional<int>()> collect([child, has_ended] {
    // The flag is set before the process disappears, for a caller who watches that.
    siginfo_t ending{};
    waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOWAIT);
    *has_ended = true;
    int status = 0;
    return waitpid(child, &status, 0) == child ? std::optional(status) : std::nullopt;
  });
  auto status = collect.get_future();
  const BlockedSignals blocked;
  std::thread(std::move(collect)).detach();
  return status;
}

}  // namespace

std::optional<fs::path> viewer_beside(const fs::path& library) {
  std::error_code error;
  const fs::path folder = fs::canonical(library, error).parent_path();
  if (error) {
    return std::nullopt;
  }
  // Debian's libraries are one level deeper, in a folder such as lib/x86_64-linux-gnu.
  const fs::path above = folder.parent_path();
  const fs::path program =
      (above.filename() == "lib" ? above.parent_path() : above) / "bin/blitlens";
  return access(program.c_str(), X_OK) == 0 ? std::optional(program) : std::nullopt;
}

void choose_viewer(const fs::path& program) {
  ChosenViewer& chosen = ChosenViewer::of_this_process();
  const std::scoped_lock lock(chosen.mutex);
  chosen.program = program;
}

std::vector<std::string> viewer_environment() {
  std::vector<std::string> variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const bool is_search_path =
        variable.starts_with("QT_") || variable.starts_with("LD_LIBRARY_PATH=");
    const std::size_t value_start = variable.find('=') + 1;
    if (!is_search_path || !is_in_python_qt_package(variable)) {
      variables.push_back(variable);
    } else if (const std::string kept = without_python_qt_folders(variable.substr(value_start));
               !kept.empty()) {
      variables.push_back(variable.substr(0, value_start) + kept);
    }
  }
  return variables;
}

ViewerProcess::ViewerProcess(const Descriptor& socket) : program_(viewer_program()) {
  if (environment_variable("DISPLAY").empty() && environment_variable("WAYLAND_DISPLAY").empty()) {
    throw Error("cannot open a window: there is no display; set DISPLAY or WAYLAND_DISPLAY");
  }
  status_ = collect_in_background(SpawnSetup(socket).spawn(program_), has_ended_);
}

std::optional<std::string> ViewerProcess::failure() const {
  const bool is_known = status_.wait_for(std::chrono::seconds(5)) == std::future_status::ready;
  std::string how = "ended";
  if (const std::optional<int> status = is_known ? status_.get() : std::nullopt) {
    const int killer = WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
    if (*status == 0 || killer == SIGTERM || killer == SIGKILL) {
      return std::nullopt;
    }
    how = killer != 0 ? fmt::format("died of signal {}", killer)
                      : fmt::format("exited with status {}", WEXITSTATUS(*status));
  }
  return fmt::format("the viewer '{}' {}", program_, how);
}

}  // namespace blitlens::remote
