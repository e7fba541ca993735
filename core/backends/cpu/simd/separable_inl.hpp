// The row kernels of the separable filters. Part of row_kernels.cpp, which includes it for each
// instruction set.

/// The vectors that a kernel computes at once, so that none waits for its previous tap's result.
/// They stay in registers.
template <class T>
struct Block {
  using Tag = hn::ScalableTag<T>;
  static constexpr std::ptrdiff_t lanes = hn::MaxLanes(Tag());
  static constexpr std::ptrdiff_t vectors = lanes == 1 ? 1 : 8;
  static constexpr std::ptrdiff_t length = lanes * vectors;
  static_assert(tap_block_bytes % (length * sizeof(T)) == 0);

  /// Starts with zeros, which a vector's own constructor does not give on every instruction set.
  HWY_INLINE Block() {
#pragma GCC unroll 8
    for (std::ptrdiff_t i = 0; i < vectors; ++i) {
      at[i] = hn::Zero(Tag());
    }
  }

  /// Replaces each vector with `next(vector, offset of its first element)`.
  HWY_INLINE void update(const auto& next) {
#pragma GCC unroll 8
    for (std::ptrdiff_t i = 0; i < vectors; ++i) {
      at[i] = next(at[i], i * lanes);
    }
  }

  /// Stores at most `room` elements, narrowed to the type of `to`.
  template <class Out>
  HWY_INLINE void store(Out* to, std::ptrdiff_t room) const {
    Out partial[length];  // NOLINT(*-avoid-c-arrays)
    Out* whole = room >= length ? to : partial;
#pragma GCC unroll 8
    for (std::ptrdiff_t i = 0; i < vectors; ++i) {
      store_narrowed(at[i], Tag(), whole + (i * lanes));
    }
    if (room < length) {
      std::memcpy(to, partial, room * sizeof(Out));
    }
  }

  hn::Vec<Tag> at[vectors];  // NOLINT(*-avoid-c-arrays): std::array lacks the instruction set
};

struct Sum {
  static HWY_INLINE auto of(auto a, auto b) { return hn::Add(a, b); }
};

template <bool IsMinimum>
struct Extremum {
  template <class V>
  static HWY_INLINE V of(V a, V b) {
    if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
      // What Min and Max do with NaN depends on the instruction set.
      return hn::IfThenElse(hn::Or(IsMinimum ? hn::Lt(b, a) : hn::Gt(b, a), hn::IsNaN(b)), b, a);
    } else {
      return IsMinimum ? hn::Min(a, b) : hn::Max(a, b);
    }
  }
};

using Minimum = Extremum<true>;
using Maximum = Extremum<false>;

template <class T, class Operation>
void combine(Taps<T> taps, int count, T* out) {
  const hn::ScalableTag<T> d;
  const T* first = taps.front();
  const Taps<T> others = taps.subspan(1);
  for (std::ptrdiff_t i = 0; i < count; i += Block<T>::length) {
    Block<T> block;
    block.update([=](auto, std::ptrdiff_t at) HWY_ATTR { return hn::LoadU(d, first + i + at); });
    for (const T* tap : others) {
      block.update([=](auto so_far, std::ptrdiff_t at)
                       HWY_ATTR { return Operation::of(so_far, hn::LoadU(d, tap + i + at)); });
    }
    block.store(out + i, count - i);
  }
}

inline void weigh_floats(Taps<float> taps, const float* weights, int count, float* out) {
  const hn::ScalableTag<float> d;
  for (std::ptrdiff_t i = 0; i < count; i += Block<float>::length) {
    Block<float> block;
    for (const float* next_weight = weights; const float* tap : taps) {
      const auto weight = hn::Set(d, *next_weight++);
      block.update([&](auto sum, std::ptrdiff_t at)
                       HWY_ATTR { return hn::MulAdd(hn::LoadU(d, tap + i + at), weight, sum); });
    }
    block.store(out + i, count - i);
  }
}

// Each product is rounded to 1/128 of a level. With the rounding of the weights, both passes of the
// widest blur are off by less than half a level at worst.
template <class Out>
void weigh_levels(Taps<std::int16_t> taps, const std::int16_t* weights, int count, Out* out) {
  constexpr int dropped_bits = sizeof(Out) == 1 ? level_fraction_bits + 1 : 1;
  const hn::ScalableTag<std::int16_t> d;
  for (std::ptrdiff_t i = 0; i < count; i += Block<std::int16_t>::length) {
    Block<std::int16_t> block;
    for (std::size_t pair = 0; pair <= taps.size() / 2; ++pair) {
      const std::int16_t* before = taps[pair] + i;
      const std::int16_t* after = taps[taps.size() - 1 - pair] + i;
      const auto weight = hn::Set(d, weights[pair]);
      block.update([&](auto sum, std::ptrdiff_t at) HWY_ATTR {
        const auto both = hn::Add(hn::LoadU(d, before + at), hn::LoadU(d, after + at));
        return hn::Add(sum, hn::MulFixedPoint15(both, weight));
      });
    }
    block.update([=](auto sum, std::ptrdiff_t) HWY_ATTR {
      return hn::ShiftRight<dropped_bits>(hn::Add(sum, hn::Set(d, 1 << (dropped_bits - 1))));
    });
    block.store(out + i, count - i);
  }
}

template <class Sample, class Wide>
void widen(const Sample* samples, int shift, int count, Wide* out) {
  for_each_vector<Wide>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    hn::StoreU(hn::ShiftLeftSame(load_widened(d, samples + i), shift), d, out + i);
  });
}

template <class Sample, class Wide>
void slide_mean(const Wide* entering, const Wide* leaving, std::int32_t* totals, float scale,
                int count, Sample* out) {
  for_each_vector<std::int32_t>(count, [=](auto d, std::ptrdiff_t i) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> floats;
    const auto total = hn::Add(hn::LoadU(d, totals + i), load_widened(d, entering + i));
    hn::StoreU(hn::Sub(total, load_widened(d, leaving + i)), d, totals + i);
    const auto mean = hn::MulAdd(hn::ConvertTo(floats, total), hn::Set(floats, scale),
                                 hn::Set(floats, rounding_float));
    store_narrowed(hn::Xor(hn::BitCast(d, mean), hn::Set(d, rounding_bits)), d, out + i);
  });
}
