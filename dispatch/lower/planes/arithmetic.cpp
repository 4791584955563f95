// The stages that compute: products, sums and the modifiers.
#include "dispatch/lower/planes/lowering.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace mulcast::dispatch {
namespace {

using ir::Opcode;
using kernels::for_number;
using kernels::ProductShape;

/// The inner indices of the terms of one component, as bits. A term with an implied zero is left
/// out, since 0 times infinity is not 0.
unsigned terms_of(const Value& x, const Value& y, int row, int column) {
  unsigned terms = 0;
  for (int k = 0; k < x.columns; ++k) {
    if (x.at(row, k).plane != Number::zero && y.at(k, column).plane != Number::zero)
      terms |= 1U << k;
  }
  return terms;
}

bool has_implied(Value& value) { return std::ranges::any_of(value.all(), &Number::is_implied); }

bool is_all_uniform(const Graph& graph, Value& value) {
  return std::ranges::all_of(value.all(), [&](Number number) {
    return number.is_implied() || graph.is_uniform(number.plane);
  });
}

/// The kernel for `shape`, which fuses only if there is such a one.
kernels::Kernel product_kernel(const Graph& graph, ProductShape shape, Component component) {
  const auto& all = for_number(graph.kernels(kernels::products), component);
  const kernels::Kernel fused = all[static_cast<std::size_t>(shape.number())];
  shape.fused = false;
  return fused != nullptr ? fused : all[static_cast<std::size_t>(shape.number())];
}

}  // namespace

/// One stage, for `rows` by `columns` components from `row` and `column` on that share their terms.
void PlaneLowering::multiply_block(const Value& x, const Value& y, Rectangle block,
                                   ProductShape shape, Component component, Value& out) {
  const auto [row, rows, column, columns] = block;
  const unsigned terms = terms_of(x, y, row, column);
  const int last = static_cast<int>(std::bit_width(terms)) - 1;
  if (terms == 0 || (std::has_single_bit(terms) && x.at(row, last).plane == Number::one)) {
    for (int c = column; c < column + columns; ++c)
      out.at(row, c) = terms == 0 ? Number::implied(false) : y.at(last, c);
    return;
  }
  if (shape.form == ProductShape::one_row && x.at(row, last).plane == Number::one)
    shape.form = ProductShape::point;
  shape.inner = std::popcount(terms) - (shape.form == ProductShape::point ? 1 : 0);
  shape.columns = columns;

  ShortList<Argument, 32> operands;
  for (int r = row; r < row + rows; ++r) {
    for (int k = 0; k <= last - (shape.form == ProductShape::point ? 1 : 0); ++k) {
      if ((terms >> k & 1U) != 0) operands.push_back(plane_of(graph_, x.at(r, k), component));
    }
  }
  const std::size_t of_x = operands.size();
  for (int k = 0; k <= last; ++k) {
    for (int c = column; (terms >> k & 1U) != 0 && c < column + columns; ++c)
      operands.push_back(plane_of(graph_, y.at(k, c), component));
  }
  const Action action{shape.form == ProductShape::normalized ? StageKind::multiply_and_normalize
                                                             : StageKind::multiply,
                      product_kernel(graph_, shape, component)};
  const Id planes =
      graph_.compute(action, static_cast<std::size_t>(rows * columns), size_bytes(component),
                     operands, shape.uniform ? operands.size() - of_x : 0);
  for (int i = 0; i < rows * columns; ++i) {
    out.at(row + i / columns, column + i % columns) =
        Number::whole(static_cast<Id>(planes + i), component);
  }
}

Value PlaneLowering::multiply(Value x, Value y, int rows, int columns, Component component,
                              bool allow_fma, bool* normalizes) {
  // Kernels take a uniform on the right, and an implied 1 on the left. Normalizing needs a row.
  const bool x_uniform = is_all_uniform(graph_, x);
  bool flips = normalizes != nullptr && *normalizes && rows > 1;
  if (has_implied(x) != has_implied(y)) flips = has_implied(y);
  if (x_uniform != is_all_uniform(graph_, y)) flips = x_uniform;
  if (!flips) return multiply_as_given(x, y, rows, columns, component, allow_fma, normalizes);
  return multiply_as_given(y.transposed(), x.transposed(), columns, rows, component, allow_fma,
                           normalizes)
      .transposed();
}

Value PlaneLowering::multiply_as_given(Value x, Value y, int rows, int columns, Component component,
                                       bool allow_fma, bool* normalizes) {
  const bool y_uniform = is_all_uniform(graph_, y);
  convert(graph_, x.all(), component);
  convert(graph_, y.all(), component);

  Value out{rows, columns, {}};
  const auto together = static_cast<ProductShape::Form>(ProductShape::two_rows + rows - 2);
  ProductShape shape{x.columns, columns, together, y_uniform, allow_fma};
  // In place, a stage of several rows would overwrite one before it has read the next.
  if (rows > 1 && !has_implied(x) && !has_implied(y) &&
      program_.memory.aliasing == Aliasing::none &&
      product_kernel(graph_, shape, component) != nullptr) {
    multiply_block(x, y, {0, rows, 0, columns}, shape, component, out);
    return out;
  }
  for (int row = 0; row < rows; ++row) {
    for (int column = 0, end = 0; column < columns; column = end) {
      const unsigned terms = terms_of(x, y, row, column);
      while (end < columns && terms_of(x, y, row, end) == terms) ++end;
      shape = {std::max(std::popcount(terms), 1), columns, ProductShape::normalized, y_uniform,
               allow_fma};
      const bool at_once = normalizes != nullptr && *normalizes && rows == 1 &&
                           end - column == columns && x.at(0, x.columns - 1).plane != Number::one &&
                           product_kernel(graph_, shape, component) != nullptr;
      if (at_once) *normalizes = false;
      if (!at_once) shape.form = ProductShape::one_row;
      multiply_block(x, y, {row, 1, column, end - column}, shape, component, out);
    }
  }
  return out;
}

Value PlaneLowering::lower_product(const ir::Node& node, bool* normalizes) {
  const auto [y_is_column, allow_fma] = node.get<ir::Product>();
  const auto [rows, columns, component] = node.type;
  const Value x = get_factor(node, 0);
  const Value y = get_factor(node, 1);
  if (!y_is_column) return multiply(x, y, rows, columns, component, allow_fma, normalizes);
  return multiply(x, y.transposed(), columns, 1, component, allow_fma, normalizes).transposed();
}

/// A product with an inner size of 1, four components at a time.
Value PlaneLowering::scale(Number factor, Value value, Component component) {
  for (std::span<Number> rest = value.all(); !rest.empty();) {
    Value some{1, static_cast<int>(std::min<std::size_t>(rest.size(), 4)), {}};
    std::copy_n(rest.begin(), some.columns, some.numbers.begin());
    some = multiply({1, 1, {factor}}, some, 1, some.columns, component, false);
    rest = {std::ranges::copy(some.all(), rest.begin()).out, rest.end()};
  }
  return value;
}

/// `x * y + z` is the point (y, 1) times the matrix of x over z. Up to four components that have
/// the same `y` share a stage.
Value PlaneLowering::multiply_add(Value x, Value y, Value z, Component component) {
  const std::size_t size = x.all().size();
  for (std::size_t first = 0, count = 0; first < size; first += count) {
    const Number factor = y.numbers[first];
    const bool has_uniform_terms =
        graph_.is_uniform(factor.plane) && graph_.is_uniform(z.numbers[first].plane);
    count = 1;
    while (!has_uniform_terms && count < 4 && first + count < size &&
           y.numbers[first + count].plane == factor.plane)
      ++count;
    Value point{1, 2, {factor, Number::implied(true)}};
    Value matrix{2, static_cast<int>(count), {}};
    std::copy_n(&x.numbers[first], count, matrix.numbers.data());
    std::copy_n(&z.numbers[first], count, &matrix.numbers[count]);
    // Only a uniform matrix stays in registers.
    if (has_uniform_terms) std::swap(point.numbers[0], matrix.numbers[0]);
    Value sums = multiply_as_given(point, matrix, 1, matrix.columns, component, false, nullptr);
    std::ranges::copy(sums.all(), &x.numbers[first]);
  }
  return x;
}

Number PlaneLowering::apply(StageKind kind, Component component,
                            std::initializer_list<Number> operands) {
  const kernels::Arithmetic& arithmetic = graph_.kernels(kernels::arithmetic);
  const kernels::ByNumber<kernels::Kernel>* kernels = &arithmetic.add;
  if (kind == StageKind::subtract) kernels = &arithmetic.subtract;
  if (kind == StageKind::divide) kernels = &arithmetic.divide;
  if (kind == StageKind::round) kernels = &arithmetic.round;
  if (kind == StageKind::snap) kernels = &arithmetic.snap;
  ShortList<Argument, 2> planes;
  for (const Number operand : operands) planes.push_back(plane_of(graph_, operand, component));
  return Number::whole(
      graph_.compute({kind, for_number(*kernels, component)}, 1, size_bytes(component), planes),
      component);
}

Value PlaneLowering::lower_componentwise(const ir::Node& node) {
  const Component component = node.type.component;
  std::array<Value, 3> operands{};
  for (std::size_t i = 0; i < operands.size() && node.operands[i] != ir::no_node; ++i)
    operands[i] = get_operand(node, i);
  const auto lower_component = [&](std::size_t i) {
    const Number x = operands[0].numbers[i];
    const Number y = operands[1].numbers[i];
    switch (node.opcode) {
      case Opcode::add:
        return apply(StageKind::add, component, {x, y});
      case Opcode::subtract:
        return apply(StageKind::subtract, component, {x, y});
      case Opcode::divide:
        return apply(StageKind::divide, component, {x, y});
      case Opcode::project:
        return apply(StageKind::divide, component, {x, operands[0].all().back()});
      case Opcode::round:
        return apply(StageKind::round, component, {x});
      case Opcode::snap:
        return apply(StageKind::snap, component, {x});
      case Opcode::select_root:
        return choose(operands[0].numbers[0].plane, y, operands[2].numbers[i], component);
      default:
        assert(node.opcode == Opcode::multiply_components);
        return scale(x, {1, 1, {y}}, component).numbers[0];
    }
  };
  Value result{node.type.rows, node.type.columns, {}};
  for (std::size_t i = 0; i < node.type.size(); ++i) result.numbers[i] = lower_component(i);
  return result;
}

Value PlaneLowering::lower_normalize(const ir::Node& node) {
  // If a product's stage can normalize, the plain product loses its user and is dropped.
  if (const ir::Node& operand = program_[node.operands[0]]; operand.opcode == Opcode::multiply) {
    bool normalizes = true;
    const Value product = lower_product(operand, &normalizes);
    if (!normalizes) return product;
  }
  const Component component = node.type.component;
  Value value = get_operand(node, 0);
  ShortList<Argument, 4> operands;
  for (const Number number : value.all()) operands.push_back(number.plane);
  const kernels::Kernel kernel =
      for_number(graph_.kernels(kernels::arithmetic).normalize, component)[operands.size()];
  Id plane = graph_.compute({StageKind::normalize, kernel}, operands.size(), size_bytes(component),
                            operands);
  for (Number& number : value.all()) number = Number::whole(plane++, component);
  return value;
}

Value PlaneLowering::lower_pose(const ir::Node& node) {
  const Component component = node.type.component;
  const Value translation = get_operand(node, 0);
  const Value rotation = get_operand(node, 1);
  const Value scales = get_operand(node, 2);
  ShortList<Argument, 7> operands;
  for (int i = 0; i < 4; ++i) operands.push_back(rotation.at(0, i).plane);
  for (int i = 0; i < 3; ++i) operands.push_back(scales.at(0, i % scales.columns).plane);
  const Action action{StageKind::rotation,
                      for_number(graph_.kernels(kernels::arithmetic).rotation, component)};
  Id plane = graph_.compute(action, 9, size_bytes(component), operands);
  Value matrix{4, 3, {}};
  for (Number& number : matrix.all().first(9)) number = Number::whole(plane++, component);
  std::copy_n(translation.numbers.begin(), 3, &matrix.at(3, 0));
  return matrix;
}

Value PlaneLowering::complete_weights(Value weights, Component component) {
  Number total = weights.numbers[0];
  for (const Number weight : weights.all().subspan(1))
    total = apply(StageKind::add, component, {total, weight});
  ++weights.columns;
  weights.all().back() = apply(StageKind::subtract, component, {Number::implied(true), total});
  return weights;
}

Number PlaneLowering::choose(Id sign, Number first, Number second, Component component) {
  const std::size_t bytes = size_bytes(component);
  const Id plane = graph_.compute(
      {StageKind::choose, graph_.kernels(kernels::arithmetic).choose[bytes / 8]}, 1, bytes,
      {sign, plane_of(graph_, first, component), plane_of(graph_, second, component)});
  return Number::whole(plane, component);
}

Value PlaneLowering::mask(Value value, Number weight, Component component) {
  const Action action{StageKind::mark_zeros,
                      for_number(graph_.kernels(kernels::arithmetic).mark_zero, component)};
  const Id is_zero = graph_.compute(action, 1, 4, {weight.plane});
  for (Number& number : value.all())
    number = choose(is_zero, Number::implied(false), number, component);
  return value;
}

}  // namespace mulcast::dispatch
