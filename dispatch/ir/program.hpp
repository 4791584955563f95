// The IR: what a pass does to one element, as typed SSA over whole scalars, vectors and matrices.
// A value has no layout. Only the accesses know how memory is laid out.
#pragma once

#include "dispatch/check/index_rule.hpp"
#include "dispatch/ir/access.hpp"
#include "dispatch/ir/opcodes.hpp"
#include "dispatch/list.hpp"

#include <mulcast/unit.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

namespace mulcast::dispatch::ir {

/// The index of a node in its program. Operands precede their users.
using NodeId = std::uint16_t;
inline constexpr NodeId no_node = 0xFFFF;

/// A scalar is 1x1 and a vector is one row. Components are numbered row by row.
struct ValueType {
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  Component component = Component::float32;

  static constexpr ValueType make_vector(std::size_t size, Component component) {
    return {1, static_cast<std::uint8_t>(size), component};
  }
  [[nodiscard]] constexpr std::size_t size() const { return std::size_t{rows} * columns; }
  [[nodiscard]] constexpr ValueType with(Component other) const { return {rows, columns, other}; }

  friend bool operator==(ValueType, ValueType) = default;
};

/// The source of each component: an index into `x`, or `second` plus an index into `y`.
struct ShuffleMask {
  static constexpr std::uint8_t second = max_component_count;
  std::array<std::uint8_t, max_component_count> sources{};

  friend bool operator==(const ShuffleMask&, const ShuffleMask&) = default;
};

struct Product {
  /// Whether the vector `y` is a column. The result is then a column too, typed as a vector.
  bool y_is_column = false;
  bool allow_fma = false;

  friend bool operator==(Product, Product) = default;
};

/// Indices into the tables of a `Program`.
enum class AccessId : std::uint16_t {};
enum class RuleId : std::uint16_t {};
enum class ArrayCastId : std::uint16_t {};

struct Repetition {
  RuleId rule;
  AccessId counts;  ///< Unused under `Lookup::Kind::repeated_evenly`.

  friend bool operator==(Repetition, Repetition) = default;
};

struct BoundsTarget {
  AccessId low;
  AccessId high;
  std::uint16_t first_extremum;  ///< The index of component 0 among the extrema of the pass.

  friend bool operator==(BoundsTarget, BoundsTarget) = default;
};

/// The operations between the class cast and the type cast.
struct Modifiers {
  Ratio ratio{};
  std::size_t normalized_size = 0;  ///< Of each vector. 0 if nothing is normalized.
  Rounding rounding = Rounding::toward_zero;
};

/// A cast of a struct or an array that is too large to expand into loads and stores.
struct ArrayCast {
  const Step* step;
  ViewReference destination;
  ViewReference source;  ///< Unused if the node has a scalar operand.
  std::size_t component_count;
  Modifiers modifiers;
};

using Attribute = std::variant<std::monostate, AccessId, double, Repetition, Extension, ShuffleMask,
                               Product, RuleId, BoundsTarget, ArrayCastId>;
using Operands = std::array<NodeId, 3>;

struct Node {
  Opcode opcode = Opcode::constant;
  ValueType type{};
  /// Whether the result is the same for every element.
  bool is_uniform = false;
  Heading step{};  ///< For error messages.
  Operands operands{no_node, no_node, no_node};
  Attribute attribute{};

  template <class T>
  [[nodiscard]] const T& get() const {
    return std::get<T>(attribute);
  }
};

struct Program {
  static constexpr std::size_t max_node_count = 20'000;

  explicit Program(const MemoryModel& model) : memory(model) {}

  Node& operator[](NodeId id) { return nodes[id]; }
  const Node& operator[](NodeId id) const { return nodes[id]; }
  const Access& operator[](AccessId id) const { return accesses[static_cast<std::size_t>(id)]; }
  const IndexRule& operator[](RuleId id) const { return rules[static_cast<std::size_t>(id)]; }
  const ArrayCast& operator[](ArrayCastId id) const {
    return array_casts[static_cast<std::size_t>(id)];
  }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes.size()); }
  /// The memory that a `load`, `gather`, `blend` or `store` node reads or writes.
  [[nodiscard]] const Access& get_access(const Node& node) const {
    return (*this)[node.get<AccessId>()];
  }

  /// The last node before `end` that may write a bit of `access`, or `no_node`.
  [[nodiscard]] NodeId find_last_write(const Access& access, NodeId end) const;

  MemoryModel memory;
  ShortList<Node, 512> nodes;
  ShortList<Access, 160> accesses;
  ShortList<IndexRule, 64> rules;
  ShortList<ArrayCast, 2> array_casts;
  std::size_t extremum_count = 0;
  /// How many elements of this program make up one element of the pass. See `flatten_components`.
  std::size_t scalar_count = 1;
};

}  // namespace mulcast::dispatch::ir
