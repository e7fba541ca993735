// Copies and converts the pixels of a TensorJob. This is C++, for CUDA and the CPU only. Besides
// the prelude's names, it needs load_half and store_half, and load_element<T>(address) and
// store_element(address, value), which on the CPU accept any alignment.

// NOLINTBEGIN(*-avoid-c-arrays, *-pro-bounds-constant-array-index, *-pro-type-member-init)

// Each kind of element has a tag, an `element_value` that gives a float, and a `stored_element`.
template <class Integer>
struct IntegerElement {
  using Stored = Integer;
  static constexpr bool is_signed = static_cast<Integer>(-1) < 1;
  static constexpr int value_bits = (8 * int{sizeof(Integer)}) - (is_signed ? 1 : 0);
  static constexpr auto highest = static_cast<Integer>(~std::uint64_t{0} >> (64 - value_bits));
  static constexpr float beyond_highest =
      2 * static_cast<float>(std::uint64_t{1} << (value_bits - 1));
  static constexpr float lowest = is_signed ? -beyond_highest : 0;
};

struct BooleanElement {
  using Stored = uchar;
};
struct HalfElement {
  using Stored = ushort;
};
struct BrainFloatElement {
  using Stored = ushort;
};
template <class Real>
struct RealElement {
  using Stored = Real;
};

template <class Integer>
DEVICE float element_value(IntegerElement<Integer> /*type*/, Integer stored, LargeIntegers rule) {
  const auto value = static_cast<float>(stored);
  if constexpr (sizeof(Integer) > 2) {
    const bool is_exact =
        value < IntegerElement<Integer>::beyond_highest && static_cast<Integer>(value) == stored;
    const bool is_large = !is_exact || (as_uint(value) & 0x7FFFFFFFU) > as_uint(0x1p24F);
    if (rule == LargeIntegers::distinct && is_large) {
      const auto residue = static_cast<uint>(static_cast<std::uint64_t>(stored) % 251);
      return as_float((as_uint(value) & ~0xFFU) + residue + 1);
    }
    return is_exact || rule != LargeIntegers::exact_or_nan ? value : as_float(0x7FC00000U);
  } else {
    static_cast<void>(rule);
    return value;
  }
}

DEVICE float element_value(BooleanElement /*type*/, uchar stored, LargeIntegers /*rule*/) {
  return stored != 0 ? 1.0F : 0.0F;
}

DEVICE float element_value(HalfElement /*type*/, ushort stored, LargeIntegers /*rule*/) {
  return load_half(&stored);
}

DEVICE float element_value(BrainFloatElement /*type*/, ushort stored, LargeIntegers /*rule*/) {
  return as_float(uint{stored} << 16);
}

template <class Real>
DEVICE float element_value(RealElement<Real> /*type*/, Real stored, LargeIntegers /*rule*/) {
  return static_cast<float>(stored);
}

DEVICE bool is_nan_element(float value) {
  return (as_uint(value) & 0x7FFFFFFFU) > 0x7F800000U;
}

template <class Integer>
DEVICE Integer stored_element(IntegerElement<Integer> /*type*/, float value) {
  using Limits = IntegerElement<Integer>;
  const float whole = is_nan_element(value) ? 0.0F : greater(rintf(value), Limits::lowest);
  return whole < Limits::beyond_highest ? static_cast<Integer>(whole) : Integer{Limits::highest};
}

DEVICE uchar stored_element(BooleanElement /*type*/, float value) {
  return value != 0 ? 1 : 0;
}

DEVICE ushort stored_element(HalfElement /*type*/, float value) {
  ushort stored = 0;
  store_half(&stored, value);
  return stored;
}

/// Rounds to the nearest, and ties to even.
DEVICE ushort stored_element(BrainFloatElement /*type*/, float value) {
  const uint bits = as_uint(value);
  const uint rounded = is_nan_element(value) ? 0x7FC00000U : bits + 0x7FFFU + ((bits >> 16) & 1U);
  return static_cast<ushort>(rounded >> 16);
}

template <class Real>
DEVICE Real stored_element(RealElement<Real> /*type*/, float value) {
  return static_cast<Real>(value);
}

template <class Use>
DEVICE void with_element_type(ElementType type, const Use& use) {
  // clang-format off
  switch (type) {
    case ElementType::boolean: use(BooleanElement{}); break;
    case ElementType::int8: use(IntegerElement<std::int8_t>{}); break;
    case ElementType::uint8: use(IntegerElement<std::uint8_t>{}); break;
    case ElementType::int16: use(IntegerElement<std::int16_t>{}); break;
    case ElementType::uint16: use(IntegerElement<std::uint16_t>{}); break;
    case ElementType::int32: use(IntegerElement<std::int32_t>{}); break;
    case ElementType::uint32: use(IntegerElement<std::uint32_t>{}); break;
    case ElementType::int64: use(IntegerElement<std::int64_t>{}); break;
    case ElementType::uint64: use(IntegerElement<std::uint64_t>{}); break;
    case ElementType::float16: use(HalfElement{}); break;
    case ElementType::bfloat16: use(BrainFloatElement{}); break;
    case ElementType::float32: use(RealElement<float>{}); break;
    case ElementType::float64: use(RealElement<double>{}); break;
  }
  // clang-format on
}

DEVICE uchar* tensor_pixel(const TensorSide& side, int x, int y) {
  return side.start + (y * side.row_stride) + (x * side.column_stride);
}

/// Copies `count` pixels of a row bit for bit. A pixel's loads all come before its stores, so that
/// a GPU waits for memory once.
template <class Word>
DEVICE void move_tensor_pixels(const TensorJob& job, int x, int y, int count) {
  const uchar* from = tensor_pixel(job.source, x, y);
  uchar* to = tensor_pixel(job.target, x, y);
  for (int i = 0; i < count; ++i) {
    Word words[most_tensor_channels]{};
#pragma unroll
    for (int c = 0; c < most_tensor_channels; ++c) {
      if (c < job.channels) {
        words[c] =
            load_element<Word>(from + (i * job.source.column_stride) + job.source.offsets[c]);
      }
    }
#pragma unroll
    for (int c = 0; c < most_tensor_channels; ++c) {
      if (c < job.channels) {
        store_element(to + (i * job.target.column_stride) + job.target.offsets[c], words[c]);
      }
    }
  }
}

/// Converts `count` pixels of a row, which is at most `Run`. The types are chosen once for the run.
template <int Run>
DEVICE void convert_tensor_pixels(const TensorJob& job, int x, int y, int count) {
  const ElementType target = job.target.type;
  const bool is_to_floats = target == ElementType::float16 || target == ElementType::bfloat16 ||
                            target == ElementType::float32 || target == ElementType::float64;
  const LargeIntegers rule = is_to_floats ? job.large_integers : LargeIntegers::nearest;
  float values[most_tensor_channels][Run];
  with_element_type(job.source.type, [&](auto type) {
    using Stored = typename decltype(type)::Stored;
#pragma unroll
    for (int c = 0; c < most_tensor_channels; ++c) {
      const uchar* from = tensor_pixel(job.source, x, y) + job.source.offsets[c];
      for (int i = 0; c < job.channels && i < count; ++i) {
        const auto stored = load_element<Stored>(from + (i * job.source.column_stride));
        const float value = job.scale * element_value(type, stored, rule);
        values[c][i] = job.is_filled[c] ? job.fill : value;
      }
    }
  });
  with_element_type(target, [&](auto type) {
#pragma unroll
    for (int c = 0; c < most_tensor_channels; ++c) {
      uchar* to = tensor_pixel(job.target, x, y) + job.target.offsets[c];
      for (int i = 0; c < job.channels && i < count; ++i) {
        store_element(to + (i * job.target.column_stride), stored_element(type, values[c][i]));
      }
    }
  });
}

/// Goes from the last mask to the first, so that each is read along its rows and the first wins.
template <int Run>
DEVICE void merge_mask_pixels(const TensorJob& job, int x, int y, int count) {
  ushort labels[Run]{};
  with_element_type(job.source.type, [&](auto type) {
    using Stored = typename decltype(type)::Stored;
    for (int label = job.masks; label > 0; --label) {
      const uchar* from = tensor_pixel(job.source, x, y) + ((label - 1) * job.mask_stride);
      for (int i = 0; i < count; ++i) {
        const auto stored = load_element<Stored>(from + (i * job.source.column_stride));
        const bool is_set = element_value(type, stored, LargeIntegers::nearest) > 0.5F;
        labels[i] = is_set ? static_cast<ushort>(label) : labels[i];
      }
    }
  });
  for (int i = 0; i < count; ++i) {
    store_element(tensor_pixel(job.target, x + i, y), labels[i]);
  }
}

template <int Run>
DEVICE void copy_tensor_pixels(const TensorJob& job, int x, int y, int count) {
  if (job.masks > 0) {
    merge_mask_pixels<Run>(job, x, y, count);
    return;
  }
  // clang-format off
  switch (job.copied_bytes) {
    case 1: move_tensor_pixels<std::uint8_t>(job, x, y, count); break;
    case 2: move_tensor_pixels<std::uint16_t>(job, x, y, count); break;
    case 4: move_tensor_pixels<std::uint32_t>(job, x, y, count); break;
    case 8: move_tensor_pixels<std::uint64_t>(job, x, y, count); break;
    default: convert_tensor_pixels<Run>(job, x, y, count);
  }
  // clang-format on
}

// NOLINTEND(*-avoid-c-arrays, *-pro-bounds-constant-array-index, *-pro-type-member-init)
