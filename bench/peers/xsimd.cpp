// Hand-written SoA loops over xsimd's widest batch. The planes are padded, so they need no tail.
#include <array>
#include <xsimd/xsimd.hpp>

#include "bench/peers/each.hpp"
#include "bench/peers/peers.hpp"

namespace bench {
namespace {

using Floats = xsimd::batch<float>;
constexpr std::size_t lanes = Floats::size;

template <Operand O>
Floats get(Value<O> value, std::size_t component) {
  if constexpr (O.layout == Layout::uniform) {
    return Floats(value[component]);
  } else {
    return Floats::load_unaligned(&value[component]);
  }
}

template <std::size_t Inner, std::size_t Columns>
Floats dot(auto x, auto y, std::size_t row, std::size_t column) {
  Floats sum = get(x, row * Inner) * get(y, column);
  MULCAST_UNROLL
  for (std::size_t k = 1; k < Inner; ++k) {
    sum = xsimd::fma(get(x, row * Inner + k), get(y, k * Columns + column), sum);
  }
  return sum;
}

struct Xsimd {
  template <Work W>
    requires(W.is_bare_product() && !W.is_scaling() && W.is_all(Layout::planes) &&
             W.is_all(Component::float32))
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W, lanes>(data, [](std::size_t, auto x, auto y, auto out) {
      // Vector stores may alias anything, so all loads come first.
      std::array<Floats, W.out.components()> result;
      MULCAST_UNROLL
      for (std::size_t c = 0; c < components<W.out>; ++c) {
        result[c] = dot<W.inner(), W.columns()>(x, y, c / W.columns(), c % W.columns());
      }
      MULCAST_UNROLL
      for (std::size_t c = 0; c < components<W.out>; ++c) result[c].store_unaligned(&out[c]);
    });
  }

  template <Work W>
    requires(W.is_cast() && W.is_all(Layout::planes) && W.x.component == Component::float32 &&
             W.out.component == Component::int32)
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W, lanes>(data, [](std::size_t, auto x, auto, auto out) {
      for (std::size_t c = 0; c < W.x.components(); ++c) {
        xsimd::to_int(get(x, c)).store_unaligned(&out[c]);
      }
    });
  }

  static void run(Tag<works::normalize.in(Layout::planes)> /*work*/, const Data& data) {
    each<works::normalize.in(Layout::planes), lanes>(data, [](std::size_t, auto v, auto, auto out) {
      const Floats scale = Floats(1) / xsimd::sqrt(dot<3, 1>(v, v, 0, 0));
      for (std::size_t c = 0; c < 3; ++c) (get(v, c) * scale).store_unaligned(&out[c]);
    });
  }

  static void run(Tag<works::particles> /*work*/, const Data& data) {
    each<works::particles, lanes>(data, [](std::size_t, auto p, auto m, auto out) {
      std::uint16_t halves[4][lanes];
      MULCAST_UNROLL
      for (std::size_t c = 0; c < 4; ++c) {
        float plane[lanes];
        (dot<3, 4>(p, m, 0, c) + get(m, 12 + c)).store_unaligned(plane);
        convert<Component::float16, Component::float32>(plane, halves[c], lanes);
      }
      for (std::size_t i = 0; i < lanes; ++i) {
        for (std::size_t c = 0; c < 4; ++c) out.data[4 * i + c] = halves[c][i];
      }
    });
  }
};

}  // namespace

std::span<const Loop> xsimd_loops() { return loops_of<Xsimd>; }

}  // namespace bench
