#include "dispatch/ir/passes.hpp"

#include "dispatch/ir/printer.hpp"
#include "dispatch/ir/verifier.hpp"
#include "tests/ir/programs.hpp"

#include <doctest/doctest.h>

namespace mulcast::test {
namespace {

using ir::Opcode;

TEST_CASE_FIXTURE(ProgramFixture, "remove_dead_nodes keeps what an effect uses, and renumbers it") {
  const ir::NodeId unused = add_constant(1);
  const ir::NodeId two = add_constant(2);
  add_binary(Opcode::divide, unused, two);
  add_bounds(add_binary(Opcode::add, two, two));
  remove_dead_nodes(program);
  CHECK(verify_program(program).empty());
  CHECK(program.size() == 3);
  CHECK(print_program(program).contains("%1 = add float %0, %0\n"));
}

TEST_CASE_FIXTURE(ProgramFixture, "common subexpressions are equal in opcode and operand order") {
  const ir::NodeId one = add_constant(1);
  const ir::NodeId two = add_constant(2);
  add_bounds(add_binary(Opcode::subtract, one, two));
  add_bounds(add_binary(Opcode::subtract, add_constant(1), two));
  add_bounds(add_binary(Opcode::subtract, two, one));
  add_bounds(add_binary(Opcode::divide, one, two));
  eliminate_common_subexpressions(program);
  remove_dead_nodes(program);
  CHECK(verify_program(program).empty());
  CHECK(count_nodes(Opcode::constant) == 2);
  CHECK(count_nodes(Opcode::subtract) == 2);
  CHECK(count_nodes(Opcode::divide) == 1);
  CHECK(count_nodes(Opcode::bounds) == 4);
}

TEST_CASE_FIXTURE(ProgramFixture, "fuse_multiply_add takes only a product with no other user") {
  const ir::NodeId two = add_constant(2);
  const ir::NodeId product = add_binary(Opcode::multiply_components, two, add_constant(3));
  add_bounds(add_binary(Opcode::add, product, two));
  std::size_t expected_count = 1;
  SUBCASE("alone") {}
  SUBCASE("shared") {
    add_bounds(product);
    expected_count = 0;
  }
  fuse_multiply_add(program);
  remove_dead_nodes(program);
  CHECK(verify_program(program).empty());
  CHECK(count_nodes(Opcode::multiply_add) == expected_count);
  CHECK(count_nodes(Opcode::add) == 1 - expected_count);
}

}  // namespace
}  // namespace mulcast::test
