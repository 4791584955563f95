// The operations of the IR. `x`, `y` and `z` are the operands of a node, in order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mulcast::dispatch::ir {

enum class Opcode : std::uint8_t {
  /// Reads an element of an `Access`, or entry `x` if that is a table.
  load,
  /// Reads one scalar entry of an `Access` for each component of `x`.
  gather,
  /// Sums the entries `x` of an `Access`, each times its weight in `y`.
  blend,
  /// The scalar in the attribute.
  constant,
  /// The index of the entry that serves each element under a `Repetition`.
  repeat_index,

  /// Appends the components that an `Extension` implies.
  extend,
  /// The components of `x` and `y` that a `ShuffleMask` selects.
  shuffle,
  convert,

  /// The upper-left block of a matrix product. It omits the terms with a 0 that an `extend`
  /// operand implies.
  multiply,
  /// The scalar `x` times each component of `y`. It omits the same terms as `multiply`.
  scale,
  add,
  subtract,
  multiply_components,
  divide,
  /// `x * y + z`, rounded after each operation.
  multiply_add,
  /// Rounds to the nearest integer, ties to even.
  round,
  /// Replaces a double within a float's rounding error of an integer by that integer.
  snap,
  /// Divides `x` by its last component.
  project,
  normalize,
  /// Appends 1 minus the sum of the components of `x`.
  complete_weights,
  /// `x`, or 0 where the scalar `y` is 0.
  mask,
  /// The 4x3 matrix of the translation `x`, the quaternion `y` and the scale `z`.
  pose,
  /// `y` where the parent index `x` is negative, and else `z`.
  select_root,

  /// Requires the indices `x` to meet an `IndexRule`, except where the weights `y` are 0.
  check_index,
  /// Type casts `x` into an element of an `Access`, or into entry `y` if that is a table.
  store,
  /// Includes `x` in the extrema of a `BoundsTarget`.
  bounds,
  /// An `ArrayCast` into entry `x`, from entry `y` or from the scalar `z`. All are optional.
  cast_array,
};

struct OpcodeInfo {
  enum class Category : std::uint8_t {
    pure,
    /// Component `i` of the result depends only on component `i` of each operand.
    componentwise,
    /// The node has no result, and is never removed as unused.
    effect,
  };

  std::string_view name;
  Category category;
  std::uint8_t required_operand_count;
};

inline constexpr auto opcode_infos = [] {
  using enum OpcodeInfo::Category;
  return std::to_array<OpcodeInfo>({
      {"load", pure, 0},
      {"gather", pure, 1},
      {"blend", pure, 2},
      {"constant", pure, 0},
      {"repeat_index", pure, 0},
      {"extend", pure, 1},
      {"shuffle", pure, 1},
      {"convert", componentwise, 1},
      {"multiply", pure, 2},
      {"scale", pure, 2},
      {"add", componentwise, 2},
      {"subtract", componentwise, 2},
      {"multiply_components", componentwise, 2},
      {"divide", componentwise, 2},
      {"multiply_add", componentwise, 3},
      {"round", componentwise, 1},
      {"snap", componentwise, 1},
      {"project", pure, 1},
      {"normalize", pure, 1},
      {"complete_weights", pure, 1},
      {"mask", pure, 2},
      {"pose", pure, 3},
      {"select_root", pure, 3},
      {"check_index", effect, 1},
      {"store", effect, 1},
      {"bounds", effect, 1},
      {"cast_array", effect, 0},
  });
}();
static_assert(opcode_infos.size() == static_cast<std::size_t>(Opcode::cast_array) + 1);

constexpr const OpcodeInfo& get_info(Opcode opcode) {
  return opcode_infos[static_cast<std::size_t>(opcode)];
}

constexpr bool is_componentwise(Opcode opcode) {
  return get_info(opcode).category == OpcodeInfo::Category::componentwise;
}

constexpr bool is_effect(Opcode opcode) {
  return get_info(opcode).category == OpcodeInfo::Category::effect;
}

}  // namespace mulcast::dispatch::ir
