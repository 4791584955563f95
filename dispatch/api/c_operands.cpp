// The C API: operands of any kind, and the calls that take them.
#include "dispatch/api/c_operands.hpp"

#include <mulcast/batch.hpp>

#include <cstddef>
#include <cstdint>

namespace mulcast::c_api {
namespace {

/// Also ends the walk through an operand that is a part of itself.
constexpr int max_wrappers = 12;

int part_count(std::int32_t kind) {
  switch (kind) {
    case MULCAST_OPERAND_VIEW:
    case MULCAST_OPERAND_VALUE:
      return 0;
    case MULCAST_OPERAND_INDEXED:
    case MULCAST_OPERAND_REPEATED:
    case MULCAST_OPERAND_SEGMENTED:
    case MULCAST_OPERAND_PARENT:
      return 2;
    case MULCAST_OPERAND_BLEND:
    case MULCAST_OPERAND_TRS:
      return 3;
    default:
      return 1;
  }
}

/// `x` lies inside `depth` wrappers of the argument `name`.
bool valid_part(Arguments& check, const mulcast_operand& x, const char* name, int depth) {
  if (depth > max_wrappers) {
    return check.refuse(Error::limit, name, "", " is more than 12 wrappers deep, or wraps itself");
  }
  if (!check.within(x.kind, MULCAST_OPERAND_VIEW, MULCAST_OPERAND_SEGMENTED, name, ".kind")) {
    return false;
  }
  if (x.kind == MULCAST_OPERAND_VIEW) return valid_view(check, &x, name, MULCAST_UNIFORM);
  if (x.kind == MULCAST_OPERAND_VALUE) return check.present(x.buffer.data, name, ".buffer.data");
  for (int i = 0; i < part_count(x.kind); ++i) {
    if (!check.present(x.parts[i], "a part of ", name)) return false;
    if (!valid_part(check, *x.parts[i], name, depth + 1)) return false;
  }
  return x.kind != MULCAST_OPERAND_SWIZZLE || check.present(x.letters, name, ".letters");
}

mulcast_operand wrap(std::int32_t kind, const mulcast_operand* first,
                     const mulcast_operand* second = nullptr,
                     const mulcast_operand* third = nullptr) {
  return {kind, {first, second, third}, nullptr, {}, nullptr, 0};
}

}  // namespace

bool valid_input(Arguments& check, const mulcast_operand* x, const char* name) {
  return check.present(x, name) && valid_part(check, *x, name, 0);
}

bool valid_output(Arguments& check, const mulcast_operand* out, const char* name) {
  if (!valid_input(check, out, name)) return false;
  while (out->kind == MULCAST_OPERAND_SWIZZLE || out->kind == MULCAST_OPERAND_TRANSPOSED ||
         out->kind == MULCAST_OPERAND_INDEXED) {
    out = out->parts[0];
  }
  if (out->kind == MULCAST_OPERAND_VIEW) return valid_view(check, out, name, MULCAST_PLANES);
  return check.refuse(Error::type, name, "",
                      " must be a view, in no wrappers but swizzle, transposed and indexed");
}

Input as_input(const mulcast_operand& x) {
  const auto part = [&](int i) { return as_input(*x.parts[i]); };
  switch (x.kind) {
    case MULCAST_OPERAND_POINT:
      return point(part(0));
    case MULCAST_OPERAND_DIRECTION:
      return direction(part(0));
    case MULCAST_OPERAND_AFFINE:
      return affine(part(0));
    case MULCAST_OPERAND_SWIZZLE:
      return swizzle(part(0), x.letters);
    case MULCAST_OPERAND_TRANSPOSED:
      return transposed(part(0));
    case MULCAST_OPERAND_INDEXED:
      return indexed(part(0), part(1));
    case MULCAST_OPERAND_BLEND:
      return blend(part(0), part(1), part(2));
    case MULCAST_OPERAND_REPEATED:
      return repeated(part(0), part(1));
    case MULCAST_OPERAND_REPEATED_EVENLY:
      return repeated(part(0), x.times);
    case MULCAST_OPERAND_SEGMENTED:
      return segmented(part(0), part(1));
    case MULCAST_OPERAND_PARENT:
      return parent(part(0), part(1));
    case MULCAST_OPERAND_TRS:
      return trs(part(0), part(1), part(2));
    case MULCAST_OPERAND_VALUE:
      return *static_cast<const Input*>(x.buffer.data);
    default:
      return view_of<Input>(x.type, x.buffer);
  }
}

Output as_output(const mulcast_operand& out) {
  switch (out.kind) {
    case MULCAST_OPERAND_SWIZZLE:
      return swizzle(as_output(*out.parts[0]), out.letters);
    case MULCAST_OPERAND_TRANSPOSED:
      return transposed(as_output(*out.parts[0]));
    case MULCAST_OPERAND_INDEXED:
      return indexed(as_output(*out.parts[0]), as_input(*out.parts[1]));
    default:
      return view_of<Output>(out.type, out.buffer);
  }
}

mulcast_operand operand_of(const Input& value) {
  mulcast_operand operand = wrap(MULCAST_OPERAND_VALUE, nullptr);
  operand.buffer.data = &value;
  return operand;
}

namespace {

mulcast_error compute(const char* function, detail::Arithmetic call, const mulcast_operand* x,
                      const mulcast_operand* y, const mulcast_operand* out,
                      const mulcast_options* options, mulcast_message* message) {
  Arguments check(function, message);
  if (!valid_input(check, x, "x") || !valid_input(check, y, "y") ||
      !valid_output(check, out, "out") || !valid_options(check, options)) {
    return check.error();
  }
  return report(call(as_input(*x), as_input(*y), as_output(*out), options_of(options)), message);
}

}  // namespace
}  // namespace mulcast::c_api

using namespace mulcast::c_api;

mulcast_operand mulcast_view(const mulcast_type* type, mulcast_buffer buffer) {
  return {MULCAST_OPERAND_VIEW, {}, type, buffer, nullptr, 0};
}

mulcast_operand mulcast_point(const mulcast_operand* vectors) {
  return wrap(MULCAST_OPERAND_POINT, vectors);
}

mulcast_operand mulcast_direction(const mulcast_operand* vectors) {
  return wrap(MULCAST_OPERAND_DIRECTION, vectors);
}

mulcast_operand mulcast_affine(const mulcast_operand* matrices) {
  return wrap(MULCAST_OPERAND_AFFINE, matrices);
}

mulcast_operand mulcast_swizzle(const mulcast_operand* vectors, const char* letters) {
  mulcast_operand operand = wrap(MULCAST_OPERAND_SWIZZLE, vectors);
  operand.letters = letters;
  return operand;
}

mulcast_operand mulcast_transposed(const mulcast_operand* matrices) {
  return wrap(MULCAST_OPERAND_TRANSPOSED, matrices);
}

mulcast_operand mulcast_indexed(const mulcast_operand* table, const mulcast_operand* indices) {
  return wrap(MULCAST_OPERAND_INDEXED, table, indices);
}

mulcast_operand mulcast_blend(const mulcast_operand* table, const mulcast_operand* indices,
                              const mulcast_operand* weights) {
  return wrap(MULCAST_OPERAND_BLEND, table, indices, weights);
}

mulcast_operand mulcast_repeated(const mulcast_operand* table, const mulcast_operand* counts) {
  return wrap(MULCAST_OPERAND_REPEATED, table, counts);
}

mulcast_operand mulcast_repeated_evenly(const mulcast_operand* table, size_t times) {
  mulcast_operand operand = wrap(MULCAST_OPERAND_REPEATED_EVENLY, table);
  operand.times = times;
  return operand;
}

mulcast_operand mulcast_segmented(const mulcast_operand* table, const mulcast_operand* offsets) {
  return wrap(MULCAST_OPERAND_SEGMENTED, table, offsets);
}

mulcast_operand mulcast_parent(const mulcast_operand* table, const mulcast_operand* indices) {
  return wrap(MULCAST_OPERAND_PARENT, table, indices);
}

mulcast_operand mulcast_trs(const mulcast_operand* translations, const mulcast_operand* rotations,
                            const mulcast_operand* scales) {
  return wrap(MULCAST_OPERAND_TRS, translations, rotations, scales);
}

mulcast_error mulcast_mul_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message) {
  return compute("mulcast_mul_operands", mulcast::detail::mul_views, x, y, out, options, message);
}

mulcast_error mulcast_add_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message) {
  return compute("mulcast_add_operands", mulcast::detail::add_views, x, y, out, options, message);
}

mulcast_error mulcast_sub_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message) {
  return compute("mulcast_sub_operands", mulcast::detail::sub_views, x, y, out, options, message);
}

mulcast_error mulcast_mul_components_operands(const mulcast_operand* x, const mulcast_operand* y,
                                              const mulcast_operand* out,
                                              const mulcast_options* options,
                                              mulcast_message* message) {
  return compute("mulcast_mul_components_operands", mulcast::detail::mul_components_views, x, y,
                 out, options, message);
}

mulcast_error mulcast_mad_operands(const mulcast_operand* x, const mulcast_operand* scale,
                                   const mulcast_operand* bias, const mulcast_operand* out,
                                   const mulcast_options* options, mulcast_message* message) {
  Arguments check("mulcast_mad_operands", message);
  if (!valid_input(check, x, "x") || !valid_input(check, scale, "scale") ||
      !valid_input(check, bias, "bias") || !valid_output(check, out, "out") ||
      !valid_options(check, options)) {
    return check.error();
  }
  return report(mulcast::mad(as_input(*x), as_input(*scale), as_input(*bias), as_output(*out),
                             options_of(options)),
                message);
}

mulcast_error mulcast_cast_operands(const mulcast_operand* x, const mulcast_operand* out,
                                    const mulcast_options* options, mulcast_message* message) {
  Arguments check("mulcast_cast_operands", message);
  if (!valid_input(check, x, "x") || !valid_output(check, out, "out") ||
      !valid_options(check, options)) {
    return check.error();
  }
  return report(mulcast::cast(as_input(*x), as_output(*out), options_of(options)), message);
}

mulcast_error mulcast_bounds_operands(const mulcast_operand* x, const mulcast_operand* low,
                                      const mulcast_operand* high, const mulcast_options* options,
                                      mulcast_message* message) {
  Arguments check("mulcast_bounds_operands", message);
  if (!valid_input(check, x, "x") || !valid_output(check, low, "low") ||
      !valid_output(check, high, "high") || !valid_options(check, options)) {
    return check.error();
  }
  return report(
      mulcast::bounds(as_input(*x), as_output(*low), as_output(*high), options_of(options)),
      message);
}
