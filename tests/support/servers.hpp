#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "core/base/ownership.hpp"
#include "core/source/remote/descriptor.hpp"

// Servers that listen on loopback only, and end with their objects. Use each from one thread.
namespace blitlens::test {

/// A TCP port that is free at the moment.
int free_port();

/// Runs a shell command in the scratch folder, such as an ffmpeg that sends a stream. The
/// destructor kills it, with its children.
class BackgroundProcess : Immovable {
 public:
  explicit BackgroundProcess(const std::string& command);
  ~BackgroundProcess();

  void signal(int number) const;
  /// Blocks for a line of its standard output. Throws, quoting its errors, if it ends first.
  std::string read_line() const;

 private:
  pid_t id_ = 0;
  remote::Descriptor output_;
  std::filesystem::path errors_;
};

class Server : Immovable {
 public:
  int port() const { return port_; }

  /// Freezes the server. Its connections stay open, and new ones get no answer.
  void stall() const;
  void resume() const;
  /// Ends the server without warning, as a power cut would.
  void kill() { process_.reset(); }
  /// Starts it anew on the same port, and blocks until it listens.
  void restart();

 protected:
  Server(const std::string& name, const char* script, const std::vector<std::string>& arguments);
  ~Server() = default;

 private:
  std::string script_;
  std::string arguments_;
  int port_ = 0;
  std::unique_ptr<BackgroundProcess> process_;
};

/// The login that the servers can ask for. The password has characters that are special in a URL.
inline constexpr auto test_user = "ada";
inline constexpr auto test_password = "s3cr/et@42";

/// A minute of 64x48 H.264 at 25 frames/s, with a keyframe every 10 and no B-frames, and AAC sound,
/// in Matroska. Frame N is the grey of the counting clip's frame N % 100.
std::filesystem::path camera_clip();

struct RtspSetup {
  /// H.264 in Matroska, by default `camera_clip`. Each client gets it from its start, in real time.
  std::filesystem::path clip;
  bool has_sound = false;  ///< also send the clip's AAC track
  bool needs_login = false;
  std::string pipeline;  ///< replaces the clip: a GStreamer pipeline that ends in `name=pay0`
};

/// GStreamer's RTSP server.
class RtspServer : public Server {
 public:
  explicit RtspServer(const RtspSetup& setup = {});

  /// Includes the login, if one is needed.
  std::string url() const;

 private:
  bool needs_login_;
};

/// A self-signed certificate.
struct Certificate {
  explicit Certificate(const std::string& host);

  std::filesystem::path file;  ///< trusted by setting SSL_CERT_FILE to it
  std::filesystem::path key;
};

/// Serves the scratch folder. The first part of a path says how:
///   files/NAME       with ranges
///   private/NAME     the same, after a login
///   breaking/NAME    with ranges, but every connection breaks in the middle of the file
///   breaking-once/NAME  the same, except for a connection that begins after the file's start
///   stream/NAME      without ranges or a length
///   stalling/NAME    the same, and then the connection stays open and silent
///   camera/NAME      as multipart/x-mixed-replace, for a file in ffmpeg's format mpjpeg
///   redirect/x?URL   redirects to the URL
class HttpServer : public Server {
 public:
  explicit HttpServer(const std::optional<Certificate>& tls = {});

  /// The host is 127.0.0.1, or localhost with TLS. A private path gets the login.
  std::string url(const std::string& path) const;
  /// The paths that have been asked for, a line each.
  std::string requests() const;

 private:
  bool has_tls_;
};

}  // namespace blitlens::test
