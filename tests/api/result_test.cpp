// `Status` and `Result` as standard vocabulary types.
#include <mulcast/mulcast.hpp>

#include <doctest/doctest.h>

#include <expected>
#include <memory>
#include <type_traits>
#include <utility>

namespace mc = mulcast;

namespace {

using ExpectedType = std::expected<mc::Type, mc::Status>;

static_assert(std::is_base_of_v<ExpectedType, mc::Result<mc::Type>>);
static_assert(std::is_constructible_v<bool, mc::Status> &&
              !std::is_convertible_v<mc::Status, bool>);
static_assert(std::is_same_v<decltype(*std::declval<mc::Result<int>>()), int>);
static_assert(std::is_same_v<decltype(*std::declval<mc::Result<int>&>()), int&>);
static_assert(std::is_same_v<decltype(*std::declval<const mc::Result<int>&>()), const int&>);

mc::Result<mc::Type> make_pair_type(const mc::Type& element) { return mc::Type::array(element, 2); }

}  // namespace

TEST_CASE("a Status converts to true only on success") {
  CHECK(static_cast<bool>(mc::Status()));
  CHECK(!mc::Status(mc::Error::count, "cause"));
}

TEST_CASE("a Result converts to and from std::expected") {
  const ExpectedType valid = mc::Type::parse("float3");
  const ExpectedType invalid = mc::Type::parse("float3 (");
  REQUIRE(valid.has_value());
  CHECK((*valid == mc::type_of<mc::float3>()));
  REQUIRE(!invalid.has_value());
  CHECK(invalid.error().error() == mc::Error::syntax);

  const mc::Result<mc::Type> from_value = valid;
  const mc::Result<mc::Type> from_error = invalid;
  const mc::Result<mc::Type> from_unexpected = std::unexpected(invalid.error());
  CHECK(from_value.ok());
  CHECK(from_value.status().ok());
  CHECK(from_value->size_bytes() == 12);
  CHECK(!from_error.ok());
  CHECK((from_error.status() == invalid.error()));
  CHECK((from_unexpected == from_error));
  CHECK((from_value != from_error));
  CHECK((from_value == mc::type_of<mc::float3>()));
}

TEST_CASE("monadic operations chain functions that return a Result or a std::expected") {
  const auto parse_fallback = [](const mc::Status&) { return mc::Type::parse("int2"); };
  const auto keep_type = [](const mc::Type& type) { return ExpectedType(type); };

  CHECK(mc::Type::parse("float3").and_then(make_pair_type)->size_bytes() == 24);
  CHECK(mc::Type::parse("float3").and_then(keep_type)->size_bytes() == 12);
  CHECK(mc::Type::parse("(").and_then(make_pair_type).status().error() == mc::Error::syntax);
  CHECK(mc::Type::parse("(").or_else(parse_fallback)->size_bytes() == 8);
  CHECK(mc::Type::parse("float3").or_else(parse_fallback)->size_bytes() == 12);
  CHECK(mc::Type::parse("float3").transform(&mc::Type::size_bytes).value_or(0) == 12);
}

TEST_CASE("a Result holds a move-only value") {
  mc::Result<std::unique_ptr<int>> result = std::make_unique<int>(7);
  const std::unique_ptr<int> value = *std::move(result);
  CHECK(*value == 7);
}
