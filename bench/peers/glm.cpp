// GLM with its SIMD on. Its matrices are column-major, so it sees each of ours transposed.
#define GLM_FORCE_INTRINSICS
#define GLM_FORCE_INLINE

#include <cstring>
#include <glm/glm.hpp>

#include "bench/peers/each.hpp"
#include "bench/peers/peers.hpp"

namespace bench {
namespace {

/// Only the aligned types have SIMD code.
template <std::size_t Size>
constexpr glm::qualifier qualifier = Size == 4 ? glm::aligned_highp : glm::packed_highp;

template <std::size_t Size>
using Vec = glm::vec<Size, float, qualifier<Size>>;

template <std::size_t Size>
using Mat = glm::mat<Size, Size, float, qualifier<Size>>;

template <Operand O>
auto get(Value<O> value) {
  if constexpr (O.kind == Class::matrix) {
    return load<Mat<O.rows>>(value);
  } else {
    return load<Vec<O.columns>>(value);
  }
}

Vec<4> rotate(const Mat<4>& m, const auto& p) {
  return m[0] * Vec<4>(p[0]) + m[1] * Vec<4>(p[1]) + m[2] * Vec<4>(p[2]);
}

Vec<4> transform(const Mat<4>& m, const auto& p) { return rotate(m, p) + m[3]; }

/// The twelve floats of a joint. GLM's own 4x3 type has no SIMD code.
using Lines = glm::mat<3, 4, float, qualifier<4>>;

/// A vector for each row of the joint. Its fourth lane means nothing.
Mat<4> widen(const Lines& m) {
  return {m[0], Vec<4>(m[0].w, m[1].x, m[1].y, m[1].z), Vec<4>(m[1].z, m[1].w, m[2].x, m[2].y),
          Vec<4>(m[2].y, m[2].z, m[2].w, m[2].w)};
}

struct Glm {
  template <Work W>
    requires(is_square_product(W))
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto x, auto y, auto out) {
      if constexpr (W.out.kind == Class::scalar) {
        out[0] = glm::dot(get(x), get(y));
      } else {
        store(get(y) * get(x), out);
      }
    });
  }

  template <Work W>
    requires(W.normalize && !W.uses(Layout::planes))
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto v, [[maybe_unused]] auto m, auto out) {
      if constexpr (W.is_cast()) {
        store(glm::normalize(get(v)), out);
      } else {
        assign(glm::normalize(get(m) * get(v)), out);
      }
    });
  }

  template <Work W>
    requires(W.x.extension == Extension::point && W.y == works::world)
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto p, auto m, auto out) {
      const Vec<4> v = transform(get(m), p);
      assign(W.project ? v / Vec<4>(v.w) : v, out);
    });
  }

  static void run(Tag<works::instances> /*work*/, const Data& data) {
    each<works::instances>(data, [](std::size_t, auto x, auto y, auto out) {
      store(glm::transpose(get(y) * get(x)), out);
    });
  }

  static void run(Tag<works::palette> /*work*/, const Data& data) {
    each<works::palette>(data, [indices = data.indices](std::size_t i, auto x, auto y, auto out) {
      y.data += 12 * indices[i];
      const Mat<4> joint = widen(load<Lines>(y));
      // Each row is stored as four floats, and the next row overwrites the fourth.
      for (std::size_t row = 0; row < 3; ++row) {
        const Vec<4> turned = rotate(joint, x.data + 3 * row);
        std::memcpy(out.data + 3 * row, &turned, sizeof turned);
      }
      const Vec<4> origin = transform(joint, x.data + 9);
      std::memcpy(out.data + 9, &origin, 3 * sizeof(float));
    });
  }

  static void run(Tag<works::skinning> /*work*/, const Data& data) {
    each<works::skinning>(data, [data](std::size_t i, auto p, auto joints, auto out) {
      const auto term = [&](std::size_t k) {
        auto joint = joints;
        joint.data += 12 * data.indices[4 * i + k];
        return load<Lines>(joint) * data.weights[4 * i + k];
      };
      store(transform(widen(term(0) + term(1) + term(2) + term(3)), p), out);
    });
  }
};

}  // namespace

std::span<const Loop> glm_loops() { return loops_of<Glm>; }

}  // namespace bench
