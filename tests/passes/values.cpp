// This file is built with no fused multiply-add.
#include "tests/passes/values.hpp"

#include "tests/support/catalog.hpp"
#include "tests/support/slots.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace mulcast::test {
namespace {

/// Values as a packed batch, which is how the reference of single calls takes them.
class InMemory {
 public:
  explicit InMemory(const ValueList& values)
      : bytes_(values.count() * values.type.stride_bytes()),
        input_(Input::packed(values.type, bytes_.data(), values.count())) {
    const Accessor batch(input_.view());
    for (std::size_t i = 0; i < values.count(); ++i) {
      for (std::size_t c = 0; c < batch.components(); ++c) batch.set(i, c, values.at(i, c));
    }
    if (values.extension != Extension::none) input_.extend(values.extension);
  }

  [[nodiscard]] const Input& input() const { return input_; }

 private:
  std::vector<std::byte> bytes_;
  Input input_;
};

Component promoted_from(Component a, Component b) {
  const auto either = [&](auto holds) { return holds(a) || holds(b); };
  if (either([](Component c) { return c == Component::float64; })) return Component::float64;
  if (either(is_floating_type)) return Component::float32;
  const bool is_uint = either([](Component c) { return field_of(c).rule == Rule::uint; });
  return is_uint ? Component::uint32 : Component::int32;
}

Component component_in(const ValueList& x) { return x.type.shape().component; }

Type type_with(const Form& form, Component component) {
  return Size{form.kind, static_cast<int>(form.rows), static_cast<int>(form.columns)}.of(component);
}

Output nowhere(const Type& type) { return Output::packed(type, nullptr, 0); }

/// The first `count` elements of `x`, of the same shape but in another component.
ValueList converted(const Input& x, std::size_t count, Component component) {
  ValueList result{type_with(judge({x, std::nullopt, nowhere(Type())}).x, component)};
  for (const Expected& each : evaluate({x, std::nullopt, nowhere(result.type)}, count)) {
    result.numbers.push_back(each.value);
  }
  return result;
}

Number combine_numbers(Operation operation, Number x, Number y) {
  const auto apply = [&](auto a, auto b) {
    if (operation == Operation::add) return a + b;
    return operation == Operation::subtract ? a - b : a * b;
  };
  if (x.component == Component::float32) return number(apply(float_of(x), float_of(y)));
  if (x.component == Component::float64) return number(apply(value_of(x), value_of(y)));
  return {x.component, static_cast<std::uint32_t>(apply(x.bits, y.bits))};
}

template <class Float>
ValueList poses_in(const ValueList& translations, const ValueList& rotations,
                   const ValueList& scales) {
  ValueList result{matrix_size(4, 3).of(number(Float{}).component)};
  for (std::size_t i = 0; i < rotations.count(); ++i) {
    const auto get = [&](const ValueList& part, std::size_t c) {
      return static_cast<Float>(value_of(part.at(i, c % part.components())));
    };
    const Float q[] = {get(rotations, 0), get(rotations, 1), get(rotations, 2), get(rotations, 3)};
    const auto twice = [&](std::size_t a, std::size_t b) { return q[a] * (q[b] + q[b]); };
    const Float xx = twice(0, 0), yy = twice(1, 1), zz = twice(2, 2);
    const Float xy = twice(0, 1), xz = twice(0, 2), yz = twice(1, 2);
    const Float wx = twice(3, 0), wy = twice(3, 1), wz = twice(3, 2);
    const Float rows[3][3] = {{1 - (yy + zz), xy + wz, xz - wy},
                              {xy - wz, 1 - (xx + zz), yz + wx},
                              {xz + wy, yz - wx, 1 - (xx + yy)}};
    for (std::size_t row = 0; row < 3; ++row) {
      for (const Float each : rows[row]) result.numbers.push_back(number(each * get(scales, row)));
    }
    for (std::size_t c = 0; c < 3; ++c) result.numbers.push_back(number(get(translations, c)));
  }
  return result;
}

}  // namespace

Rearranged::Rearranged(const Type& stored, const Arrangement& arrangement) : type(stored) {
  const Shape& shape = stored.shape();
  const Swizzle& swizzle = arrangement.swizzle;
  if (swizzle.count != 0) {
    const Component c = shape.component;
    const Size size = swizzle.count == 1 ? Size() : vector_size(swizzle.count);
    type = size.of(is_packed_type(c) ? promoted_from(c, c) : c);
    sources.assign(swizzle.picks, swizzle.picks + swizzle.count);
    return;
  }
  if (arrangement.transposed) type = matrix_size(shape.columns, shape.rows).of(shape.component);
  for (std::size_t i = 0; i < shape.components; ++i) {
    sources.push_back(arrangement.transposed ? i % shape.rows * shape.columns + i / shape.rows : i);
  }
}

ValueList rearranged(const ValueList& x, const Arrangement& arrangement) {
  const Rearranged how(x.type, arrangement);
  ValueList result{how.type};
  const Component to = component_in(result);
  for (std::size_t i = 0; i < x.count(); ++i) {
    for (const std::size_t source : how.sources) {
      const Number each = x.at(i, source);
      result.numbers.push_back(each.component == to ? each : convert(each, to));
    }
  }
  return result;
}

std::vector<Expected> results(const ValueList& x, const ValueList* y, const Type& out,
                              const Options& modifiers) {
  const InMemory left(x);
  if (y == nullptr)
    return evaluate({left.input(), std::nullopt, nowhere(out), modifiers}, x.count());
  return evaluate({left.input(), InMemory(*y).input(), nowhere(out), modifiers}, x.count());
}

Type product_type(const ValueList& x, const ValueList& y) {
  const InMemory left({x.type, {}, x.extension});
  const InMemory right({y.type, {}, y.extension});
  // The smallest output of the right class holds any product.
  Verdict verdict;
  for (const Size& size : {Size(), vector_size(1), matrix_size(1, 1)}) {
    verdict = judge({left.input(), right.input(), nowhere(size.floats())});
    if (verdict.error == Error::none) break;
  }
  return type_with(verdict.uncut, verdict.uncut.components.at(0));
}

ValueList promoted_with(const ValueList& x, const ValueList& other) {
  return converted(InMemory(x).input(), x.count(),
                   promoted_from(component_in(x), component_in(other)));
}

ValueList combine_components(Operation operation, const ValueList& x, const ValueList& y) {
  const ValueList left = promoted_with(x, y);
  const ValueList right = promoted_with(y, x);
  ValueList result{left.type.shape().kind == Class::scalar ? right.type : left.type};
  for (std::size_t i = 0; i < left.count(); ++i) {
    for (std::size_t c = 0; c < result.components(); ++c) {
      result.numbers.push_back(combine_numbers(operation, left.at(i, c % left.components()),
                                               right.at(i, c % right.components())));
    }
  }
  return result;
}

ValueList scale_and_add(const ValueList& x, const ValueList& scale, const ValueList& bias) {
  const Component common =
      promoted_from(promoted_from(component_in(x), component_in(scale)), component_in(bias));
  const auto promote = [&](const ValueList& operand) {
    return converted(InMemory(operand).input(), operand.count(), common);
  };
  return combine_components(Operation::add,
                            combine_components(Operation::multiply, promote(x), promote(scale)),
                            promote(bias));
}

ValueList poses(const ValueList& translations, const ValueList& rotations,
                const ValueList& scales) {
  const Component parts = promoted_from(component_in(translations), component_in(rotations));
  return promoted_from(parts, component_in(scales)) == Component::float64
             ? poses_in<double>(translations, rotations, scales)
             : poses_in<float>(translations, rotations, scales);
}

ValueList blends(const ValueList& entries, std::size_t width, const ValueList& weights) {
  std::vector<std::uint32_t> in_order(entries.count());
  std::iota(in_order.begin(), in_order.end(), 0);
  const InMemory table(entries);
  const InMemory shares(weights);
  Input blended = table.input();
  blended.look_up({{Buffer::strided(in_order.data(), weights.count(), 4 * width), 4, width},
                   shares.input().view()});
  const Component parts = promoted_from(component_in(entries), component_in(weights));
  return converted(blended, weights.count(), promoted_from(parts, Component::float32));
}

std::vector<Number> extremes(const ValueList& x, bool greatest) {
  const ValueList wide = promoted_with(x, x);
  const auto rank = [](Number n) { return std::pair(value_of(n), !std::signbit(value_of(n))); };
  std::vector<Number> found(wide.components(), number(greatest ? -HUGE_VALF : HUGE_VALF));
  for (std::size_t i = 0; i < wide.numbers.size(); ++i) {
    const Number each = wide.numbers[i];
    Number& best = found[i % found.size()];
    if (std::isnan(value_of(each))) continue;
    if (greatest ? rank(best) < rank(each) : rank(each) < rank(best)) best = number(value_of(each));
  }
  return found;
}

Number round_outward(Number cast, double exact, bool is_high) {
  const Field& field = field_of(cast.component, cast.field);
  const double value = value_of(cast);
  const bool is_inside = is_high ? value < exact : value > exact;
  if (!is_inside || field.rule == Rule::truth || field.rule == Rule::octahedral) return cast;

  // In sign-magnitude codes, the magnitude grows on the way from zero. A zero has the sign of
  // `exact`.
  const bool increments = field.rule == Rule::ieee ? is_high != std::signbit(value) : is_high;
  Number adjacent = cast;
  adjacent.bits = (increments ? cast.bits + 1 : cast.bits - 1) & field.mask();
  // At the end of the range, the code wraps around or repeats its value.
  const bool is_further = is_high ? value_of(adjacent) > value : value_of(adjacent) < value;
  return is_further ? adjacent : cast;
}

}  // namespace mulcast::test
