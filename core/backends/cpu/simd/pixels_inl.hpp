// The row kernels for scaling, per-pixel filters and deinterlacing. Those that share their source
// with the GPUs are plain loops, which the compiler vectorises. Part of row_kernels.cpp, which
// includes it for each instruction set.

namespace shared = kernels::on_cpu;

inline void accumulate(const std::uint8_t* levels, float weight, int count, float* sums) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(load_floats(d, levels + i), hn::Set(d, weight), hn::LoadU(d, sums + i)),
               d, sums + i);
  });
}

inline void resample(const float* rgba, const kernels::Tap* taps, int taps_per_pixel, int count,
                     float* out) {
  constexpr std::size_t channels = 4;
  const hn::CappedTag<float, channels> d;
  for (int x = 0; x < count; ++x, taps += taps_per_pixel, out += channels) {
    for (std::size_t channel = 0; channel < channels; channel += hn::Lanes(d)) {
      auto sum = hn::Zero(d);
      for (const auto [index, weight] : std::span(taps, taps_per_pixel)) {
        sum =
            hn::MulAdd(hn::LoadU(d, rgba + (index * channels) + channel), hn::Set(d, weight), sum);
      }
      hn::StoreU(sum, d, out + channel);
    }
  }
}

inline void saturate(std::span<std::uint32_t> row, int saturation) {
  for (std::uint32_t& pixel : row) {
    const int red = channel_of(pixel, 0);
    const int green = channel_of(pixel, 1);
    const int blue = channel_of(pixel, 2);
    const int luma = shared::luma_of(red, green, blue);
    pixel = with_levels(pixel, shared::saturated(red, luma, saturation),
                        shared::saturated(green, luma, saturation),
                        shared::saturated(blue, luma, saturation));
  }
}

inline void subtract(std::span<std::uint32_t> row, std::uint32_t* history, bool history_valid) {
  for (std::uint32_t& pixel : row) {
    const std::uint32_t before = history_valid ? *history : pixel;
    *history++ = pixel;
    const auto change = [&](int c) HWY_ATTR {
      return std::abs(channel_of(pixel, c) - channel_of(before, c));
    };
    pixel = with_levels(pixel, change(0), change(1), change(2));
  }
}

// The loop is vectorised only if the choice of fields is a constant.
template <class Sample, bool HasOtherField>
void interpolate_row(const FieldPlanes& planes, kernels::FloatArguments a, int y, Sample* out) {
  // The method is symmetric in time, so a first field is the second field of the reversed video.
  const bool is_second = a.field.is_second != 0;
  const shared::Rows previous = shared::rows_of(is_second ? planes.previous : planes.next);
  const shared::Rows current = shared::rows_of(planes.current);
  const shared::Rows next = shared::rows_of(is_second ? planes.next : planes.previous);
  a.field.is_second = 1;
  a.field.has_other_field = HasOtherField ? 1 : 0;
  const kernels::Storage storage{sizeof(Sample) == 1 ? kernels::unorm8 : kernels::unorm16, 1, 0,
                                 a.source.shift};
  shared::Column column = shared::column_at(storage.sample, a, 0, y);
  std::array<Sample, 256> run{};  // the compiler knows that this overlaps no source
  for (int first = 0; first < a.width; first += static_cast<int>(run.size())) {
    const int count = std::min(static_cast<int>(run.size()), a.width - first);
    for (int i = 0; i < count; ++i) {
      column.x = first + i;
      run[i] = static_cast<Sample>(
          shared::code_of(shared::missing_sample(previous, current, next, column, a), storage));
    }
    std::copy_n(run.begin(), count, out + first);
  }
}

template <class Sample>
void deinterlace(const FieldPlanes& planes, const kernels::FloatArguments& a, int y, Sample* out) {
  if (a.field.has_other_field != 0) {
    interpolate_row<Sample, true>(planes, a, y, out);
  } else {
    interpolate_row<Sample, false>(planes, a, y, out);
  }
}
