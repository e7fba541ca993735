// The row kernels between YUV and RGBA. They compute in floats, as filters/kernels/convert.h and
// float/to_planes.h do, so that the backends rarely round differently. Part of row_kernels.cpp,
// which includes it for each instruction set.

template <class D>
HWY_INLINE hn::Vec<D> between(D d, hn::Vec<D> a, hn::Vec<D> b, float share_of_b) {
  return hn::MulAdd(hn::Sub(b, a), hn::Set(d, share_of_b), a);
}

template <class Sample>
void blend(const Sample* a, const Sample* b, float share_of_b, int count, float* out) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    hn::StoreU(between(d, load_floats(d, a + i), load_floats(d, b + i), share_of_b), d, out + i);
  });
}

template <class Sample>
void blend_pairs(const Sample* a, const Sample* b, float share_of_b, int count, float* first,
                 float* second) {
  using Pair = std::conditional_t<sizeof(Sample) == 1, std::uint16_t, std::int32_t>;
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> integers;
    const auto of_a = load_widened(integers, reinterpret_cast<const Pair*>(a) + i);
    const auto of_b = load_widened(integers, reinterpret_cast<const Pair*>(b) + i);
    hn::StoreU(between(d, field<Sample, 0>(d, of_a), field<Sample, 0>(d, of_b), share_of_b), d,
               first + i);
    hn::StoreU(between(d, field<Sample, 1>(d, of_a), field<Sample, 1>(d, of_b), share_of_b), d,
               second + i);
  });
}

inline void double_width(const float* values, float offset, int count, float* out) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    const auto own = hn::LoadU(d, values + i);
    hn::StoreInterleaved2(between(d, own, hn::LoadU(d, values + i - 1), -offset),
                          between(d, own, hn::LoadU(d, values + i + 1), 0.5F + offset), d,
                          out + (2 * i));
  });
}

template <class Sample>
void to_rgba(YuvRow<Sample> row, const kernels::Conversion& conversion, Sample* out) {
  constexpr float highest = hwy::LimitsMax<Sample>();
  const kernels::Conversion c = conversion;  // a copy, which the stores below cannot alias
  auto* words = reinterpret_cast<std::int32_t*>(out);
  for_each_vector<float>(c.width, [&](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> integers;
    const auto y = load_floats(d, row.luma + i);
    const auto u = hn::LoadU(d, row.u + i);
    const auto v = hn::LoadU(d, row.v + i);
    const auto code = [&](const kernels::ChannelMix& mix) HWY_ATTR {
      auto level = hn::MulAdd(y, hn::Set(d, mix.y), hn::Set(d, mix.bias));
      level = hn::MulAdd(v, hn::Set(d, mix.v), hn::MulAdd(u, hn::Set(d, mix.u), level));
      return rounded_with_bits(d, hn::Mul(level, hn::Set(d, highest / 255)), highest);
    };
    // A shift drops the rounding bits, and so does opaque alpha.
    const auto bits = hn::Set(integers, rounding_bits);
    if constexpr (sizeof(Sample) == 1) {
      const auto alpha =
          row.alpha != nullptr ? load_widened(integers, row.alpha + i) : hn::Set(integers, 255);
      const auto outer = hn::Xor(code(c.red), hn::Xor(hn::ShiftLeft<24>(alpha), bits));
      const auto inner = hn::Or(hn::ShiftLeft<8>(code(c.green)), hn::ShiftLeft<16>(code(c.blue)));
      hn::StoreU(hn::Or(outer, inner), integers, words + i);
    } else {
      hn::StoreInterleaved2(hn::Or(hn::Xor(code(c.red), bits), hn::ShiftLeft<16>(code(c.green))),
                            hn::Or(code(c.blue), hn::Set(integers, ~0xffff)), integers,
                            words + (2 * i));
    }
  });
}

template <class Sample>
void to_yuv(const Sample* rgba, const kernels::YuvConversion& conversion, float chroma_weight,
            int count, YuvCodes out) {
  const auto scaled = [](const kernels::ComponentMix& mix, float weight) {
    const float gain = weight * (255.0F / hwy::LimitsMax<Sample>());
    return kernels::ComponentMix{mix.red * gain, mix.green * gain, mix.blue * gain,
                                 mix.bias * weight};
  };
  const kernels::ComponentMix y = scaled(conversion.y, 1);
  const kernels::ComponentMix u = scaled(conversion.u, chroma_weight);
  const kernels::ComponentMix v = scaled(conversion.v, chroma_weight);
  const auto* words = reinterpret_cast<const std::int32_t*>(rgba);
  for_each_vector<float>(count, [&](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> integers;
    auto with_red = hn::Zero(integers);
    auto with_blue = with_red;
    if constexpr (sizeof(Sample) == 1) {
      with_red = with_blue = hn::LoadU(integers, words + i);
    } else {
      hn::LoadInterleaved2(integers, words + (2 * i), with_red, with_blue);
    }
    const auto red = field<Sample, 0>(d, with_red);
    const auto green = field<Sample, 1>(d, with_red);
    const auto blue = field < Sample, sizeof(Sample) == 1 ? 2 : 0 > (d, with_blue);
    const auto code = [&](const kernels::ComponentMix& mix) HWY_ATTR {
      const auto sum = hn::MulAdd(red, hn::Set(d, mix.red), hn::Set(d, mix.bias));
      return hn::MulAdd(blue, hn::Set(d, mix.blue), hn::MulAdd(green, hn::Set(d, mix.green), sum));
    };
    hn::StoreU(code(y), d, out.y + i);
    hn::StoreU(hn::Add(hn::LoadU(d, out.u + i), code(u)), d, out.u + i);
    hn::StoreU(hn::Add(hn::LoadU(d, out.v + i), code(v)), d, out.v + i);
  });
}

inline void halve_width(const float* values, kernels::Footprint footprint, int count, float* out) {
  for_each_vector<float>(count, [&](auto d, std::ptrdiff_t i) HWY_ATTR {
    auto sum = hn::Zero(d);
    for (std::ptrdiff_t tap = 0; tap < kernels::footprint_length; tap += 2) {
      auto first = hn::Zero(d);
      auto second = first;
      hn::LoadInterleaved2(d, values + (2 * i) + tap - 1, first, second);
      sum = hn::MulAdd(first, hn::Set(d, footprint.weights[tap]), sum);
      sum = hn::MulAdd(second, hn::Set(d, footprint.weights[tap + 1]), sum);
    }
    hn::StoreU(sum, d, out + i);
  });
}

inline void interleave(const float* first, const float* second, int count, float* out) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    hn::StoreInterleaved2(hn::LoadU(d, first + i), hn::LoadU(d, second + i), d, out + (2 * i));
  });
}

template <class Sample>
void round_codes(const float* codes, kernels::SampleStorage storage, int count, Sample* out) {
  const auto highest = static_cast<float>(storage.highest);
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    store_narrowed(hn::ShiftLeftSame(rounded(d, hn::LoadU(d, codes + i), highest), storage.shift),
                   hn::RebindToSigned<decltype(d)>(), out + i);
  });
}
