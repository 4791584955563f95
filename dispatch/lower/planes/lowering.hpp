// Lowers a program to stages on planes, where each lane is an element. It covers every opcode.
#pragma once

#include "dispatch/lower/lower.hpp"
#include "dispatch/lower/planes/records.hpp"

#include <cstddef>
#include <span>

namespace mulcast::dispatch {

class PlaneLowering {
 public:
  explicit PlaneLowering(const LoweringContext& context);

  /// Lowers all nodes but the effects that `is_covered` marks, which may be empty. Values that no
  /// effect needs cost nothing, since the graph drops their stages.
  void lower_nodes(std::span<const bool> is_covered);
  /// Comes last, and adds the loads and the stores.
  Status finish();

  [[nodiscard]] Graph& get_graph() { return graph_; }
  /// The plane with one component of a lowered node, type cast to `component`.
  Id get_plane(ir::NodeId node, std::size_t index, Component component);

 private:
  // nodes.cpp
  Value lower_node(const ir::Node& node);
  /// Operand `position` of `node`, with planes for its implied components.
  Value get_operand(const ir::Node& node, std::size_t position);
  /// The same, but the components that an `extend` implies stay implied.
  Value get_factor(const ir::Node& node, std::size_t position);
  Value convert_object(Value object, Component from, Component to);

  // arithmetic.cpp
  Value lower_product(const ir::Node& node, bool* normalizes = nullptr);
  /// The upper-left `rows` by `columns` of the matrix product. `*normalizes` is cleared if the
  /// product's stage normalizes too.
  Value multiply(Value x, Value y, int rows, int columns, Component component, bool allow_fma,
                 bool* normalizes = nullptr);
  Value multiply_as_given(Value x, Value y, int rows, int columns, Component component,
                          bool allow_fma, bool* normalizes);
  struct Rectangle {
    int row, rows, column, columns;
  };
  void multiply_block(const Value& x, const Value& y, Rectangle block, kernels::ProductShape shape,
                      Component component, Value& out);
  Value scale(Number factor, Value value, Component component);
  Value multiply_add(Value x, Value y, Value z, Component component);
  Value lower_componentwise(const ir::Node& node);
  Value lower_normalize(const ir::Node& node);
  Value lower_pose(const ir::Node& node);
  Value complete_weights(Value weights, Component component);
  /// One stage of `kind` on planes of `component`.
  Number apply(StageKind kind, Component component, std::initializer_list<Number> operands);
  /// `first` where `sign` is negative, and else `second`.
  Number choose(Id sign, Number first, Number second, Component component);
  /// `value`, or 0 where `weight` is 0.
  Value mask(Value value, Number weight, Component component);

  // lookups.cpp
  MemoryLocation locate(const ir::Access& access, const Slot& slot, const TableEntry& entry);
  TableEntry get_entry(const ir::Access& access, ir::NodeId index);
  Value read(const ir::Access& access, const TableEntry& entry);
  Value lower_gather(const ir::Node& node);
  Value lower_blend(const ir::Node& node);
  bool blend_entries(const ir::Access& table, const Value& indices, const Value& weights,
                     Value& sum);
  Value lower_repeat_index(const ir::Node& node);
  void lower_index_check(const ir::Node& node);

  // writes.cpp
  void lower_store(const ir::Node& node);
  bool lower_hierarchy(const ir::Node& store);
  void write(const ir::Access& access, const TableEntry& entry, std::span<Number> numbers);
  void write_octahedral(const MemoryLocation& location, std::span<const Slot> slots,
                        std::span<Number> numbers);
  void lower_bounds(const ir::Node& node);
  void store_bounds(const ir::Node& node);
  void flush_writes(Heading heading);

  // loops.cpp
  void lower_array_cast(const ir::Node& node);

  void fail(Status status) {
    if (status_.ok()) status_ = std::move(status);
  }

  const LoweringContext& context_;
  const ir::Program& program_;
  Graph graph_;
  Records records_;
  ShortList<Value, 512> values_;  ///< By node.
  Heading step_{};                ///< Of the node that is being lowered.
  Status status_;
};

/// The address of extremum `index` of the run.
Id get_extremum_address(Graph& graph, std::size_t index);

}  // namespace mulcast::dispatch
