// A call on one element through each API. Each call makes its own operands.
#include <benchmark/benchmark.h>
#include <mulcast/mulcast.h>

#include <memory>
#include <mulcast/mulcast.hpp>
#include <span>

#include "bench/buffers.hpp"
#include "bench/library.hpp"
#include "bench/work_cases.hpp"

namespace bench {
namespace {

template <class X>
void enter_cpp_calls(Field& field) {
  using Y = mc::float4x4;
  const Data d = field.buffers<Buffers>().data();
  const std::span x(static_cast<const X*>(d.x.data), 1);
  const std::span out(static_cast<X*>(d.out.data), 1);
  const auto* y = static_cast<const Y*>(d.y.data);

  field.enter("typed", Agreement::exact, [=] { return mc::mul(x, *y, out); });
  field.enter(
      "run_time", Agreement::exact, [=, x_type = mc::type_of<X>(), y_type = mc::type_of<Y>()] {
        return mc::mul(mc::Input::packed(x_type, x.data(), 1), mc::Input::uniform(y_type, y),
                       mc::Output::packed(x_type, out.data(), 1));
      });
  field.enter("prepared", Agreement::exact,
              [=, plan = *mc::prepare_mul(x, *y, out)] { return plan.run(x, *y, out); });
}

std::shared_ptr<mulcast_type> c_type(const Operand& operand) {
  mulcast_type* type = nullptr;  // which the call reports, should parsing fail
  mulcast_type_parse(type_text(operand).c_str(), MULCAST_HOST, &type, nullptr);
  return {type, mulcast_type_free};
}

void enter_c_call(Field& field) {
  const Work& work = field.buffers<Buffers>().work();
  const Data d = field.buffers<Buffers>().data();
  field.enter("c_api", Agreement::exact, [d, x_type = c_type(work.x), y_type = c_type(work.y)] {
    const mulcast_input x{x_type.get(), mulcast_packed(d.x.data, 1), MULCAST_NO_EXTENSION, {}, 0};
    const mulcast_input y{y_type.get(), mulcast_uniform(d.y.data), MULCAST_NO_EXTENSION, {}, 0};
    const mulcast_output out{x_type.get(), mulcast_packed(d.out.data, 1)};
    mulcast_message message;
    const mulcast_error error = mulcast_mul(&x, &y, &out, nullptr, &message);
    return error == MULCAST_OK ? mc::Status()
                               : mc::Status(static_cast<mc::Error>(error), message.text);
  });
}

/// Sets the one member of a constant buffer: once it is found, and by its name in each call.
template <class X>
void enter_assignments(Field& field, const std::string& type) {
  const Data d = field.buffers<Buffers>().data();
  const auto* value = static_cast<const X*>(d.x.data);
  const mc::Effect effect = checked(mc::Effect::parse(
      "cbuffer Scene { " + type + " Value; }; float4x4 View; float4 Tint; float Time;"));
  const mc::BufferWriter scene =
      checked(effect.bind("Scene", {static_cast<std::byte*>(d.out.data), sizeof(X)}));
  field.enter("found", Agreement::exact,
              [=, found = checked(effect.find("Value"))] { return scene.set(found, *value); });
  field.enter("by_name", Agreement::exact, [=] { return scene.set("Value", *value); });
}

}  // namespace

void enter_inline_product(Field& field, const char* name, const mc::float4x4* matrix) {
  field.enter(name, Agreement::none, [matrix] {
    const mc::float4x4* x = matrix;
    benchmark::DoNotOptimize(x);
    mc::float4x4 product = mc::mul(*x, *matrix);
    benchmark::DoNotOptimize(product);
  });
}

void single_calls(Field& field) {
  const Work& work = field.buffers<Buffers>().work();
  const bool is_vector = work.x.kind == Class::vector;
  if (work.is_cast()) {
    return is_vector ? enter_assignments<mc::float3>(field, type_text(work.out))
                     : enter_assignments<mc::float4x4>(field, type_text(work.out));
  }
  if (is_vector) {
    enter_cpp_calls<mc::float4>(field);
  } else {
    enter_cpp_calls<mc::float4x4>(field);
  }
  enter_c_call(field);
  enter_inline_product(field, "inline_4x4",
                       static_cast<const mc::float4x4*>(field.buffers<Buffers>().data().y.data));
}

}  // namespace bench
