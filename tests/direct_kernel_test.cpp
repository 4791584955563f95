// Each row of the catalog of packed kernels, so that a new row is tested as soon as it is added.
#include "kernels/packed/catalog.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"
#include "tests/support/stage.hpp"

#include <doctest/doctest.h>
#include <mulcast/pass.hpp>

#include <string>
#include <vector>

namespace mulcast::test {
namespace {

using kernels::Access;
using kernels::MatrixLayout;
using kernels::Signature;

Operand operand_of(const MatrixLayout& layout, bool is_vector, Component component,
                   bool with_gaps) {
  const Size size =
      is_vector ? vector_size(layout.size()) : matrix_size(layout.rows, layout.columns);
  const Type type = size.of(component, layout.order);
  Operand operand = with_gaps ? spaced(type) : packed(type);
  if (layout.access == Access::uniform) operand = uniform(type);
  if (layout.access == Access::indexed) operand = operand.indexed(23, indices(with_gaps ? 1 : 2));
  return operand.extended(layout.extension);
}

/// Bits 0, 1 and 2 of `gaps` make x, y and the output strided.
Case case_of(const Signature& s, unsigned gaps) {
  const Component c = s.has(kernels::on_integers) ? Component::int32 : Component::float32;
  const bool x_is_vector = s.x.all_rows() == 1 || (s.is_cast() && s.x.all_columns() == 1);
  const bool y_is_vector = !x_is_vector && s.y.all_columns() == 1;
  Case result{.x = operand_of(s.x, x_is_vector, c, (gaps & 1U) != 0),
              .out = operand_of(s.out, x_is_vector || y_is_vector, c, (gaps & 4U) != 0),
              .options = {.project = s.has(kernels::projects),
                          .normalize = s.has(kernels::normalizes),
                          .allow_fma = s.has(kernels::fuses)}};
  if (!s.is_cast()) result.y = operand_of(s.y, y_is_vector, c, (gaps & 2U) != 0);
  if (s.is_cast() && s.x.size() == 1 && !s.x.extended()) result.x.type = Size{}.of(c);
  if (s.has(kernels::fuses)) result.values = Values::ordinary;
  return result;
}

std::vector<Signature> all_rows() {
  std::vector<Signature> rows;
  for (const kernels::Family* family :
       {&kernels::varying_family, &kernels::uniform_x_family, &kernels::uniform_y_family,
        &kernels::cast_family, &kernels::engine_family}) {
    for (std::size_t i = 0; i < family->size; ++i) {
      // Longer rows stand for a scalar times a matrix, and the tests of `mul` have all of those.
      if (family->rows[i].out.columns <= 4) rows.push_back(family->rows[i]);
    }
  }
  return rows;
}

std::string plan_of(const Case& c, Isa isa) {
  const Stage stage(c, Side::start);
  const Call& call = stage.call();
  Pass pass;
  if (call.y) {
    pass.mul(call.x, *call.y, call.out, call.options);
  } else {
    pass.cast(call.x, call.out, call.options);
  }
  const Result<std::string> plan = pass.explain({.isa = isa});
  return plan.ok() ? *plan : plan.status().message();
}

void check_row(const Signature& row) {
  for (const unsigned gaps : {0U, 1U, 2U, 4U, 7U}) check(case_of(row, gaps));
  for (const unsigned gaps : {0U, 7U}) check(case_of(row.transposed(), gaps));
  for (const std::size_t count : {1, 5, 16}) {
    Case c = case_of(row, count == 5 ? 7 : 0);
    c.count = count;
    check(c);
  }
  Case streamed = case_of(row, 0);
  streamed.route = Route::streamed;
  check(streamed);
}

TEST_CASE(
    "every packed kernel and its transpose match the reference, packed, strided or streamed") {
  for (const Signature& row : all_rows()) check_row(row);
}

TEST_CASE("the best ISA, which may take a narrower kernel, matches the reference") {
  for (const Signature& row : all_rows()) {
    if (row.has(kernels::fuses)) continue;
    for (const Signature& signature : {row, row.transposed()}) {
      const Stage stage(case_of(signature, 0), Side::start);
      check(stage.call(), [call = stage.call()](const Options& /*options*/) { return call.run(); });
    }
  }
}

TEST_CASE("the planner reaches every packed kernel, on every ISA but scalar") {
  for (const Signature& row : all_rows()) {
    const Case c = case_of(row, 0);
    for (const Isa isa : tested_isas()) {
      const std::string plan = plan_of(c, isa);
      CHECK_MESSAGE((plan.contains("packed kernel")) == (isa != Isa::scalar), to_string(c), ": ",
                    plan);
    }
  }
}

}  // namespace
}  // namespace mulcast::test
