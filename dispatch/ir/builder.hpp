// The state behind `build_program`.
#pragma once

#include "dispatch/ir/program.hpp"

#include <cstddef>
#include <optional>
#include <span>

namespace mulcast::dispatch::ir {

class Builder {
 public:
  Builder(Program& program, std::span<const Buffer* const> buffers, bool allow_fma)
      : program_(program), buffers_(buffers), allow_fma_(allow_fma) {}

  Status add_step(const Step& step);
  Status add_block(const ArrayCast& cast, bool is_broadcast, std::size_t first, std::size_t end);

 private:
  /// The components of a cast with a struct, an array or an object.
  struct CastSource {
    ViewReference view{};
    NodeId index = no_node;  ///< Of the entry, if `view` is a table.
    NodeId value = no_node;  ///< Replaces `view` if the source is a scalar, vector or matrix.
    bool is_broadcast = false;
  };
  struct CastDestination {
    ViewReference view;
    NodeId index = no_node;
    const View* arranged = nullptr;  ///< Set if a swizzle or a transpose may reorder the slots.
  };

  // nodes.cpp
  NodeId add_node(Opcode opcode, ValueType type, std::initializer_list<NodeId> operands,
                  const Attribute& attribute = {});
  AccessId add_access(const Access& access);
  NodeId add_load(const Access& access, NodeId index);
  NodeId add_convert(NodeId value, Component component);
  NodeId add_shuffle(NodeId value, int rows, int columns, const ShuffleMask& mask);
  /// The `count` components of `value` from `first` on, as a vector.
  NodeId add_slice(NodeId value, std::size_t first, std::size_t count = 1);
  /// `value` itself unless it is a scalar.
  NodeId add_broadcast(NodeId value, ValueType type);
  NodeId add_concatenation(NodeId front, NodeId back);
  /// Applies `modifiers` to a value that will be stored as `destination`.
  NodeId add_modifiers(NodeId value, Component destination, const Modifiers& modifiers);
  NodeId add_projection(NodeId value);
  /// The operand of a `store` into `destination`.
  NodeId add_stored_value(NodeId value, Component destination, const Modifiers& modifiers);
  [[nodiscard]] ValueType get_type(NodeId value) const { return program_[value].type; }

  // operands.cpp
  [[nodiscard]] std::uint16_t find_view(const Buffer& buffer) const;
  [[nodiscard]] ViewReference get_reference(const View& view, const Buffer& buffer) const;
  [[nodiscard]] Access get_access(const View& view, const Buffer& buffer, bool is_table) const;
  NodeId read_view(const View& view, const Buffer& buffer, NodeId index);
  NodeId arrange(NodeId value, const Arrangement& arrangement);
  /// The elements of operand `position` of the step, converted to `component` if there is one.
  NodeId read_operand(std::size_t position, std::optional<Component> component);
  NodeId read_input(const Input& input, NodeId index, std::optional<Component> component);
  /// The result of the first `depth` lookups of `input`, at `index` or else for each element.
  NodeId read_entry(const Input& input, std::size_t depth, NodeId index);
  /// The indices of lookup `depth` of `input`, with their check.
  NodeId read_indices(const Input& input, std::size_t depth, NodeId index, NodeId weights);
  NodeId read_indices(const Indices& indices, IndexRule rule, NodeId index, NodeId weights);
  /// The index of the entry that each element writes, or `no_node`.
  NodeId read_output_indices(const Output& out);
  [[nodiscard]] IndexRule make_rule(const Input& input, std::size_t depth) const;
  RuleId add_rule(IndexRule rule, const Indices& indices);
  NodeId read_blend(const Input& input, std::size_t depth, NodeId index);
  NodeId read_pose(const Input& input, NodeId index);

  // steps.cpp
  NodeId add_product(Shape result, Shape kept);
  NodeId add_componentwise(Opcode opcode, Shape result);
  NodeId add_root_selection(NodeId value);
  void add_assignment(NodeId value, Shape shape, const Modifiers& modifiers);
  void add_bounds(Shape result);

  // aggregates.cpp
  void add_aggregate_cast(const Modifiers& modifiers);
  /// Casts `count` components. All loads precede all stores, since the two may overlap.
  void add_member_casts(const CastDestination& destination, std::size_t destination_first,
                        const CastSource& source, std::size_t source_first, std::size_t count,
                        const Modifiers& modifiers);
  /// Reads up to `count` components that will be stored as one vector or matrix of `destination`.
  NodeId read_member(const CastSource& source, std::size_t first, std::size_t count,
                     Component destination, const Modifiers& modifiers);
  /// Reads up to `count` components, as long as they have the same component type.
  NodeId read_run(const CastSource& source, std::size_t first, std::size_t count);

  void fail(Status status) {
    if (status_.ok()) status_ = std::move(status);
  }
  [[nodiscard]] bool is_full() const { return program_.nodes.size() > Program::max_node_count; }

  Program& program_;
  std::span<const Buffer* const> buffers_;
  bool allow_fma_;
  const Step* step_ = nullptr;
  std::size_t step_first_view_ = 0;
  /// Where `find_view` starts. Two operands may be one object, and still need views of their own.
  std::size_t first_view_ = 0;
  const char* operand_name_ = "x";
  /// The result of each step so far, or `no_node` if the step has an output.
  ShortList<NodeId, 16> step_results_;
  NodeId parent_indices_ = no_node;  ///< Of the current step, if they are signed.
  Status status_;
};

}  // namespace mulcast::dispatch::ir
