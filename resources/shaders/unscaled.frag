// For a picture whose pixels are the device's. Software GL fetches far faster than it filters.
void main() {
  ivec2 upright = ivec2(abs(flipped * size - (first + position)));
  ivec2 stored = transposed ? upright.yx : upright;
  vec4 value = texelFetch(picture, stored, 0);
#ifdef DIFFERENCE
  value = abs(value - texelFetch(original, stored, 0));
#endif
  colour = vec4(shade(value), 1.0);
}
