// Component-wise arithmetic through each form of the C API.
#include <doctest/doctest.h>

#include <mulcast/mulcast.h>

#include <array>
#include <string_view>

namespace {

using Pair = std::array<float, 2>;

mulcast_type* parse_float() {
  mulcast_type* type = nullptr;
  REQUIRE(mulcast_type_parse("float", MULCAST_HOST, &type, nullptr) == MULCAST_OK);
  return type;
}

struct CArithmetic {
  CArithmetic() = default;
  CArithmetic(const CArithmetic&) = delete;
  CArithmetic& operator=(const CArithmetic&) = delete;
  ~CArithmetic() { mulcast_type_free(type); }

  mulcast_type* type = parse_float();
  Pair values = {3, 5};
  Pair results = {};
  float two = 2;
  mulcast_input x = {type, mulcast_packed(values.data(), 2), MULCAST_NO_EXTENSION, nullptr, 0};
  mulcast_input y = {type, mulcast_uniform(&two), MULCAST_NO_EXTENSION, nullptr, 0};
  mulcast_output out = {type, mulcast_packed(results.data(), 2)};
};

TEST_CASE_FIXTURE(CArithmetic, "sub, mul_components and mad take C inputs") {
  CHECK(mulcast_sub(&x, &y, &out, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{1, 3});
  CHECK(mulcast_mul_components(&x, &y, &out, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{6, 10});
  CHECK(mulcast_mad(&x, &y, &x, &out, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{9, 15});
  mulcast_message message = {};
  CHECK(mulcast_mad(&x, &y, nullptr, &out, nullptr, &message) == MULCAST_ERROR_NULL);
  CHECK(std::string_view(message.text) == "mulcast_mad: bias is null");
}

TEST_CASE_FIXTURE(CArithmetic, "sub, mul_components and mad take C operands, as calls and steps") {
  const mulcast_operand batch = mulcast_view(type, x.buffer);
  const mulcast_operand scalar = mulcast_view(type, y.buffer);
  const mulcast_operand result = mulcast_view(type, out.buffer);
  CHECK(mulcast_sub_operands(&scalar, &batch, &result, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{-1, -3});
  CHECK(mulcast_mul_components_operands(&batch, &batch, &result, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{9, 25});
  CHECK(mulcast_mad_operands(&batch, &batch, &scalar, &result, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{11, 27});

  mulcast_pass* pass = nullptr;
  REQUIRE(mulcast_pass_create(&pass, nullptr) == MULCAST_OK);
  const mulcast_operand* value = mulcast_pass_sub(pass, &batch, &scalar, nullptr, nullptr);
  value = mulcast_pass_mul_components(pass, value, &batch, nullptr, nullptr);
  CHECK(mulcast_pass_mad(pass, value, &scalar, &batch, &result, nullptr) == nullptr);
  CHECK(mulcast_pass_run(pass, nullptr, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{9, 35});
  mulcast_pass_free(pass);
}

TEST_CASE_FIXTURE(CArithmetic, "mulcast_segmented serves runs of elements") {
  mulcast_type* int1 = nullptr;
  REQUIRE(mulcast_type_parse("int", MULCAST_HOST, &int1, nullptr) == MULCAST_OK);
  const int offsets[] = {0, 0, 2};
  const mulcast_operand table = mulcast_view(type, x.buffer);
  const mulcast_operand offset_view = mulcast_view(int1, mulcast_packed(offsets, 3));
  const mulcast_operand entries = mulcast_segmented(&table, &offset_view);
  const mulcast_operand result = mulcast_view(type, out.buffer);
  CHECK(mulcast_cast_operands(&entries, &result, nullptr, nullptr) == MULCAST_OK);
  CHECK(results == Pair{5, 5});
  mulcast_type_free(int1);
}

}  // namespace
