// The C API: the calls that take a `mulcast_input` and a `mulcast_output`.
#include <mulcast/mulcast.h>
#include <mulcast/batch.hpp>
#include <mulcast/parameter.hpp>
#include <mulcast/prepared.hpp>

#include <bit>
#include <cstddef>
#include <memory>
#include <optional>

#include <hwy/base.h>

#include "dispatch/api/c_arguments.hpp"
#include "dispatch/api/c_parameter.hpp"

namespace mc = mulcast;
using namespace mulcast::c_api;
using mc::detail::same;

static_assert(same(MULCAST_AFFINE, mc::Extension::affine) &&
              same(MULCAST_KIND_CUBE, mc::TextureKind::cube) &&
              same(MULCAST_ROUND_NEAREST_EVEN, mc::Rounding::nearest_even));
static_assert(sizeof(mulcast_texture) == sizeof(mc::Texture) &&
              offsetof(mulcast_texture, address) == offsetof(mc::Texture, address) &&
              offsetof(mulcast_texture, handle) == offsetof(mc::Texture, handle));

struct mulcast_prepared {
  explicit mulcast_prepared(const mulcast_options* given) : options(given) {}

  KeptOptions options;
  mc::detail::PreparedPtr plan;
};

namespace {

HWY_NOINLINE bool valid_lookups(Arguments& check, const mulcast_input& x, const char* name) {
  if (!check.present(x.lookups, name, ".lookups")) return false;
  if (x.lookup_count > mc::Input::max_lookups) {
    return check.refuse(mc::Error::type, name, ".lookup_count", " is more than 2");
  }
  for (std::size_t i = 0; i < x.lookup_count; ++i) {
    const mulcast_lookup& lookup = x.lookups[i];
    const auto valid_layout = [&](const mulcast_buffer& buffer, const char* member) {
      return check.within(buffer.layout, MULCAST_PACKED, MULCAST_UNIFORM, name, member);
    };
    if (!valid_layout(lookup.indices, ".lookups->indices.layout")) return false;
    if (!valid_layout(lookup.weights, ".lookups->weights.layout")) return false;
    if (!validate_layout_fields(check, lookup.indices, lookup.index_bytes * lookup.width,
                                lookup.index_bytes, name, ".lookups->indices")) {
      return false;
    }
    if (lookup.weight_type != nullptr &&
        !validate_layout_fields(check, lookup.weights, lookup.weight_type, name,
                                ".lookups->weights")) {
      return false;
    }
  }
  return true;
}

bool valid(Arguments& check, const mulcast_input* x, const char* name) {
  return valid_view(check, x, name, MULCAST_UNIFORM) &&
         check.within(x->extension, MULCAST_NO_EXTENSION, MULCAST_AFFINE, name, ".extension") &&
         (x->lookup_count == 0 || valid_lookups(check, *x, name));
}

/// `y` and `options` may be null.
bool valid(Arguments& check, const mulcast_input* x, const mulcast_input* y,
           const mulcast_output* out, const mulcast_options* options) {
  return valid(check, x, "x") && (y == nullptr || valid(check, y, "y")) &&
         valid_view(check, out, "out", MULCAST_PLANES) && valid_options(check, options);
}

HWY_NOINLINE mc::Lookup lookup_of(const mulcast_lookup& lookup) {
  const mc::Indices indices = {buffer_of(lookup.indices, lookup.index_bytes * lookup.width),
                               lookup.index_bytes, lookup.width};
  if (lookup.weight_type == nullptr) return {indices, std::nullopt};
  return {indices, view_of<mc::View>(lookup.weight_type, lookup.weights)};
}

mc::Input input_of(const mulcast_input& x) {
  auto input = view_of<mc::Input>(x.type, x.buffer);
  if (x.extension != MULCAST_NO_EXTENSION) input.extend(static_cast<mc::Extension>(x.extension));
  for (std::size_t i = 0; i < x.lookup_count; ++i) input.look_up(lookup_of(x.lookups[i]));
  return input;
}

mc::Output output_of(const mulcast_output& out) {
  return view_of<mc::Output>(out.type, out.buffer);
}

/// Calls `call` with the view of `y`, or with null if there is none.
template <class Call>
auto with_optional(const mulcast_input* y, const Call& call) {
  if (y == nullptr) return call(nullptr);
  const mc::Input input = input_of(*y);
  return call(&input);
}

mulcast_error compute_componentwise(const char* function, mc::detail::Arithmetic call,
                                    const mulcast_input* x, const mulcast_input* y,
                                    const mulcast_output* out, const mulcast_options* options,
                                    mulcast_message* message) {
  Arguments check(function, message);
  if (!check.present(y, "y") || !valid(check, x, y, out, options)) return check.error();
  return report(call(input_of(*x), input_of(*y), output_of(*out), options_of(options)), message);
}

}  // namespace

uint32_t mulcast_get_version() { return MULCAST_VERSION; }

HWY_FLATTEN mulcast_error mulcast_mul(const mulcast_input* x, const mulcast_input* y,
                                      const mulcast_output* out, const mulcast_options* options,
                                      mulcast_message* message) {
  Arguments check("mulcast_mul", message);
  if (!check.present(y, "y") || !valid(check, x, y, out, options)) return check.error();
  return report(mc::mul(input_of(*x), input_of(*y), output_of(*out), options_of(options)), message);
}

HWY_FLATTEN mulcast_error mulcast_cast(const mulcast_input* x, const mulcast_output* out,
                                       const mulcast_options* options, mulcast_message* message) {
  Arguments check("mulcast_cast", message);
  if (!valid(check, x, nullptr, out, options)) return check.error();
  return report(mc::cast(input_of(*x), output_of(*out), options_of(options)), message);
}

mulcast_error mulcast_add(const mulcast_input* x, const mulcast_input* y, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message) {
  return compute_componentwise("mulcast_add", mc::detail::add_views, x, y, out, options, message);
}

mulcast_error mulcast_sub(const mulcast_input* x, const mulcast_input* y, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message) {
  return compute_componentwise("mulcast_sub", mc::detail::sub_views, x, y, out, options, message);
}

mulcast_error mulcast_mul_components(const mulcast_input* x, const mulcast_input* y,
                                     const mulcast_output* out, const mulcast_options* options,
                                     mulcast_message* message) {
  return compute_componentwise("mulcast_mul_components", mc::detail::mul_components_views, x, y,
                               out, options, message);
}

mulcast_error mulcast_mad(const mulcast_input* x, const mulcast_input* scale,
                          const mulcast_input* bias, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message) {
  Arguments check("mulcast_mad", message);
  if (!valid(check, x, nullptr, out, options) || !valid(check, scale, "scale") ||
      !valid(check, bias, "bias")) {
    return check.error();
  }
  return report(mc::mad(input_of(*x), input_of(*scale), input_of(*bias), output_of(*out),
                        options_of(options)),
                message);
}

mulcast_error mulcast_bounds(const mulcast_input* x, const mulcast_output* low,
                             const mulcast_output* high, const mulcast_options* options,
                             mulcast_message* message) {
  Arguments check("mulcast_bounds", message);
  if (!valid(check, x, "x") || !valid_view(check, low, "low", MULCAST_PLANES) ||
      !valid_view(check, high, "high", MULCAST_PLANES) || !valid_options(check, options)) {
    return check.error();
  }
  return report(mc::bounds(input_of(*x), output_of(*low), output_of(*high), options_of(options)),
                message);
}

mulcast_error mulcast_prepare(const mulcast_input* x, const mulcast_input* y,
                              const mulcast_output* out, const mulcast_options* options,
                              mulcast_prepared** prepared, mulcast_message* message) {
  Arguments check("mulcast_prepare", message);
  if (!check.present(prepared, "prepared") || !valid(check, x, y, out, options)) {
    return check.error();
  }
  return attempt(message, [&] {
    auto made = std::make_unique<mulcast_prepared>(options);
    const auto plan = with_optional(y, [&](const mc::Input* y_view) {
      return mc::detail::prepare(input_of(*x), y_view, output_of(*out), made->options.get());
    });
    if (plan.ok()) {
      made->plan = *plan;
      *prepared = made.release();
    }
    return plan.status();
  });
}

HWY_FLATTEN mulcast_error mulcast_run(const mulcast_prepared* prepared, const mulcast_input* x,
                                      const mulcast_input* y, const mulcast_output* out,
                                      const mulcast_range* range, mulcast_message* message) {
  Arguments check("mulcast_run", message);
  if (!check.present(prepared, "prepared") || !valid(check, x, y, out, nullptr)) {
    return check.error();
  }
  const std::optional<mc::Range> part = range_of(range);
  const mc::Status status = with_optional(y, [&](const mc::Input* y_view) {
    return mc::detail::run(*prepared->plan, input_of(*x), y_view, output_of(*out),
                           part ? &*part : nullptr);
  });
  return report(status, message);
}

void mulcast_prepared_free(mulcast_prepared* prepared) { delete prepared; }

mulcast_error mulcast_parameter_assign(const mulcast_parameter* parameter,
                                       const mulcast_input* value, void* destination,
                                       mulcast_unit host_unit, const mulcast_options* options,
                                       mulcast_message* message) {
  Arguments check("mulcast_parameter_assign", message);
  if (!check.present(parameter, "parameter") || !valid(check, value, "value") ||
      !valid_unit(check, host_unit, "host_unit") || !valid_options(check, options)) {
    return check.error();
  }
  return report(parameter->parsed.assign(input_of(*value), destination,
                                         std::bit_cast<mc::Unit>(host_unit), options_of(options)),
                message);
}

mulcast_error mulcast_buffer_writer_set(const mulcast_buffer_writer* writer, const char* path,
                                        const mulcast_input* value, mulcast_unit host_unit,
                                        const mulcast_options* options, mulcast_message* message) {
  Arguments check("mulcast_buffer_writer_set", message);
  if (!check.present(writer, "writer") || !check.present(path, "path") ||
      !valid(check, value, "value") || !valid_unit(check, host_unit, "host_unit") ||
      !valid_options(check, options)) {
    return check.error();
  }
  return report(writer->bound.set(path, input_of(*value), std::bit_cast<mc::Unit>(host_unit),
                                  options_of(options)),
                message);
}

mulcast_error mulcast_buffer_writer_set_parameter(const mulcast_buffer_writer* writer,
                                                  const mulcast_parameter* parameter,
                                                  const mulcast_input* value,
                                                  mulcast_unit host_unit,
                                                  const mulcast_options* options,
                                                  mulcast_message* message) {
  Arguments check("mulcast_buffer_writer_set_parameter", message);
  if (!check.present(writer, "writer") || !check.present(parameter, "parameter") ||
      !valid(check, value, "value") || !valid_unit(check, host_unit, "host_unit") ||
      !valid_options(check, options)) {
    return check.error();
  }
  const auto unit = std::bit_cast<mc::Unit>(host_unit);
  if (options == nullptr)
    return report(writer->bound.set(parameter->parsed, input_of(*value), unit), message);
  return report(writer->bound.set(parameter->parsed, input_of(*value), unit, options_of(options)),
                message);
}
