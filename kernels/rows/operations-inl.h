// The operations. `apply` maps one vector of rows.

#if defined(MULCAST_KERNELS_OPERATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_OPERATIONS_INL_H
#undef MULCAST_KERNELS_OPERATIONS_INL_H
#else
#define MULCAST_KERNELS_OPERATIONS_INL_H
#endif

#include "kernels/rows/matrices-inl.h"
#include "kernels/rows/readers-inl.h"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

class Identity {
 public:
  explicit HWY_INLINE Identity(const Invocation& /*call*/) {}

  template <class T>
  HWY_INLINE Row<T> apply(const Row<T>& row) const {
    return row;
  }
  HWY_INLINE void apply_planes(FloatVector* /*planes*/) const {}
};

/// An operand that is read once.
template <class T>
class UniformRow {
 public:
  HWY_INLINE UniformRow(const Invocation& call, std::size_t stream, const RowLayout& layout)
      : row_(RowLoader<T>(layout).load_uniform(call.ports[stream])) {}

  HWY_INLINE Row<T> read_row() const { return row_; }

 private:
  Row<T> row_;
};

/// Also serves sums, differences and products, with a factor of 1 or -1 or an addend of -0.
template <class T, Operation O>
class MultiplyAdd {
 public:
  explicit HWY_INLINE MultiplyAdd(const Invocation& call)
      : factors_(call, port::second, call.parameters.second),
        addends_(call, port::third, call.parameters.third) {}

  HWY_INLINE Row<T> apply(const Row<T>& row) {
    return add_rows(multiply_rows(row, factors_.read_row()), addends_.read_row());
  }

 private:
  template <bool IsUniform>
  using Operand = std::conditional_t<IsUniform, UniformRow<T>, NumberReader<T, true>>;

  Operand<O != Operation::multiply_add> factors_;
  Operand<O == Operation::scale_bias> addends_;
};

class CompleteWeights {
 public:
  explicit HWY_INLINE CompleteWeights(const Invocation& call)
      : last_lane_(load_repeated<std::uint8_t>(call.parameters.second.shuffles.data())) {}

  HWY_INLINE Row<float> apply(const Row<float>& weights) const {
    const Row<float> total =
        add_rows(add_rows(broadcast_component<0>(weights), broadcast_component<1>(weights)),
                 broadcast_component<2>(weights));
    const FloatVector last = hn::Sub(hn::Set(Floats(), 1), total.chunks[0]);
    return {{hn::Or(weights.chunks[0], shuffle_bytes(last, last_lane_))}};
  }

 private:
  ByteVector last_lane_;  ///< Zeroes all other lanes.
};

/// A row times a matrix, summed from left to right.
template <class T, Operation O, Terms N, class Matrix>
class Product {
 public:
  explicit HWY_INLINE Product(const Invocation& call)
      : matrix_(call, row_count),
        saved_(is_blended(O) ? call.ports[port::third] : nullptr),
        saved_row_count_(call.parameters.matrix.saved_row_count) {}

  HWY_INLINE Row<T> apply(const Row<T>& vector) {
    Row<T> rows[4];
    matrix_.template load_rows<row_count>(rows);
    if constexpr (is_blended(O)) {
      if (saved_row_count_ != 0) saved_.save_rows(rows, saved_row_count_);
    }
    Row<T> sum = multiply_rows(broadcast_component<0>(vector), rows[0]);
    unrolled<row_count - (is_point(N) ? 2 : 1)>([&](auto n) MULCAST_INLINE {
      constexpr int k = decltype(n)::value + 1;
      sum = add_rows(sum, multiply_rows(broadcast_component<k>(vector), rows[k]));
    });
    return is_point(N) ? add_rows(sum, rows[row_count - 1]) : sum;
  }

  /// A uniform 3x3 needs no shuffle on planes. The compiler hoists its broadcasts out of the loop.
  HWY_INLINE void apply_planes(FloatVector* planes) const
    requires(O == Operation::uniform && N == Terms::vector3)
  {
    Row<T> rows[3];
    matrix_.template load_rows<3>(rows);
    const FloatVector x = planes[0], y = planes[1], z = planes[2];
    unrolled<3>([&](auto c) MULCAST_INLINE {
      const auto get_factor = [&](int k) MULCAST_INLINE {
        return broadcast_component<decltype(c)::value>(rows[k]).chunks[0];
      };
      planes[c] =
          add_product(add_product(hn::Mul(x, get_factor(0)), y, get_factor(1)), z, get_factor(2));
    });
  }

 private:
  static constexpr int row_count = get_row_count(N);

  Matrix matrix_;
  SavedMatrix<T> saved_;
  int saved_row_count_;
};

template <KernelKey K>
HWY_INLINE auto make_operation(const Invocation& call) {
  using T = std::conditional_t<K.is_double, double, float>;
  constexpr Operation o = K.operation;
  if constexpr (o == Operation::identity) {
    return Identity(call);
  } else if constexpr (o == Operation::complete_weights) {
    return CompleteWeights(call);
  } else if constexpr (!is_product(o)) {
    return MultiplyAdd<T, o>(call);
  } else if constexpr (o == Operation::uniform) {
    return Product<T, o, K.terms, UniformMatrix<T>>(call);
  } else if constexpr (o == Operation::saved) {
    return Product<T, o, K.terms, SavedMatrix<T>>(call);
  } else if constexpr (is_blended(o)) {
    constexpr int influence_count =
        1 << (static_cast<int>(o) - static_cast<int>(Operation::blended_1));
    return Product<T, o, K.terms, BlendedMatrix<T, T, influence_count>>(call);
  } else if constexpr (o == Operation::repeated) {
    return Product<T, o, K.terms, RepeatedMatrix>(call);
  } else {
    return Product<T, o, K.terms, StoredMatrix<o == Operation::indexed>>(call);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
