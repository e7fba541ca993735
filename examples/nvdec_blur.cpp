// Decodes a video with NVDEC, blurs its YUV planes in place, and encodes the result. The pixels
// stay on the GPU until they reach the encoder.

#include <iostream>

#include <blitlens/filters.hpp>
#include <blitlens/video.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: example-nvdec-blur IN OUT\n";
    return 2;
  }
  cudaStream_t stream = nullptr;  // the default stream; any other works too
  blitlens::VideoReader<blitlens::cuda::Planes> reader(argv[1]);
  blitlens::Filters blur({"gaussian:size=31,sigma=5"});
  blitlens::VideoWriter writer(argv[2]);
  while (const auto frame = reader.read(stream)) {
    // For OpenCV, the planes are frame->picture.y().gpu_mat() and frame->picture.uv().gpu_mat().
    blur.run(frame->picture, stream);
    writer.write(*frame, stream);
  }
  writer.finish();

  const std::string why_not = reader.why_not_nvdec();
  std::cout << "Decoder: " << (why_not.empty() ? "NVDEC" : "software, because " + why_not)
            << "\nEncoder: " << writer.encoder() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
