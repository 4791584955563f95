// cglm's inline functions. Its matrices are column-major, so it sees each of ours transposed.
#define CGLM_ALL_UNALIGNED

#include <cglm/cglm.h>

#include "bench/peers/each.hpp"
#include "bench/peers/peers.hpp"

namespace bench {
namespace {

template <Operand O>
auto lines(Value<O> value) {
  return reinterpret_cast<float (*)[O.columns]>(value.data);
}

/// cglm has no product of a matrix and a column, as we store them.
/// Clang does not count a `requires` clause as a use.
[[maybe_unused]] constexpr bool suits_cglm(const Work& w) {
  return is_square_product(w) && w.inner() >= 3 && w.columns() >= w.rows();
}

struct Cglm {
  template <Work W>
    requires(suits_cglm(W))
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto x, auto y, auto out) {
      if constexpr (W.out.kind == Class::scalar) {
        out[0] = W.inner() == 4 ? glm_vec4_dot(x.data, y.data) : glm_vec3_dot(x.data, y.data);
      } else if constexpr (W.out.components() == 3) {
        glm_mat3_mulv(lines(y), x.data, out.data);
      } else if constexpr (W.out.components() == 4) {
        glm_mat4_mulv(lines(y), x.data, out.data);
      } else if constexpr (W.out.components() == 9) {
        glm_mat3_mul(lines(y), lines(x), lines(out));
      } else {
        glm_mat4_mul(lines(y), lines(x), lines(out));
      }
    });
  }

  template <Work W>
    requires(W == works::vertices || W == works::vertices_in_place)
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto p, auto m, auto out) {
      glm_mat4_mulv3(lines(m), p.data, 1, out.data);
    });
  }

  static void run(Tag<works::normalize> /*work*/, const Data& data) {
    each<works::normalize>(
        data, [](std::size_t, auto v, auto, auto out) { glm_vec3_normalize_to(v.data, out.data); });
  }

  static void run(Tag<works::instances> /*work*/, const Data& data) {
    each<works::instances>(data, [](std::size_t, auto x, auto y, auto out) {
      mat4 result;
      glm_mat4_mul(lines(y), lines(x), result);
      glm_mat4_transpose(result);
      store(result, out);
    });
  }
};

}  // namespace

std::span<const Loop> cglm_loops() { return loops_of<Cglm>; }

}  // namespace bench
