// Half of a separable blur: down the columns, with the result stored transposed. Run twice, it has
// blurred both ways and the picture is upright again.
//
// Neighbouring work-items read neighbouring pixels, each pixel read feeds a run of eight sums held
// in registers, and the run is 32 contiguous bytes of the transposed picture. So both passes
// coalesce, with no local memory and no barrier.

typedef struct {
  Quad quad[blur_run / quad_width];
} Run;

// The blurred pixels (x, y) to (x, y + blur_run - 1).
DEVICE Run blur_column(Source source, CONSTANT const struct BlurWeights* weights, int x, int y) {
  float4 sums[blur_run];
#pragma unroll
  for (int i = 0; i < blur_run; ++i) {
    sums[i] = rgba(0.0f, 0.0f, 0.0f, 0.0f);
  }

  const int top = y - weights->radius;
  for (int batch = 0; batch < weights->reads; batch += blur_unroll) {
#pragma unroll
    for (int step = 0; step < blur_unroll; ++step) {
      const int read = batch + step;
      const float4 pixel = unpack(pixel_at(source, x, reflect_101(top + read, source.height)));
#pragma unroll
      for (int i = 0; i < blur_run; ++i) {
        sums[i] = sums[i] + pixel * weights->padded[read + (blur_run - 1) - i];
      }
    }
  }

  Run run;
#pragma unroll
  for (int i = 0; i < blur_run; ++i) {
    run.quad[i / quad_width].pixel[i % quad_width] = pack(sums[i]);
  }
  return run;
}
