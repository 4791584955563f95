// The C API: passes, and their plans for other memory.
#include <mulcast/mulcast.h>
#include <mulcast/pass.hpp>

#include <concepts>
#include <cstddef>
#include <cstdio>
#include <forward_list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "dispatch/api/c_operands.hpp"
#include "dispatch/list.hpp"

namespace mc = mulcast;
using namespace mulcast::c_api;

struct mulcast_pass {
  /// The result of a step with no output, and the operand that points to it.
  struct Value {
    mc::Input input;
    mulcast_operand operand{};
  };

  mc::Pass steps;
  std::size_t step_count = 0;
  std::forward_list<Value> values;
  /// Of the first step that could not be added. No step is added after it.
  mulcast_error error = MULCAST_OK;
  mulcast_message cause = {};
};

struct mulcast_prepared_pass {
  explicit mulcast_prepared_pass(const mulcast_options* given) : options(given) {}

  KeptOptions options;
  std::optional<mc::PreparedPass> plan;
};

namespace {

/// Calls `add` with the modifiers, if `valid` accepts the step's operands. Keeps any fault.
template <class Valid, class Add>
void add_step(mulcast_pass* pass, const char* function, const mulcast_options* modifiers,
              const Valid& valid, const Add& add) {
  if (pass == nullptr || pass->error != MULCAST_OK) return;
  char step[64];
  std::snprintf(step, sizeof step, "step %zu: %s", ++pass->step_count, function);
  Arguments check(step, &pass->cause);
  if (!valid(check) || !valid_options(check, modifiers)) {
    pass->error = check.error();
    return;
  }
  pass->error = attempt(&pass->cause, [&] {
    add(options_of(modifiers));
    return mc::Status();
  });
}

struct NamedOperand {
  const mulcast_operand* operand;
  const char* name;
};

/// `verb` passes its arguments on to the member of `Pass` that adds the step.
template <class Verb, std::same_as<NamedOperand>... Inputs>
const mulcast_operand* add_arithmetic(mulcast_pass* pass, const char* function, const Verb& verb,
                                      const mulcast_operand* out, const mulcast_options* modifiers,
                                      Inputs... inputs) {
  const auto valid = [&](Arguments& check) {
    return (valid_input(check, inputs.operand, inputs.name) && ...) &&
           (out == nullptr || valid_output(check, out, "out"));
  };
  const mulcast_operand* result = nullptr;
  add_step(pass, function, modifiers, valid, [&](const mc::Options& options) {
    if (out != nullptr) {
      verb(as_input(*inputs.operand)..., as_output(*out), options);
      return;
    }
    pass->values.push_front({verb(as_input(*inputs.operand)..., options)});
    mulcast_pass::Value& value = pass->values.front();
    value.operand = operand_of(value.input);
    result = &value.operand;
  });
  return result;
}

/// Reports the `Status` of `body`, unless the arguments or an earlier step have a fault.
template <class Body>
mulcast_error use_pass(Arguments& check, const mulcast_pass* pass, const mulcast_options* options,
                       mulcast_message* message, const Body& body) {
  if (!check.present(pass, "pass") || !valid_options(check, options)) return check.error();
  if (pass->error == MULCAST_OK) return attempt(message, body);
  if (message != nullptr) *message = pass->cause;
  return pass->error;
}

bool valid_regions(Arguments& check, const mulcast_region* regions, std::size_t count) {
  if (count > 0 && !check.present(regions, "regions")) return false;
  for (const mulcast_region& region : std::span(regions, count)) {
    if (!check.within(region.buffer.layout, MULCAST_PACKED, MULCAST_UNIFORM,
                      "regions->buffer.layout") ||
        !validate_layout_fields(check, region.buffer, region.element_bytes, region.element_bytes,
                                "regions->", "buffer")) {
      return false;
    }
  }
  return true;
}

mc::Region convert_region(const mulcast_region& region) {
  return {buffer_of(region.buffer, region.element_bytes), region.element_bytes,
          region.writable != 0};
}

}  // namespace

mulcast_error mulcast_pass_create(mulcast_pass** pass, mulcast_message* message) {
  Arguments check("mulcast_pass_create", message);
  if (!check.present(pass, "pass")) return check.error();
  return attempt(message, [&] {
    *pass = new mulcast_pass;
    return mc::Status();
  });
}

void mulcast_pass_free(mulcast_pass* pass) { delete pass; }

const mulcast_operand* mulcast_pass_mul(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers) {
  const auto verb = [&](const auto&... arguments) { return pass->steps.mul(arguments...); };
  return add_arithmetic(pass, "mulcast_pass_mul", verb, out, modifiers, NamedOperand{x, "x"},
                        NamedOperand{y, "y"});
}

const mulcast_operand* mulcast_pass_add(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers) {
  const auto verb = [&](const auto&... arguments) { return pass->steps.add(arguments...); };
  return add_arithmetic(pass, "mulcast_pass_add", verb, out, modifiers, NamedOperand{x, "x"},
                        NamedOperand{y, "y"});
}

const mulcast_operand* mulcast_pass_sub(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers) {
  const auto verb = [&](const auto&... arguments) { return pass->steps.sub(arguments...); };
  return add_arithmetic(pass, "mulcast_pass_sub", verb, out, modifiers, NamedOperand{x, "x"},
                        NamedOperand{y, "y"});
}

const mulcast_operand* mulcast_pass_mul_components(mulcast_pass* pass, const mulcast_operand* x,
                                                   const mulcast_operand* y,
                                                   const mulcast_operand* out,
                                                   const mulcast_options* modifiers) {
  const auto verb = [&](const auto&... arguments) {
    return pass->steps.mul_components(arguments...);
  };
  return add_arithmetic(pass, "mulcast_pass_mul_components", verb, out, modifiers,
                        NamedOperand{x, "x"}, NamedOperand{y, "y"});
}

const mulcast_operand* mulcast_pass_mad(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* scale, const mulcast_operand* bias,
                                        const mulcast_operand* out,
                                        const mulcast_options* modifiers) {
  const auto verb = [&](const auto&... arguments) { return pass->steps.mad(arguments...); };
  return add_arithmetic(pass, "mulcast_pass_mad", verb, out, modifiers, NamedOperand{x, "x"},
                        NamedOperand{scale, "scale"}, NamedOperand{bias, "bias"});
}

void mulcast_pass_cast(mulcast_pass* pass, const mulcast_operand* x, const mulcast_operand* out,
                       const mulcast_options* modifiers) {
  const auto valid = [&](Arguments& check) {
    return valid_input(check, x, "x") && valid_output(check, out, "out");
  };
  add_step(pass, "mulcast_pass_cast", modifiers, valid, [&](const mc::Options& options) {
    pass->steps.cast(as_input(*x), as_output(*out), options);
  });
}

void mulcast_pass_bounds(mulcast_pass* pass, const mulcast_operand* x, const mulcast_operand* low,
                         const mulcast_operand* high) {
  const auto valid = [&](Arguments& check) {
    return valid_input(check, x, "x") && valid_output(check, low, "low") &&
           valid_output(check, high, "high");
  };
  add_step(pass, "mulcast_pass_bounds", nullptr, valid, [&](const mc::Options& options) {
    pass->steps.bounds(as_input(*x), as_output(*low), as_output(*high), options);
  });
}

mulcast_error mulcast_pass_run(const mulcast_pass* pass, const mulcast_options* options,
                               const mulcast_range* range, mulcast_message* message) {
  Arguments check("mulcast_pass_run", message);
  return use_pass(check, pass, options, message,
                  [&] { return pass->steps.run(options_of(options), range_of(range)); });
}

mulcast_error mulcast_pass_explain(const mulcast_pass* pass, const mulcast_options* options,
                                   char* text, size_t capacity, size_t* length,
                                   mulcast_message* message) {
  Arguments check("mulcast_pass_explain", message);
  if (capacity > 0 && !check.present(text, "text")) return check.error();
  return use_pass(check, pass, options, message, [&] {
    const mc::Result<std::string> plan = pass->steps.explain(options_of(options));
    if (plan.ok() && capacity > 0) mc::detail::write_text(*plan, text, capacity);
    if (plan.ok() && length != nullptr) *length = plan->size();
    return plan.status();
  });
}

mulcast_error mulcast_pass_prepare(const mulcast_pass* pass, const mulcast_region* regions,
                                   size_t region_count, const mulcast_options* options,
                                   mulcast_prepared_pass** prepared, mulcast_message* message) {
  Arguments check("mulcast_pass_prepare", message);
  if (!check.present(prepared, "prepared") || !valid_regions(check, regions, region_count)) {
    return check.error();
  }
  return use_pass(check, pass, options, message, [&] {
    auto made = std::make_unique<mulcast_prepared_pass>(options);
    const auto listed = std::span(regions, region_count) | std::views::transform(convert_region) |
                        std::ranges::to<std::vector>();
    const auto plan = pass->steps.prepare_regions(listed, made->options.get());
    if (plan.ok()) {
      made->plan = *plan;
      *prepared = made.release();
    }
    return plan.status();
  });
}

mulcast_error mulcast_prepared_pass_run(const mulcast_prepared_pass* prepared,
                                        const mulcast_region* regions, size_t region_count,
                                        const mulcast_range* range, mulcast_message* message) {
  Arguments check("mulcast_prepared_pass_run", message);
  if (!check.present(prepared, "prepared") || !valid_regions(check, regions, region_count)) {
    return check.error();
  }
  const std::optional<mc::Range> part = range_of(range);
  return attempt(message, [&] {
    mc::dispatch::ShortList<mc::detail::RegionReference, 16> references;
    for (const mulcast_region& region : std::span(regions, region_count)) {
      references.push_back(mc::detail::make_reference(convert_region(region)));
    }
    return run_prepared_pass(get_plan(*prepared->plan), references, part ? &*part : nullptr);
  });
}

void mulcast_prepared_pass_free(mulcast_prepared_pass* prepared) { delete prepared; }
