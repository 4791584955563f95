// Eigen's fixed-size matrices, mapped over the buffers.
#include <Eigen/Core>

#include "bench/peers/each.hpp"
#include "bench/peers/peers.hpp"

namespace bench {
namespace {

template <int Rows, int Columns>
using Matrix = Eigen::Matrix<float, Rows, Columns,
                             (Columns == 1 && Rows > 1) ? Eigen::ColMajor : Eigen::RowMajor>;

template <int Rows, int Columns>
Eigen::Map<Matrix<Rows, Columns>> map(float* data) {
  return Eigen::Map<Matrix<Rows, Columns>>(data);
}

/// Apart from `Work`, so that the layouts of one shape share Eigen's costly templates.
template <int Rows, int Inner, int Columns>
void multiply(float* x, float* y, float* out) {
  map<Rows, Columns>(out).noalias() = map<Rows, Inner>(x).lazyProduct(map<Inner, Columns>(y));
}

/// Eigen vectorizes a product whose result has rows of four, and leaves others to the compiler.
/// Clang does not count a `requires` clause as a use.
[[maybe_unused]] constexpr bool suits_eigen(const Work& w) {
  return is_square_product(w) || (is_library_product(w) && w.columns() == 4 && w.inner() > 1);
}

struct EigenPeer {
  template <Work W>
    requires(suits_eigen(W))
  static void run(Tag<W> /*work*/, const Data& data) {
    each<W>(data, [](std::size_t, auto x, auto y, auto out) {
      multiply<W.rows(), W.inner(), W.columns()>(x.data, y.data, out.data);
    });
  }

  /// What `Eigen::Affine3d` does to a point.
  template <Work W>
    requires(W.y == works::wide_world)
  static void run(Tag<W> /*work*/, const Data& data) {
    using Number = Stored<W.out.component>;
    each<W>(data, [](std::size_t, auto p, auto m, auto out) {
      const Eigen::Vector4d moved =
          Eigen::Map<Eigen::Matrix4d>(m.data) * Eigen::Vector4d(p[0], p[1], p[2], 1);
      Eigen::Matrix<Number, 3, 1>::Map(out.data) = moved.head<3>().cast<Number>();
    });
  }

  static void run(Tag<works::normalize> /*work*/, const Data& data) {
    each<works::normalize>(data, [](std::size_t, auto v, auto, auto out) {
      map<1, 3>(out.data) = map<1, 3>(v.data).normalized();
    });
  }

  static void run(Tag<works::instances> /*work*/, const Data& data) {
    each<works::instances>(data, [](std::size_t, auto x, auto y, auto out) {
      Matrix<4, 4> result;
      multiply<4, 4, 4>(x.data, y.data, result.data());
      result.transposeInPlace();
      map<3, 4>(out.data) = result.topRows<3>();
    });
  }

  static void run(Tag<works::skinning> /*work*/, const Data& data) {
    each<works::skinning>(data, [data](std::size_t i, auto p, auto joints, auto out) {
      const auto term = [&](std::size_t k) {
        return data.weights[4 * i + k] * map<4, 3>(joints.data + 12 * data.indices[4 * i + k]);
      };
      const Matrix<4, 3> m = term(0) + term(1) + term(2) + term(3);
      map<1, 3>(out.data) = p[0] * m.row(0) + p[1] * m.row(1) + p[2] * m.row(2) + m.row(3);
    });
  }
};

}  // namespace

std::span<const Loop> eigen_loops() { return loops_of<EigenPeer>; }

}  // namespace bench
