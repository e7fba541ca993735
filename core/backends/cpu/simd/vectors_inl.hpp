// Helpers for the row kernels. Part of row_kernels.cpp, which includes it for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(tag, index)` for whole vectors of T, and then for each element that is left.
template <class T>
HWY_INLINE void for_each_vector(std::ptrdiff_t count, const auto& step) {
  const hn::ScalableTag<T> whole;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(whole));
  std::ptrdiff_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    step(whole, i);
  }
  for (; i < count; ++i) {
    step(hn::CappedTag<T, 1>(), i);
  }
}

/// Loads integers into the lanes of `d`, which are at least as wide.
template <class D, class Narrow>
HWY_INLINE hn::Vec<D> load_widened(D d, const Narrow* from) {
  if constexpr (std::is_same_v<Narrow, hn::TFromD<D>>) {
    return hn::LoadU(d, from);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Narrow, D>(), from));
  }
}

/// Stores the lanes of `d`. Integers that are wider than Narrow are clipped to its range.
template <class D, class Narrow>
HWY_INLINE void store_narrowed(hn::Vec<D> values, D d, Narrow* to) {
  if constexpr (std::is_same_v<Narrow, hn::TFromD<D>>) {
    hn::StoreU(values, d, to);
  } else {
    const hn::Rebind<Narrow, D> narrow;
    hn::StoreU(hn::DemoteTo(narrow, values), narrow, to);
  }
}

template <class D, class Sample>
HWY_INLINE hn::Vec<D> load_floats(D d, const Sample* from) {
  return hn::ConvertTo(d, load_widened(hn::RebindToSigned<D>(), from));
}

/// One of the samples that are packed into each 32-bit lane, as floats.
template <class Sample, int Index, class D>
HWY_INLINE hn::Vec<D> field(D d, hn::Vec<hn::RebindToSigned<D>> packed) {
  const auto mask = hn::Set(hn::RebindToSigned<D>(), hwy::LimitsMax<Sample>());
  return hn::ConvertTo(d, hn::And(hn::ShiftRight<8 * sizeof(Sample) * Index>(packed), mask));
}

// Adding 2^23 rounds a float to an integer, which is then in the low bits of the sum.
inline constexpr float rounding_float = 0x1p23F;
inline constexpr auto rounding_bits = std::bit_cast<std::int32_t>(rounding_float);

/// Clips floats to the range from 0 to `highest`, rounds them, and adds `rounding_bits`.
template <class D>
HWY_INLINE auto rounded_with_bits(D d, hn::Vec<D> values, float highest) {
  const auto clipped = hn::Min(hn::Max(values, hn::Zero(d)), hn::Set(d, highest));
  return hn::BitCast(hn::RebindToSigned<D>(), hn::Add(clipped, hn::Set(d, rounding_float)));
}

template <class D>
HWY_INLINE auto rounded(D d, hn::Vec<D> values, float highest) {
  return hn::Xor(rounded_with_bits(d, values, highest),
                 hn::Set(hn::RebindToSigned<D>(), rounding_bits));
}
