// The row kernels for PSNR and SSIM. Part of row_kernels.cpp, which includes it for each
// instruction set.

template <std::ptrdiff_t Step, class Sample>
void gather_every(const Sample* HWY_RESTRICT samples, int count, Sample* HWY_RESTRICT out) {
  for (int i = 0; i < count; ++i) {
    out[i] = samples[i * Step];
  }
}

// The loop is vectorised only if the step is a constant.
template <class Sample>
void gather(const Sample* samples, int step, int count, Sample* out) {
  constexpr std::array loops{gather_every<1, Sample>, gather_every<2, Sample>,
                             gather_every<3, Sample>, gather_every<4, Sample>};
  loops.at(step - 1)(samples, count, out);
}

template <class Sample>
void rescale(const Sample* samples, float gain, int count, std::uint16_t* out) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> whole;
    store_narrowed(hn::ConvertTo(whole, hn::Mul(load_floats(d, samples + i), hn::Set(d, gain))),
                   whole, out + i);
  });
}

// Each lane takes one block, so nothing is summed across lanes. The sums of 8-bit samples are
// exact. Those of 16 bits are off by under 0.1% of SSIM's constant c2.
template <class Sample>
void sum_blocks(const BlockRows<Sample>& a, const BlockRows<Sample>& b, int count, BlockSums out) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> words;
    auto sums = hn::Zero(d);
    auto squared_sums = sums;
    auto differences = sums;
    auto squared_differences = sums;
    const auto add = [&](auto one, auto two) HWY_ATTR {
      const auto sum = hn::Add(one, two);
      const auto difference = hn::Sub(one, two);
      sums = hn::Add(sums, sum);
      squared_sums = hn::MulAdd(sum, sum, squared_sums);
      differences = hn::Add(differences, difference);
      squared_differences = hn::MulAdd(difference, difference, squared_differences);
    };
    const auto add_packed = [&](auto one, auto two) HWY_ATTR {
      add(field<Sample, 0>(d, one), field<Sample, 0>(d, two));
      add(field<Sample, 1>(d, one), field<Sample, 1>(d, two));
      if constexpr (sizeof(Sample) == 1) {
        add(field<Sample, 2>(d, one), field<Sample, 2>(d, two));
        add(field<Sample, 3>(d, one), field<Sample, 3>(d, two));
      }
    };
    for (std::size_t row = 0; row < a.size(); ++row) {
      const auto* one = reinterpret_cast<const std::int32_t*>(a[row] + (i * kernels::ssim_block));
      const auto* two = reinterpret_cast<const std::int32_t*>(b[row] + (i * kernels::ssim_block));
      if constexpr (sizeof(Sample) == 1) {
        add_packed(hn::LoadU(words, one), hn::LoadU(words, two));
      } else {
        auto left_of_one = hn::Zero(words);
        auto right_of_one = left_of_one;
        auto left_of_two = left_of_one;
        auto right_of_two = left_of_one;
        hn::LoadInterleaved2(words, one, left_of_one, right_of_one);
        hn::LoadInterleaved2(words, two, left_of_two, right_of_two);
        add_packed(left_of_one, left_of_two);
        add_packed(right_of_one, right_of_two);
      }
    }
    hn::StoreU(sums, d, out.sums + i);
    hn::StoreU(squared_sums, d, out.squared_sums + i);
    hn::StoreU(differences, d, out.differences + i);
    hn::StoreU(squared_differences, d, out.squared_differences + i);
  });
}

inline void add_ssim_losses(BlockSums above, BlockSums below, float peak, int count,
                            float* HWY_RESTRICT losses) {
  for (int i = 0; i < count; ++i) {
    const auto total = [&](float* BlockSums::* of) HWY_ATTR {
      return ((above.*of)[i] + (above.*of)[i + 1]) + ((below.*of)[i] + (below.*of)[i + 1]);
    };
    constexpr float share = 1.0F / 64;
    const float sum = total(&BlockSums::sums);
    const float difference = total(&BlockSums::differences);
    losses[i] += shared::ssim_loss(
        {sum * share, total(&BlockSums::squared_sums) - (sum * sum * share), difference * share,
         total(&BlockSums::squared_differences) - (difference * difference * share)},
        peak);
  }
}

inline void add_floats(const float* values, int count, float* sums) {
  for_each_vector<float>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(d, values + i), hn::LoadU(d, sums + i)), d, sums + i);
  });
}
