#include "dispatch/ir/verifier.hpp"

#include "tests/ir/programs.hpp"

#include <doctest/doctest.h>

namespace mulcast::test {
namespace {

using ir::Opcode;

TEST_CASE_FIXTURE(ProgramFixture, "the verifier names the invariant that a program violates") {
  const ir::NodeId one = add_constant(1);
  const ir::NodeId effect = add_bounds(one);
  const ir::NodeId sum = add_binary(Opcode::add, one, one);
  REQUIRE(verify_program(program).empty());

  ir::Node& node = program[sum];
  const auto reports = [&](std::string_view text) {
    return verify_program(program).contains(text);
  };
  SUBCASE("a missing operand") {
    node.operands[1] = ir::no_node;
    CHECK(reports("missing"));
  }
  SUBCASE("a cycle") {
    node.operands[1] = sum;
    CHECK(reports("does not precede"));
  }
  SUBCASE("an effect as an operand") {
    node.operands[1] = effect;
    CHECK(reports("no result"));
  }
  SUBCASE("a stray attribute") {
    node.attribute = 1.0;
    CHECK(reports("attribute"));
  }
  SUBCASE("an operand of another type") {
    node.type.component = Component::float64;
    CHECK(reports("types"));
  }
}

}  // namespace
}  // namespace mulcast::test
