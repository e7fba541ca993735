#include "tests/support/servers.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "embedded/http_server.hpp"
#include "embedded/rtsp_server.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

std::vector<std::string> rtsp_arguments(const RtspSetup& setup) {
  std::string pipeline = setup.pipeline;
  if (pipeline.empty()) {
    pipeline = fmt::format(
        "filesrc location=\"{}\" ! matroskademux name=clip clip.video_0 ! queue ! rtph264pay "
        "name=pay0 pt=96 {}",
        (setup.clip.empty() ? camera_clip() : setup.clip).string(),
        setup.has_sound ? "clip.audio_0 ! queue ! rtpmp4gpay name=pay1 pt=97" : "");
  }
  return setup.needs_login ? std::vector<std::string>{pipeline, test_user, test_password}
                           : std::vector{pipeline};
}

std::string login_if(bool is_needed) {
  return is_needed ? fmt::format("{}:{}@", test_user, test_password) : "";
}

}  // namespace

int free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  const bool is_bound =
      probe >= 0 && bind(probe, general, length) == 0 && getsockname(probe, general, &length) == 0;
  close(probe);
  if (!is_bound) {
    throw Error("no port is free on loopback");
  }
  return ntohs(address.sin_port);
}

// ThreadSanitizer aborts when QProcess calls clone, so this forks.
BackgroundProcess::BackgroundProcess(const std::string& command) {
  static std::atomic<int> count = 0;
  errors_ = scratch_folder() / fmt::format("background-{}.log", count++);
  const std::string script = fmt::format("cd {}; exec </dev/null 2>{}; {}",
                                         quoted(scratch_folder()), quoted(errors_), command);
  std::array<int, 2> ends{};
  remote::checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  output_ = remote::Descriptor(ends[0]);
  const remote::Descriptor for_the_child(ends[1]);
  id_ = remote::checked(fork(), "start a process");
  if (id_ == 0) {
    setpgid(0, 0);
    static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
    dup2(for_the_child.get(), STDOUT_FILENO);
    // NOLINTBEGIN(cppcoreguidelines-pro-type-vararg)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    // NOLINTEND(cppcoreguidelines-pro-type-vararg)
    _exit(127);
  }
  setpgid(id_, id_);  // the group has to exist before it is signalled, whichever process runs first
}

BackgroundProcess::~BackgroundProcess() {
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void BackgroundProcess::signal(int number) const {
  killpg(id_, number);
}

std::string BackgroundProcess::read_line() const {
  std::string line;
  pollfd output{.fd = output_.get(), .events = POLLIN, .revents = 0};
  for (char letter = 0; poll(&output, 1, 120'000) == 1 && read(output.fd, &letter, 1) == 1;
       line += letter) {
    if (letter == '\n') {
      return line;
    }
  }
  throw Error("a background process has failed: {}", read_file(errors_));
}

Server::Server(const std::string& name, const char* script,
               const std::vector<std::string>& arguments)
    : script_(test::quoted(write_file(name, script))) {
  setenv("no_proxy", "127.0.0.1,localhost", 1);  // a proxy would not be on loopback
  for (const std::string& argument : arguments) {
    arguments_ += ' ' + test::quoted(argument);
  }
  restart();
}

void Server::stall() const {
  process_->signal(SIGSTOP);
}

void Server::resume() const {
  process_->signal(SIGCONT);
}

void Server::restart() {
  kill();
  // The system's Python has the system's GStreamer, whatever libraries the tests are run with.
  process_ = std::make_unique<BackgroundProcess>(fmt::format(
      "exec env -u LD_LIBRARY_PATH -u LD_PRELOAD -u GST_PLUGIN_PATH /usr/bin/python3 -I {} {}{}",
      script_, port_, arguments_));
  port_ = std::stoi(process_->read_line());
}

std::filesystem::path camera_clip() {
  const std::filesystem::path once = make_clip(
      "camera-once.mkv",
      "-f lavfi -i 'color=s=64x48:r=25:d=4,geq=lum=30+2*N:cb=128:cr=128' -f lavfi -i "
      "sine=r=16000:d=3.9 "
      "-c:v libx264 -qp 1 -bf 0 -g 10 -pix_fmt yuv420p -c:a aac -avoid_negative_ts disabled");
  return make_clip("camera.mkv", "-stream_loop 14 -i " + quoted(once) + " -c copy");
}

RtspServer::RtspServer(const RtspSetup& setup)
    : Server("rtsp_server.py", embedded::rtsp_server, rtsp_arguments(setup)),
      needs_login_(setup.needs_login) {}

std::string RtspServer::url() const {
  return fmt::format("rtsp://{}127.0.0.1:{}/camera", login_if(needs_login_), port());
}

Certificate::Certificate(const std::string& host)
    : file(scratch_folder() / (host + ".pem")), key(scratch_folder() / (host + ".key")) {
  const Outcome made =
      run(fmt::format("test -e {0}.pem || openssl req -x509 -newkey ec -pkeyopt "
                      "ec_paramgen_curve:prime256v1 -nodes -days 2 "
                      "-subj /CN={0} -addext subjectAltName=DNS:{0} -keyout {0}.key -out {0}.pem",
                      host));
  if (made.status != 0) {
    throw Error("openssl did not make a certificate: {}", made.err);
  }
}

HttpServer::HttpServer(const std::optional<Certificate>& tls)
    : Server("http_server.py", embedded::http_server,
             tls ? std::vector{tls->file.string(), tls->key.string()} : std::vector<std::string>()),
      has_tls_(tls.has_value()) {}

std::string HttpServer::url(const std::string& path) const {
  return fmt::format("{}://{}{}:{}/{}", has_tls_ ? "https" : "http",
                     login_if(path.starts_with("private/")), has_tls_ ? "localhost" : "127.0.0.1",
                     port(), path);
}

std::string HttpServer::requests() const {
  return read_file(scratch_folder() / fmt::format("requests-{}.log", port()));
}

}  // namespace blitlens::test
