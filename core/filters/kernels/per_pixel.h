DEVICE Quad grayscale_quad(Quad quad) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const float4 pixel = unpack(quad.pixel[i]);
    const float luma = 0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z;
    quad.pixel[i] = pack(rgba(luma, luma, luma, pixel.w));
  }
  return quad;
}

DEVICE Quad invert_quad(Quad quad) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] ^= 0x00ffffffu;
  }
  return quad;
}
