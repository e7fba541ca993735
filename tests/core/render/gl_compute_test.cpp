// Tests what only gl-compute has. The conformance suites compare its pixels.
#include <array>
#include <thread>

#include <GL/gl.h>
#include <dlfcn.h>

#include "blitlens/renderer.hpp"
#include "core/backends/gl/shader_library.hpp"
#include "core/gl/compute.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/program.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

/// Looks up a function that <GL/gl.h> does not declare.
template <class Function>
Function gl_function(const char* name) {
  return reinterpret_cast<Function>(dlsym(RTLD_DEFAULT, name));
}

class GlCompute : public EachStrategyOnNoise {
 protected:
  /// Noise in one of `allocator`'s buffers, whose first plane starts at `offset`.
  static Frame mapped_noise(const PinnedAllocator& allocator, const PictureFormat& format,
                            std::size_t offset) {
    const auto memory = allocator.allocate(offset + format.bytes());
    const auto picture = HostPicture::packed(format, memory.get() + offset);
    copy_planes(std::get<HostPicture>(next_frame(format).picture), picture);
    return {.picture = picture, .owner = memory, .pinned_for = Memory::gl};
  }

  static bool was_staged() {
    return std::ranges::any_of(
        timings().stages, [](const StageTiming& entry) { return entry.stage.name == "stage"; });
  }
};

TEST_P(GlCompute, ReadsItsOwnBuffersInPlaceAtAnyOffset) {
  const PinnedAllocator allocator = GetParam()->pinned(pipeline().backends());
  for (const PixelFormat& pixel : {nv12, yuv420p}) {
    for (const std::size_t offset : {0, 1, 130, 255}) {
      const Frame frame = mapped_noise(allocator, {pixel, {67, 35}}, offset);
      EXPECT_TRUE(is_within(1, render(frame), reference::convert(frame))) << offset;
      EXPECT_FALSE(was_staged());
    }
  }
}

TEST_P(GlCompute, AFrameOutlivesItsBackendAndContextAndIsThenCopied) {
  const PictureFormat format{nv12, {1001, 701}};
  Frame frame;
  Image expected;
  std::jthread([&, make_context = context_factory()] {
    const std::unique_ptr<gl::Context> context = make_context();
    Backends backends;
    frame = mapped_noise(GetParam()->pinned(backends), format, 0);
    expected = reference::convert(frame);
  }).join();
  EXPECT_TRUE(is_within(1, render(frame), expected));
  EXPECT_TRUE(was_staged());
  render(next_frame({nv12, {9, 9}}));  // the pipeline keeps its last frame
}

TEST_P(GlCompute, LeavesTheCallersBindingsAndProgram) {
  const auto bind_range = gl_function<PFNGLBINDBUFFERRANGEPROC>("glBindBufferRange");
  const auto bind_base = gl_function<PFNGLBINDBUFFERBASEPROC>("glBindBufferBase");
  const auto bind_image = gl_function<PFNGLBINDIMAGETEXTUREPROC>("glBindImageTexture");
  const auto use_program = gl_function<PFNGLUSEPROGRAMPROC>("glUseProgram");
  const auto state = [] {
    const auto get_indexed = gl_function<PFNGLGETINTEGER64I_VPROC>("glGetInteger64i_v");
    std::vector<GLint64> values;
    for (const GLenum name : {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                              GL_SHADER_STORAGE_BUFFER_SIZE, GL_IMAGE_BINDING_NAME,
                              GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}) {
      for (GLuint index = 0; index < 8; ++index) {
        get_indexed(name, index, &values.emplace_back());
      }
    }
    for (const GLenum name : {GL_CURRENT_PROGRAM, GL_SHADER_STORAGE_BUFFER_BINDING}) {
      GLint value = 0;
      glGetIntegerv(name, &value);
      values.push_back(value);
    }
    return values;
  };
  const gl::DeviceBuffer buffer(4096);
  const gl::Texture image({4, 4});
  const gl::Program program("#version 430 core\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
  bind_range(GL_SHADER_STORAGE_BUFFER, 0, buffer.name(), 1024, 512);
  bind_base(GL_SHADER_STORAGE_BUFFER, 4, buffer.name());
  bind_image(0, image.name(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
  program.use();
  const std::vector<GLint64> before = state();

  Renderer renderer("gl-compute");
  renderer.set_filters({"invert"});
  renderer.render(cv::Mat(5, 7, CV_8UC4, cv::Scalar(10, 10, 10, 255)));
  EXPECT_EQ(state(), before);
  EXPECT_EQ(cv::mean(renderer.read_values()), cv::Scalar(245, 245, 245, 255));
  use_program(0);
}

TEST_P(GlCompute, AutoFollowsTheDecoderAndAvoidsSoftwareGl) {
  const auto clip = make_clip("auto-choice.mp4", test_source(322, 182, 6) + "-c:v libx264");
  const bool has_gpu = !gl::is_software(gl::renderer());
  const bool shares_with_cuda = !pipeline().prober().refusal_of(*find_strategy("cuda-texture"));
  use(nullptr);
  for (const DecoderChoice choice :
       {DecoderChoice::software, DecoderChoice::automatic, DecoderChoice::software}) {
    FrameReader reader(clip, pipeline().decoder_options(choice));
    const Frame frame = reader.read(0).value_or(Frame{});
    EXPECT_TRUE(
        is_within(1, render(frame), reference::convert(on_host(frame, pipeline().backends()))));
    if (frame.memory() == Memory::cuda && shares_with_cuda) {
      EXPECT_EQ(pipeline().strategy()->id, "cuda-texture");
    } else {
      EXPECT_EQ(pipeline().strategy() == GetParam(), has_gpu);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, GlCompute, testing::Values(find_strategy("gl-compute")),
                         strategy_name);

TEST(GlComputeRefusal, NamesWhatTheDriverLacks) {
  const auto doctor_with = [](std::string_view overrides) {
    return blitlens(
        "doctor --gl egl --strategy gl-compute",
        fmt::format(
            "{} __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json {}",
            no_gpu_api, overrides));
  };
  const Outcome old = doctor_with("MESA_GL_VERSION_OVERRIDE=4.2 MESA_GLSL_VERSION_OVERRIDE=420");
  if (is_required("nvdec") && old.out.find("no EGL device") != std::string::npos) {
    GTEST_SKIP() << "this GPU machine has no Mesa to imitate an old driver with";
  }
  EXPECT_EQ(old.status, 1);
  EXPECT_THAT(old.out, testing::HasSubstr("compute shaders need OpenGL 4.3"));
  const Outcome unmapped = doctor_with("MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage");
  EXPECT_EQ(unmapped.status, 1);
  EXPECT_THAT(unmapped.out, testing::ContainsRegex("gl-compute[^\n]*lacks GL_ARB_buffer_storage"));
}

TEST(ShaderLibrary, RewritesCAndKeepsOnlyWhatMainUses) {
  gl_compute::ShaderLibrary library;
  library.add_c(R"(
    enum Kind { first = 3, second, unused };  // a comment
    typedef struct { int sample; } Pair;
    DEVICE int replaced(GLOBAL int* address) { return *address; }
    DEVICE void halve(float* values, struct Pair in) {
    #pragma unroll
      values[second] = (uint)in.sample * 5e-1F + (int)replaced(0);
    })");
  library.add_glsl("const int values_length = 5; int replaced(int x) { return x; }");
  EXPECT_EQ(library.link("void main() { halve(); }"),
            "const int values_length = 5;\n"
            "struct Pair { int sample_ ; };\n"
            "const int first = 3;\n"
            "const int second = first + 1;\n"
            "int replaced ( int x ) { return x ; }\n"
            "void halve ( inout float values [ values_length ] , Pair in_ ) { values [ second ] = "
            "uint ( in_ . sample_ ) * 5e-1F + int ( replaced ( 0 ) ) ; }\n"
            "void main ( ) { halve ( ) ; }\n");
}

}  // namespace
}  // namespace blitlens::test
