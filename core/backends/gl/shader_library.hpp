#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace blitlens::gl_compute {

/// Makes GLSL shaders from the kernels in filters/kernels/, which are C, and from GLSL files. It
/// keeps each function, struct, constant and variable by its name. A later definition replaces an
/// earlier one, which is how GLSL supplies the functions that use pointers. A shader gets only what
/// its `main` uses. Preprocessor lines are dropped.
///
/// These parts of C are rewritten:
///
///   typedef struct {...} T;   struct T {...};
///   enum {a, b};              const int a = 0; const int b = a + 1;
///   (int)x, (uint)x           int(x), uint(x)
///   T* p or T p[], parameter  inout T p[p_length], where GLSL defines the length
///   GLOBAL T* p, parameter    an unused int, so that `p` is the buffer of that name
///   a name such as `sample`   `sample_`, if GLSL reserves the name
class ShaderLibrary {
 public:
  void add_c(std::string_view source);
  void add_glsl(std::string_view source);

  /// Returns `main`, after the definitions that it needs. Those in `glsl` replace the library's.
  std::string link(std::string_view glsl) const;

  /// Returns a GLSL expression that builds a struct of ints and floats from the bits of its C++
  /// twin. Those are in the ivec4 array `words`, from the element `first`.
  std::string struct_from_words(const std::string& type, std::string_view words, int first) const;

 private:
  using Tokens = std::vector<std::string>;

  std::string read_words(const std::string& type, std::string_view words, int& next) const;

  std::map<std::string, Tokens> definitions_;
};

}  // namespace blitlens::gl_compute
