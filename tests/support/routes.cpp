#include "tests/support/routes.hpp"

#include "tests/support/allocations.hpp"

#include <mulcast/prepared.hpp>

namespace mulcast::test {
namespace {

template <class Function>
Run counting_allocations(const Function& function) {
  const std::size_t before = allocations();
  const Status status = function();
  return {status, allocations() - before};
}

/// `input` with the buffers that follow the output's count changed to `count` elements.
Input resized(const Input& input, std::size_t count) {
  const auto resize = [count](Buffer buffer, bool follows) {
    if (follows && buffer.layout != Layout::uniform) buffer.count = count;
    return buffer;
  };
  Input result(input.type(), resize(input.view().buffer, input.lookups().empty()));
  for (const Lookup& lookup : input.lookups()) {
    const bool outermost = &lookup == &input.lookups().back();
    Indices indices = lookup.indices;
    indices.buffer = resize(indices.buffer, outermost);
    if (lookup.weights) {
      result.look_up(
          {indices, View{lookup.weights->type, resize(lookup.weights->buffer, outermost)}});
    } else {
      result.look_up({indices, std::nullopt});
    }
  }
  if (input.extension() != Extension::none) result.extend(input.extension());
  return result;
}

Call resized(const Call& call, std::size_t count) {
  return {resized(call.x, count), call.y ? std::optional(resized(*call.y, count)) : std::nullopt,
          Output(call.out.type(), resized(call.out, count).view().buffer), call.options};
}

}  // namespace

Run run_by_route(const Case& c, const Call& call) {
  if (c.route == Route::direct) return counting_allocations([&] { return call.run(); });

  const Call empty = resized(call, 0);
  const Result<detail::PreparedPtr> plan =
      detail::prepare(empty.x, empty.y ? &*empty.y : nullptr, empty.out, call.options);
  if (!plan.ok()) return {plan.status()};

  const Call whole = resized(call, whole_count(c));
  const auto run = [&](std::optional<Range> range) {
    return whole.y ? PreparedMul(*plan).run(whole.x, *whole.y, whole.out, range)
                   : PreparedCast(*plan).run(whole.x, whole.out, range);
  };
  return counting_allocations([&] {
    if (c.route == Route::prepared) return run(std::nullopt);
    if (c.route == Route::streamed) return run(Range{0, c.count});
    const std::size_t cuts[] = {c.count, c.count * 4 / 5, c.count / 3, 0};
    Status status;
    for (std::size_t i = 1; i < 4 && status.ok(); ++i) {
      status = run(Range{cuts[i], cuts[i - 1] - cuts[i]});
    }
    return status;
  });
}

}  // namespace mulcast::test
