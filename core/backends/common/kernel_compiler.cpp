#include "core/backends/common/kernel_compiler.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/base/error.hpp"

namespace blitlens {

void reject_kernel(const KernelSource& source, const std::string& log) {
  // Each compiler has its own error format, and its own name for the source file:
  //   NVRTC:            default_program(3): error: ...
  //   NVIDIA's OpenCL:  <kernel>:3:5: error: ...
  //   PoCL:             error: /a/temporary/file.cl:3:5: ...
  static const std::regex error_line(
      R"((error: )?\S.*?[:(](\d+)[):\d]*(?: <[^>]*>)?: (\w* ?error(?: #\S+)?: )?)");
  const std::string file = source.path.filename().string();
  std::string errors;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::smatch parts;
    if (std::regex_search(line, parts, error_line, std::regex_constants::match_continuous) &&
        (parts[1].matched || parts[3].matched)) {
      errors += fmt::format("{}{}:{}: {}", errors.empty() ? "" : "\n", file, parts[2].str(),
                            parts.suffix().str());
    }
  }
  if (errors.empty()) {
    // No error has a line number, as with a linker error or an error at the end of the file.
    throw Error("{}: {}", file, std::regex_replace(log, std::regex(R"(\s+)"), " "));
  }
  throw Error("{}", errors);
}

void reject_arguments(const KernelSource& source) {
  const bool is_cuda = source.language == KernelLanguage::cuda;
  std::string wanted = fmt::format(
      "{0} void {1}({2}const {3}* src, int src_pitch, {2}{3}* dst, int dst_pitch, int width, "
      "int height, int frame",
      is_cuda ? "extern \"C\" __global__" : "kernel", user_kernel_name, is_cuda ? "" : "global ",
      is_cuda ? "unsigned char" : "uchar");
  for (const Parameter& parameter : source.parameters) {
    wanted += fmt::format(", float {}", parameter.name);
  }
  throw Error("{}: with its {} param line{}, the file has to define {})",
              source.path.filename().string(), source.parameters.size(),
              source.parameters.size() == 1 ? "" : "s", wanted);
}

}  // namespace blitlens
