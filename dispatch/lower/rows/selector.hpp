// The state behind `select_row_stages`. It covers each effect with the largest kernels that exist,
// and joins them through scratch.
#pragma once

#include "dispatch/lower/rows/formats.hpp"

#include <optional>

namespace mulcast::dispatch {

/// Up to four components of one node.
struct Lanes {
  ir::NodeId node = ir::no_node;
  std::uint8_t count = 0;
  std::array<std::uint8_t, 4> indices{};

  /// The same components of `other`.
  [[nodiscard]] Lanes in(ir::NodeId other) const { return {other, count, indices}; }
  static Lanes make_prefix(ir::NodeId node, std::size_t count) {
    return {node, static_cast<std::uint8_t>(count), {0, 1, 2, 3}};
  }
  [[nodiscard]] bool is_prefix() const {
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (indices[lane] != lane) return false;
    }
    return true;
  }
};

/// The matrix of a product. Row k holds what term k adds to each lane.
struct MatrixOperand {
  ir::NodeId node = ir::no_node;
  /// The components of `node`, or `no_offset`.
  std::array<LaneOffsets, 4> components{};
};

/// A kernel without its writer.
struct Chain {
  RowOperand input{};
  bool is_double = false;
  rows::Operation operation = rows::Operation::identity;
  rows::Terms terms = rows::Terms::none;
  rows::Finish finish = rows::Finish::none;
  std::uint8_t count = 0;  ///< The components of the result.
  /// Whether the fourth component is stored in the format that it was read from.
  bool keeps_w_code = false;
  bool rounds_to_nearest = false;  ///< If the writer is one of integers.
  /// Whether the components are only reordered, whatever their type.
  bool moves_bytes = false;
  RowOperand factors{};
  RowOperand addends{};
  MatrixOperand matrix{};

  static Chain make_identity(const RowOperand& input, bool is_double) {
    return {.input = input, .is_double = is_double, .count = input.count};
  }
  [[nodiscard]] bool is_identity() const {
    return operation == rows::Operation::identity && finish == rows::Finish::none;
  }
};

/// A function that returns an empty optional or false has found no cover. The stages that it added
/// are then discarded with the whole attempt.
class RowSelector {
 public:
  RowSelector(const LoweringContext& context, RowSelection& selection);

  void select();

 private:
  /// A component of a node that is no shuffle and no extension, or else an implied 0 or 1.
  struct Source {
    ir::NodeId node;
    std::uint8_t index;  ///< The implied value, if there is no node.
  };
  /// An operand of `multiply_add`.
  struct Term {
    std::optional<Lanes> lanes{};
    float constant = 0;  ///< If there are no lanes.
    bool is_negated = false;
  };

  // selector.cpp
  void count_uses();
  /// Returns false if some effect has no cover, and then clears its `is_covered`.
  bool select_all();
  bool select_effect(ir::NodeId effect);
  void exclude_dependent_effects();
  void finish_outputs();
  void widen_store(std::size_t stage_index, bool is_packed_output);
  RowStage& add_stage(StageKind kind, kernels::Kernel kernel, float group_cycles);
  RowPort add_scratch(std::size_t stride_bytes);

  // operands.cpp
  [[nodiscard]] Source resolve(ir::NodeId id, std::size_t index) const;
  [[nodiscard]] std::optional<Lanes> resolve(const Lanes& lanes) const;
  /// The port of the bytes from the first of `slots` to the end of the last.
  [[nodiscard]] std::optional<RowPort> locate(const ir::Access& access,
                                              std::span<const Slot> slots) const;
  [[nodiscard]] std::optional<RowOperand> make_operand(const ir::Access& access,
                                                       std::span<const Slot> slots) const;
  /// Whether no stage so far has overwritten `slots`.
  [[nodiscard]] bool is_unchanged(const ir::Access& access, std::span<const Slot> slots) const;
  /// The components in their stored format, or in scratch if they are computed.
  std::optional<RowOperand> select_stored(const Lanes& unresolved);
  /// The same, where the values are `float` or `double` and a `convert` may be left to the reader.
  std::optional<RowOperand> select_input(const Lanes& unresolved, bool is_double);
  std::optional<RowOperand> select_indices(ir::NodeId node, std::size_t first, std::size_t count);
  RowOperand add_uniform(const Term& term, std::size_t count, Component component);
  /// Copies `operand` to scratch if loads of `load_bytes` must not touch its neighbors.
  bool make_loadable(RowOperand& operand, std::size_t load_bytes, rows::TailFormat& tail);
  void add_copy(const RowPort& destination, const RowPort& source, const RowOperand* indices);

  // chains.cpp
  std::optional<Chain> select_chain(const Lanes& unresolved);
  std::optional<Chain> select_operation(const Lanes& lanes);
  std::optional<Chain> select_multiply_add(Term x, Term y, Term z, std::size_t count,
                                           bool is_double);
  std::optional<RowOperand> select_term(const Term& term, std::size_t count, bool is_double);
  std::optional<RowOperand> materialize(const Lanes& lanes);
  /// Writes `chain` to scratch, as floats or doubles.
  std::optional<RowOperand> spill(const Chain& chain, bool is_double);
  /// `input` as plain floats or doubles.
  std::optional<RowOperand> decode(const RowOperand& input, bool is_double,
                                   bool keeps_w_code = false);
  [[nodiscard]] std::optional<rows::KernelKey> find_key(const Chain& chain,
                                                        const RowOperand& output) const;
  bool add_chain(Chain chain, const RowOperand& output);
  bool add_kernel(Chain& chain, const rows::KernelKey& key, const RowOperand& output);

  // products.cpp
  std::optional<Chain> select_product(const Lanes& lanes);
  std::optional<Chain> select_product(const Lanes& lanes, bool is_matrix_on_right);
  /// The operations that can supply the matrix of `chain`, the best first.
  [[nodiscard]] std::span<const rows::Operation> get_operations(const Chain& chain) const;
  /// The lines of a matrix that a `load` reads, and their port.
  [[nodiscard]] std::optional<RowPort> describe_entry(const MatrixOperand& matrix,
                                                      rows::MatrixFormat& format) const;
  [[nodiscard]] std::optional<rows::EntryForm> get_blend_form(const MatrixOperand& matrix) const;
  /// Each of these adds the stages that `stage` depends on, and fills in its matrix ports.
  bool bind_matrix(const Chain& chain, RowStage& stage);
  bool bind_uniform(const MatrixOperand& matrix, RowStage& stage);
  bool bind_entries(const MatrixOperand& matrix, RowStage& stage);
  bool bind_influences(const MatrixOperand& matrix, RowStage& stage);
  bool bind_saved(const Chain& chain, RowStage& stage);
  std::optional<RowOperand> select_weights(ir::NodeId weights, std::size_t first,
                                           std::size_t count);
  /// Binds up to four influences from `first` on, and the one of `kernels` that reads their
  /// weights.
  bool bind_weights(ir::NodeId indices_node, ir::NodeId weights_node, std::size_t first,
                    std::size_t index_lane_bytes, const std::array<kernels::Kernel, 2>& kernels,
                    RowStage& stage);
  /// Appends the stage under construction.
  void commit(const RowStage& stage, float group_cycles);

  // checks.cpp
  [[nodiscard]] bool can_cover_check(const ir::Node& node) const;
  bool select_check(const ir::Node& check);

  // stores.cpp
  bool select_store(ir::NodeId store);
  bool select_copy(const ir::Node& store, std::span<const std::uint8_t> order, std::size_t& count);
  bool select_run(ir::NodeId store, std::span<const std::uint8_t> order);
  /// Extends a normalized `chain` and its `output` by the store that follows, if that casts a w.
  void merge_w(ir::NodeId store, Chain& chain, RowOperand& output);
  bool select_scatter_add(const ir::Node& store);
  bool select_bounds(const ir::Node& bounds);
  void note_write(const ir::Access& access, std::span<const Slot> slots);

  /// A matrix that a stage has saved or can save.
  struct SavedMatrix {
    MatrixOperand matrix;
    std::size_t stage_index;
    std::size_t port;
  };

  const LoweringContext& context_;
  const ir::Program& program_;
  Isa isa_;
  const rows::MatrixKernels& matrix_kernels_;
  RowSelection& selection_;
  /// By node, counting through shuffles and extensions.
  ShortList<std::uint16_t, 512> use_counts_;
  /// By node: whether an operation reads it from a stream, so that no kernel can fuse it.
  ShortList<bool, 512> is_streamed_;
  ShortList<RowPort, 512> materialized_;  ///< By node.
  ShortList<SavedMatrix, 8> saved_matrices_;
  ShortList<ir::Access, 64> writes_;
  /// The stages that are being put together. They nest, and are too large for a fiber's stack.
  std::array<RowStage, 6> drafts_;
  std::size_t draft_count_ = 0;
  std::size_t depth_ = 0;
  ir::NodeId merged_store_ = ir::no_node;

  /// Borrows one of `drafts_` for as long as it lives.
  class Draft {
   public:
    explicit Draft(RowSelector& selector);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { --selector_.draft_count_; }

    RowStage& operator*() const { return stage_; }
    RowStage* operator->() const { return &stage_; }

   private:
    RowSelector& selector_;
    RowStage& stage_;
  };
};

}  // namespace mulcast::dispatch
