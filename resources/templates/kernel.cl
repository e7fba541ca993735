// This kernel changes the picture's brightness. Edit it and save it: Blitlens compiles it again
// while the video plays, and shows any errors on the kernel's card.
//
// A line of the form below adds a slider. It gives the name, the default, the minimum and the
// maximum, and needs a float argument of that name after `frame`.

// param gain 1.5 0 4

// `src` and `dst` hold R, G, B and alpha as one byte each, and their pitches are in bytes. `frame`
// is the frame's number. The function runs once for each pixel, and must write that pixel of `dst`.
kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                   int width, int height, int frame, float gain) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) {
    return;  // the launch is a little larger than the picture
  }
  float4 pixel = convert_float4(vload4(x, src + y * src_pitch));

  // Your code goes here. The channels x, y and z are red, green and blue, from 0 to 255.
  pixel.xyz *= gain;

  vstore4(convert_uchar4_sat_rte(pixel), x, dst + y * dst_pitch);
}
