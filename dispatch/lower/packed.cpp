#include "dispatch/lower/packed.hpp"

#include "kernels/packed/chains.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using ir::Node;
using ir::Opcode;
using kernels::MatrixLayout;

/// The layout of `access` if it is records of 32-bit numbers with no gap, in row or column order.
std::optional<MatrixLayout> get_matrix_layout(const ir::Access& access, bool expects_floats) {
  const Component component = access.slots[0].component;
  if (expects_floats ? component != Component::float32
                     : component != Component::int32 && component != Component::uint32)
    return std::nullopt;
  if (access.view.layout == Layout::planes) return std::nullopt;
  kernels::Access kind = access.is_batch() ? kernels::Access::varying : kernels::Access::uniform;
  if (access.is_table) kind = kernels::Access::indexed;
  for (const Order order : {Order::row_major, Order::column_major}) {
    const MatrixLayout layout{access.rows, access.columns, kind, order};
    bool matches = true;
    for (int i = 0; i < layout.size(); ++i) {
      matches = matches && access.slots[static_cast<std::size_t>(i)].offset_bytes ==
                               layout.at(i / layout.columns, i % layout.columns) * sizeof(float);
    }
    if (matches) return layout;
  }
  return std::nullopt;
}

/// Walks from a `store` down to its loads.
class Matcher {
 public:
  Matcher(const ir::Program& program, const Node& store)
      : program_(program),
        is_float_(program.get_access(store).slots[0].component == Component::float32) {}

  struct Operand {
    MatrixLayout layout;
    const Node* load;
  };

  /// Operand `position` of `node`, without conversions between `int` and `uint`.
  [[nodiscard]] const Node& get_operand(const Node& node, std::size_t position = 0) const {
    const Node& operand = program_[node.operands[position]];
    const auto is_word_integer = [](Component c) {
      return c == Component::int32 || c == Component::uint32;
    };
    const bool keeps_bits = operand.opcode == Opcode::convert &&
                            is_word_integer(operand.type.component) &&
                            is_word_integer(program_[operand.operands[0]].type.component);
    return keeps_bits ? get_operand(operand) : operand;
  }

  /// A load, which may be extended.
  [[nodiscard]] std::optional<Operand> match_operand(const Node& node) const {
    const bool is_extended = node.opcode == Opcode::extend;
    const Node& load = is_extended ? get_operand(node) : node;
    if (load.opcode != Opcode::load || (is_extended && !is_float_)) return std::nullopt;
    const auto layout = get_matrix_layout(program_.get_access(load), is_float_);
    if (!layout) return std::nullopt;
    return Operand{layout->with(is_extended ? node.get<Extension>() : Extension::none), &load};
  }

  [[nodiscard]] bool is_float() const { return is_float_; }

 private:
  const ir::Program& program_;
  bool is_float_;
};

/// Whether `shuffle` broadcasts a scalar or takes an upper-left block, as packed kernels do.
bool selects_block(const Node& shuffle, ir::ValueType source) {
  const ir::ValueType type = shuffle.type;
  if (source.size() == 1) return true;
  if (type.rows > source.rows || type.columns > source.columns) return false;
  for (std::size_t i = 0; i < type.size(); ++i) {
    if (shuffle.get<ir::ShuffleMask>().sources[i] !=
        i / type.columns * source.columns + i % type.columns)
      return false;
  }
  return true;
}

/// Scaling and broadcasting see any matrix as one row.
MatrixLayout as_row(const MatrixLayout& layout) { return {1, layout.size(), layout.access}; }

/// A uniform with nothing else to vary is walked like any batch, with its stride of 0.
MatrixLayout as_varying(const MatrixLayout& layout) {
  return layout.access == kernels::Access::uniform ? layout.with(kernels::Access::varying) : layout;
}

}  // namespace

std::optional<HierarchyKernel> find_hierarchy_kernel(const ir::Program& program, const Node& store,
                                                     Isa isa) {
  const Node& selection = program[store.operands[0]];
  if (selection.opcode != Opcode::select_root) return std::nullopt;
  const Node& product = program[selection.operands[2]];
  if (product.opcode != Opcode::multiply) return std::nullopt;
  const Matcher matcher(program, store);
  const auto out = get_matrix_layout(program.get_access(store), true);
  for (const std::size_t side : {0U, 1U}) {
    const auto parent = matcher.match_operand(program[product.operands[side]]);
    if (!out || !parent || !program.get_access(*parent->load).is_parent) continue;
    const Extension extension = parent->layout.extension;
    ir::NodeId local = product.operands[1 - side];
    if (extension != Extension::none) {
      if (program[local].attribute != ir::Attribute(extension)) continue;
      local = program[local].operands[0];
    }
    // An affine 4x3 and an affine 3x4 both become 4x4, but imply other components.
    MatrixLayout layout = out->with(extension);
    if (program[local].type != store.type || program[local].opcode == Opcode::extend ||
        layout.key() != parent->layout.with(kernels::Access::varying).key())
      continue;

    const bool is_column_major = layout.order == Order::column_major;
    if (is_column_major) layout = layout.transposed();
    const auto found =
        std::ranges::find(kernels::chained_layouts, layout.key(), &MatrixLayout::key);
    if (found == kernels::chained_layouts.end()) continue;
    const kernels::Kernel kernel = for_isa(
        kernels::chains, isa)[static_cast<std::size_t>(found - kernels::chained_layouts.begin())];
    if (kernel == nullptr) continue;
    const kernels::Chaining chaining{program.get_access(store).view.stride_bytes,
                                     (side == 0) != is_column_major};
    return HierarchyKernel{
        {StageKind::multiply_hierarchy, kernel, chaining}, local, selection.operands[0]};
  }
  return std::nullopt;
}

std::optional<PackedKernel> find_packed_kernel(const ir::Program& program,
                                               const Planning& planning) {
  if (std::ranges::count(program.nodes, Opcode::store, &Node::opcode) != 1) return std::nullopt;
  const Node& store = *std::ranges::find(program.nodes, Opcode::store, &Node::opcode);
  const Matcher matcher(program, store);
  const auto out = get_matrix_layout(program.get_access(store), matcher.is_float());
  if (!out || out->access != kernels::Access::varying) return std::nullopt;

  const Node* node = &matcher.get_operand(store);
  const auto skip = [&](Opcode opcode) {
    const bool matches = node->opcode == opcode;
    if (matches) node = &matcher.get_operand(*node);
    return matches;
  };
  const bool normalizes = skip(Opcode::normalize);
  if (node->opcode == Opcode::shuffle && !selects_block(*node, matcher.get_operand(*node).type))
    return std::nullopt;
  skip(Opcode::shuffle);
  unsigned flags = kernels::modifier_flags(skip(Opcode::project), normalizes);

  const bool is_product = node->opcode == Opcode::multiply || node->opcode == Opcode::scale;
  auto x = matcher.match_operand(is_product ? matcher.get_operand(*node, 0) : *node);
  const auto y = is_product ? matcher.match_operand(matcher.get_operand(*node, 1)) : x;
  if (!x || !y) return std::nullopt;

  Launch launch;
  bool is_gapless = program.get_access(store).view.stride_bytes == out->size() * sizeof(float);
  for (const Matcher::Operand& operand : {*x, *y}) {
    const ir::Access& access = program.get_access(*operand.load);
    is_gapless =
        is_gapless && !access.is_table &&
        (!access.is_batch() || access.view.stride_bytes == operand.layout.size() * sizeof(float));
    if (!access.is_table) continue;
    const Node& index = program[operand.load->operands[0]];
    if (index.opcode != Opcode::load || program.get_access(index).is_table ||
        program.get_access(index).view.layout == Layout::planes || access.is_mutable)
      return std::nullopt;
    launch.index_view = program.get_access(index).view.index;
    launch.index_bytes = static_cast<std::uint8_t>(size_bytes(index.type.component));
  }

  const bool allow_fma = node->opcode == Opcode::multiply && node->get<ir::Product>().allow_fma;
  const auto find = [&](const kernels::Signature& signature) {
    return find_direct(planning.isa, planning.broadcasting_isa, signature, allow_fma);
  };
  kernels::Direct direct;
  if (!is_product) {
    const MatrixLayout to = node->type.size() == 1 ? as_row(*out) : *out;
    direct = find({.x = x->layout, .out = to, .flags = flags});
    if (!direct) direct = find({.x = as_varying(x->layout), .out = to, .flags = flags});
  } else {
    if (y->layout.access == kernels::Access::uniform) x->layout = as_varying(x->layout);
    if (!matcher.is_float()) flags |= kernels::on_integers;
    const MatrixLayout& right = y->layout;
    if (node->opcode == Opcode::multiply) {
      direct = node->get<ir::Product>().y_is_column
                   ? find({x->layout, right.transposed(), out->transposed(), flags})
                   : find({x->layout, right, *out, flags});
    } else if (!right.extended() && right.size() == out->size() &&
               (right.order == out->order || right.rows == 1 || right.columns == 1)) {
      direct = find({x->layout, as_row(right), as_row(*out), flags});
    }
  }
  if (!direct) return std::nullopt;

  launch.kernel = direct.kernel;
  const ir::Access& first = program.get_access(*(direct.swapped ? y : x)->load);
  const ir::Access& second = program.get_access(*(direct.swapped ? x : y)->load);
  launch.x_view = first.view.index;
  launch.y_view = second.view.index;
  launch.x_is_table = first.is_table;
  launch.y_is_table = second.is_table;

  // The cycles of one element's products or moves, of which a gapless kernel does a vector at once.
  const int term_count = out->size() * (node->opcode == Opcode::multiply ? x->layout.columns : 1) +
                         ((flags & ~kernels::on_integers) != 0 ? 24 : 0);
  const std::size_t lane_count = is_gapless ? for_isa(kernels::records, planning.isa).lanes : 4;
  const Cost access_cost = is_gapless ? 0 : 1;
  return PackedKernel{
      launch, access_cost + 0.7F * static_cast<float>(term_count) / static_cast<float>(lane_count),
      is_gapless};
}

}  // namespace mulcast::dispatch
