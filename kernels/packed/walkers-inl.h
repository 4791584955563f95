// How a direct kernel moves through each kind of operand, block by block.
// In `next`, `apart` is 1 if a second granule takes the following elements, and else 0.

#if defined(MULCAST_KERNELS_WALKERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_WALKERS_INL_H
#undef MULCAST_KERNELS_WALKERS_INL_H
#else
#define MULCAST_KERNELS_WALKERS_INL_H
#endif

#include "kernels/packed/packed.hpp"
#include "kernels/packed/windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// Packed operands and tables always start at the first element.
template <class D, Tiling T, Access A>
class Walker {
 public:
  HWY_INLINE Walker(const Stream* streams, std::size_t operand, std::size_t first,
                    Params /*params*/)
      : next_(streams[operand].at(T.spread == Spread::packed ? 0 : first)),
        stride_bytes_(streams[operand].stride_bytes) {}

  HWY_INLINE MemoryFor<D, T> next(std::size_t apart) {
    const std::size_t step =
        T.spread == Spread::packed ? T.run_length() * sizeof(float) : stride_bytes_;
    std::byte* first = std::exchange(next_, next_ + MemoryFor<D, T>::granules * step);
    return {first, first + apart * step};
  }

  HWY_INLINE void look_ahead() const {
    HWY_NAMESPACE::look_ahead<T.elements * T.size * sizeof(float) * MemoryFor<D, T>::granules>(
        next_);
  }

 private:
  std::byte* next_;
  std::size_t stride_bytes_;
};

template <class D, Tiling T>
class Walker<D, T, Access::uniform> {
 public:
  HWY_INLINE Walker(const Stream* streams, std::size_t operand, std::size_t /*first*/,
                    Params /*params*/)
      : value_(load_uniform<D, T>(streams[operand].data)) {}

  HWY_INLINE const Registers<D, T>& next(std::size_t /*apart*/) const { return value_; }
  HWY_INLINE void look_ahead() const {}

 private:
  Registers<D, T> value_;
};

template <class D, Tiling T>
class Walker<D, T, Access::indexed> {
 public:
  HWY_INLINE Walker(const Stream* streams, std::size_t operand, std::size_t /*first*/,
                    Params params)
      : table_(streams[operand]),
        indices_(streams[slot::indices]),
        index_bytes_(params.index_bytes) {}

  HWY_INLINE MemoryFor<D, T> next(std::size_t apart) {
    const Stream indices =
        std::exchange(indices_, {indices_.at(MemoryFor<D, T>::granules), indices_.stride_bytes});
    return {table_.at(read_index(indices.data, index_bytes_)),
            table_.at(read_index(indices.at(apart), index_bytes_))};
  }

 private:
  Stream table_;
  Stream indices_;
  std::size_t index_bytes_;
};

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
