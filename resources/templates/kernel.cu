// This kernel changes the picture's brightness. Edit it and save it: Blitlens compiles it again
// while the video plays, and shows any errors on the kernel's card.
//
// A line of the form below adds a slider. It gives the name, the default, the minimum and the
// maximum, and needs a float argument of that name after `frame`.

// param gain 1.5 0 4

// `src` and `dst` hold R, G, B and alpha as one byte each, and their pitches are in bytes. `frame`
// is the frame's number. The function runs once for each pixel, and must write that pixel of `dst`.
extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                  int dst_pitch, int width, int height, int frame, float gain) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;  // the launch is a little larger than the picture
  }
  const uchar4 pixel = ((const uchar4*)(src + y * src_pitch))[x];

  // Your code goes here. The channels x, y and z are red, green and blue, from 0 to 255.
  const float red = pixel.x * gain;
  const float green = pixel.y * gain;
  const float blue = pixel.z * gain;

  const auto to_byte = [](float value) { return rintf(fminf(fmaxf(value, 0.0f), 255.0f)); };
  ((uchar4*)(dst + y * dst_pitch))[x] =
      make_uchar4(to_byte(red), to_byte(green), to_byte(blue), pixel.w);
}
