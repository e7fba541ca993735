#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.hpp"
#include "core/base/facts.hpp"
#include "core/base/ownership.hpp"

/// OpenGL 3.3 core, except for compute.hpp. No header here includes a GL header, so Qt's sources
/// can use them all. Every call, destructors included, needs a current context of the object's
/// share group.
namespace blitlens::gl {

/// A GL context that is current on the thread that made it for as long as it lives.
class Context : Immovable {
 public:
  virtual ~Context() = default;
};

/// Makes a Context for the calling thread. Throws Unavailable if it cannot.
using ContextFactory = std::function<std::unique_ptr<Context>()>;

/// A context with no display, on the first EGL device that offers one, NVIDIA's before others.
std::unique_ptr<Context> make_headless_context();

/// The advice to give for a feature that the driver offers only under EGL.
inline constexpr auto use_headless_egl = "use a subcommand with --gl egl";

/// Loads GL's functions. Call it in each new context, once that is current.
///
/// If BLITLENS_GL_DEBUG is set, a GL call that fails in this context prints the driver's message
/// and the call stack. With the value "fatal" it then aborts. That needs GL_KHR_debug, and slows
/// GL.
void load_functions();

/// The current context as its window system knows it, which is what OpenCL asks for.
struct NativeContext {
  bool is_egl = false;  ///< otherwise GLX
  void* display = nullptr;
  void* context = nullptr;

  bool operator==(const NativeContext&) const = default;
};

/// Empty if this thread has no context.
std::optional<NativeContext> native_context();

/// Returns a handle that keeps the current context's buffers and textures alive, even after that
/// context has ended. Any thread may release it. Null if the driver refuses.
std::shared_ptr<void> keep_share_group_alive();

std::string renderer();
/// GL_VERSION of the current context, such as "4.5 (Core Profile) Mesa 22.3.6".
std::string version_text();
bool has_extension(std::string_view name);
Facts facts();

bool is_software(std::string_view renderer);
/// The refusal for interop under software GL, with which no GPU can share objects.
Refusal software_refusal(std::string_view renderer);

/// Makes the GPU start on the commands so far.
void flush();
/// Blocks until the current context's commands are done.
void finish();

}  // namespace blitlens::gl
