// Products down a hierarchy, where each element needs the result of an earlier one.
#pragma once

#include "kernels/common/stage.hpp"
#include "kernels/packed/signature.hpp"

#include <array>

namespace mulcast::kernels {

/// The row-major float matrices that have a kernel. Both operands and the result are alike.
inline constexpr std::array<MatrixLayout, 4> chained_layouts = {
    MatrixLayout{4, 3}.with(Extension::affine), MatrixLayout{3, 4}.with(Extension::affine),
    MatrixLayout{4, 4}, MatrixLayout{3, 3}};

struct Chaining {
  std::uint64_t stride_bytes = 0;
  std::uint64_t parent_is_x = 0;
};

/// Stages that take the elements one by one, so that a parent may be in the same tile. Ports: the
/// output from element 0 on, records of the other operand, `int` parents. Null on the scalar
/// target.
using Chains = std::array<Kernel, chained_layouts.size()>;

extern const PerIsa<Chains> chains;

}  // namespace mulcast::kernels
