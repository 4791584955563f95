#include "dispatch/check/types.hpp"

#include "dispatch/api/no_throw.hpp"
#include "dispatch/check/modifiers.hpp"
#include "dispatch/check/operand_text.hpp"
#include "dispatch/types/slots.hpp"

#include <algorithm>
#include <format>

namespace mulcast::dispatch {
namespace {

const char* wording(Fault fault) {
  switch (fault) {
#define MULCAST_CASE(name, text) \
  case Fault::name:              \
    return text;
    MULCAST_FAULTS(MULCAST_CASE)
#undef MULCAST_CASE
    default:
      return nullptr;
  }
}

/// A shape, or what is wrong.
struct Finding {
  Shape shape;
  const char* fault = nullptr;

  Finding(Shape valid, const char* wrong) : shape(valid), fault(wrong) {}
  Finding(Ruling ruling) : shape(ruling.shape), fault(wording(ruling.fault)) {}
};

const char* indices_fault(const Indices& indices, bool blends) {
  if (indices.index_bytes != 1 && indices.index_bytes != 2 && indices.index_bytes != 4) {
    return "indices, counts and offsets are integers of 1, 2 or 4 bytes, with no gap and no "
           "wrapper";
  }
  if (!blends) return indices.width == 1 ? nullptr : "indexed takes one index an element";
  return indices.width - 1 < Lookup::max_width ? nullptr : "blend takes 1 to 16 indices an element";
}

/// The elements that `lookup` gives from a table of `entry`.
Finding look_up(const Lookup& lookup, Shape entry) {
  if (lookup.kind == Lookup::Kind::repeated_evenly) return {entry, nullptr};
  const char* fault = indices_fault(lookup.indices, lookup.weights.has_value());
  if (fault != nullptr || !lookup.weights) return {entry, fault};

  const Finding weights = shape_of(*lookup.weights);
  if (weights.fault != nullptr) return weights;
  const Class listed = lookup.weights->type.element().shape().kind;
  const bool is_list = weights.shape.kind <= Class::vector || listed == Class::scalar;
  if (!is_list || lookup.indices.width - weights.shape.components > 1) {
    return {entry, "blend takes one weight for each index, or one fewer"};
  }
  if (!entry.is_numeric()) return {entry, "blend takes a table of scalars, vectors or matrices"};
  fault = wording(arithmetic_fault(entry, Shape::of(Class::scalar, weights.shape.component)));
  entry.component =
      promoted(promoted(entry.component, weights.shape.component), Component::float32);
  return {entry, fault};
}

/// `is_part` of a pose, which is itself a table if `in_table`.
Finding elements_of(const Input& input, bool is_part = false, bool in_table = false) {
  Finding found = shape_of(input.view());
  const auto lookups = input.lookups();
  if (found.fault == nullptr && input.pose() != nullptr) {
    Shape parts[3];
    for (int i = 0; i < 3; ++i) {
      const Input& part = input.pose()->parts[i];
      const Finding finding = elements_of(part, true, !lookups.empty());
      if (finding.fault != nullptr) return finding;
      const bool of_numbers = part.type().element().shape().kind == Class::scalar;
      parts[i] = finding.shape.kind == Class::array && !of_numbers ? Shape{Class::structure}
                                                                   : finding.shape;
    }
    found = pose(parts[0], parts[1], parts[2]);
    if (found.fault == nullptr && input.view().arrangement.transposed)
      found = transpose_of(found.shape);
  }
  if (input.view().buffer.layout == Layout::temporary && (in_table || !lookups.empty())) {
    return {found.shape, "the value of a step cannot be a table"};
  }
  for (const Lookup& lookup : lookups) {
    if (found.fault != nullptr) return found;
    const bool outermost = &lookup == &lookups.back() && !in_table;
    if ((lookup.kind != Lookup::Kind::indexed && !outermost) ||
        (lookup.kind == Lookup::Kind::parent && (is_part || lookups.size() > 1)) ||
        (lookup.weights && lookup.weights->buffer.layout == Layout::temporary && !outermost)) {
      return Ruling{found.shape, Fault::overwrapped};
    }
    found = look_up(lookup, found.shape);
  }
  if (found.fault != nullptr) return found;
  if (found.shape.kind == Class::array && input.extension() != Extension::none &&
      input.type().element().shape().kind != Class::scalar) {
    found.shape.kind = Class::structure;  // only an array of scalars counts as a vector
  }
  return extended(found.shape, input.extension());
}

Finding elements_of(const Output& out) {
  const Finding found = shape_of(out.view());
  if (found.fault != nullptr) return found;
  if (out.view().arrangement.swizzle.repeats_a_component()) {
    return Ruling{found.shape, Fault::written_twice};
  }
  const Layout layout = out.view().buffer.layout;
  if (layout > Layout::planes) return {found.shape, "an output is a batch in memory"};
  return {found.shape, out.indices() ? indices_fault(*out.indices(), false) : nullptr};
}

/// The result of `step`, whose inputs are each valid.
Ruling compute_result(const Step& step) {
  const Shape x = element_shape(*step.x);
  if (step.verb == Verb::cast) return {x};
  const Shape y = step.y != nullptr ? element_shape(*step.y) : x;
  if (step.verb == Verb::mul) return product(x, y);
  return step.z != nullptr ? scaled_sum(x, y, element_shape(*step.z)) : sum(x, y);
}

/// Returns the text of `fault`, with a hint if `step` is a product with a likely fix.
const char* describe_fault(const Step& step, Fault fault, Class out = Class::scalar) {
  if (step.verb != Verb::mul) return wording(fault);
  const auto get_ruling = [](const Input& input) {
    return Ruling{element_shape(input), Fault::none, input.extension() != Extension::none};
  };
  return wording(refine_product_fault(fault, get_ruling(*step.x), get_ruling(*step.y), out));
}

/// Whether a view lost a part, or its type, for want of memory.
bool is_lost(const View& view) {
  return view.arrangement.lost || detail::TypeMaker::is_missing(view.type);
}

/// The plan of a cast has an entry for each member that is no repetition of the one before it.
Status check_member_count(const Step& step, const Output& out) {
  const std::size_t member_count = std::max(detail::count_distinct_leaves(step.x->type()),
                                            detail::count_distinct_leaves(out.type()));
  if (std::min<std::size_t>(member_count, out.type().shape().components) <= limits::cast_members)
    return {};
  return step.fail(Error::limit, "a struct of " + std::to_string(member_count) +
                                     " members at all depths is past the limit of " +
                                     std::to_string(limits::cast_members));
}

Status check_result(const Step& step, Shape result, const Output& out, const char* name) {
  const Finding to = elements_of(out);
  if (to.fault != nullptr) {
    return step.fail(Error::type, name + (" is " + spelling(out.view())) + ": " + to.fault);
  }
  if (step.verb == Verb::cast) {
    const Fault fault = class_cast(result, to.shape).fault;
    return fault == Fault::none ? check_member_count(step, out) : invalid_cast(step, fault);
  }
  const char* fault = describe_fault(step, assignment_fault(result, to.shape), to.shape.kind);
  if (step.verb == Verb::bounds && out.indices()) fault = "low and high cannot be indexed";
  if (fault == nullptr) return {};
  return step.fail(Error::type,
                   spell_expression(step) + " into " + spelling(out.view()) + ": " + fault);
}

Status check_parent(const Step& step, Shape result) {
  if (std::ranges::none_of(step.get_inputs(), is_parent)) return {};
  const Input* const other = is_parent(step.x) ? step.y : step.x;
  if (other != nullptr && !is_parent(other) && step.out != nullptr && step.z == nullptr) {
    Shape root = element_shape(*other);
    root.component = result.component;
    if (root == result) return {};
  }
  return step.fail(Error::type,
                   "parent is an operand of mul, add, sub or mul_components with an output, whose "
                   "other operand has the shape of the result");
}

}  // namespace

Shape element_shape(const Input& input) {
  const bool is_unwrapped = input.lookups().empty() && input.extension() == Extension::none &&
                            input.pose() == nullptr &&
                            std::bit_cast<std::uint64_t>(input.view().arrangement) == 0;
  return is_unwrapped ? input.type().shape() : elements_of(input).shape;
}

Shape result_shape(const Step& step) { return compute_result(step).shape; }

Type temporary_type(const Step& step) {
  const bool whole = visit_views(step, [](const Use& use) { return !is_lost(use.view); });
  const Shape shape = whole ? result_shape(step) : Shape();
  return shape.is_numeric() && !is_packed(shape.component) ? detail::TypeMaker::basic(shape)
                                                           : Type();
}

std::size_t normalized_size(const Step& step) {
  if (!step.modifiers->normalize) return 0;
  Shape to = step.out != nullptr ? shape_of(step.out->view()).shape : result_shape(step);
  if (to.kind == Class::array) to = innermost(step.out->type()).shape();
  return to.kind == Class::vector && to.columns > 1 && is_floating(to.component) ? to.columns : 0;
}

Status invalid_cast(const Step& step, Fault fault) {
  return step.fail(Error::type,
                   spelling(*step.x) + " to " + spelling(step.out->view()) + ": " + wording(fault));
}

Status check_types(const Step& step, const void* pass, Steps before) {
  Status status;
  visit_views(step, [&](const Use& use) {
    if (is_lost(use.view)) {
      status = detail::out_of_memory();
    } else if (use.buffer.layout == Layout::temporary &&
               (use.buffer.data != pass || use.buffer.count >= before.size() ||
                before[use.buffer.count].out != nullptr ||
                use.view.type != temporary_type(before[use.buffer.count]))) {
      status = step.fail(Error::type, use.name.text() + " is the value of a step in another pass");
    } else if (use.buffer.layout == Layout::pose && use.name.part != nullptr) {
      status = step.fail(Error::type, use.name.text() + " cannot be a trs");
    }
    return status.ok();
  });
  if (!status.ok()) return status;

  for (std::size_t position = 0; const Input* input : step.get_inputs()) {
    if (const char* fault = input != nullptr ? elements_of(*input).fault : nullptr) {
      return step.fail(Error::type, std::format("{} is {}: {}", step.get_input_name(position),
                                                spelling(*input), fault));
    }
    ++position;
  }
  const Ruling result = compute_result(step);
  if (result.fault != Fault::none) {
    std::string operands = spelling(*step.x);
    for (const Input* input : {step.y, step.z}) {
      if (input != nullptr) operands += " and " + spelling(*input);
    }
    return step.fail(Error::type, operands + ": " + describe_fault(step, result.fault));
  }
  if (step.out != nullptr) {
    status = check_result(step, result.shape, *step.out, step.high != nullptr ? "low" : "out");
  }
  if (status.ok() && step.high != nullptr)
    status = check_result(step, result.shape, *step.high, "high");
  if (status.ok()) status = check_parent(step, result.shape);
  return status.ok() ? check_modifiers(step, result.shape) : status;
}

}  // namespace mulcast::dispatch
