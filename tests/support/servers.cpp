#include "tests/support/servers.hpp"

#include <csignal>
#include <cstdlib>

#include <QProcess>
#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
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

BackgroundProcess::BackgroundProcess(const std::string& command)
    : process_(std::make_unique<QProcess>()) {
  process_->setWorkingDirectory(QString::fromStdString(scratch_folder()));
  process_->setStandardInputFile(QProcess::nullDevice());
  process_->setChildProcessModifier([] {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // NOLINT(cppcoreguidelines-pro-type-vararg)
  });
  process_->start("/bin/sh", {"-c", QString::fromStdString(command)});
  if (!process_->waitForStarted()) {
    throw Error("cannot start {}", command);
  }
}

BackgroundProcess::~BackgroundProcess() {
  signal(SIGKILL);
  process_->waitForFinished();
}

void BackgroundProcess::signal(int number) const {
  if (const auto group = static_cast<pid_t>(process_->processId()); group > 0) {
    killpg(group, number);
  }
}

std::string BackgroundProcess::read_line() {
  while (!process_->canReadLine()) {
    if (!process_->waitForReadyRead(120'000)) {
      throw Error("a background process has failed: {}",
                  process_->readAllStandardError().toStdString());
    }
  }
  return process_->readLine().trimmed().toStdString();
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
