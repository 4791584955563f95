// Values recorded in the test suites of shader compilers, from the file that
// MULCAST_CONFORMANCE_FILE names.
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace mulcast::test {
namespace {

const char* conformance_file() { return std::getenv("MULCAST_CONFORMANCE_FILE"); }

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Operand operand(const std::string& type, const std::string& values) {
  std::vector<double> numbers;
  for (const std::string& word : split(values, ' ')) numbers.push_back(std::stod(word));
  return packed(type).holding(numbers);
}

/// Columns: operation, x's type and values, y's, the output's or `invalid`, ulps allowed, source.
void check_row(const std::string& line) {
  INFO(line);
  const std::vector<std::string> row = split(line, '\t');
  REQUIRE(row.size() == 9);
  const std::string& operation = row[0];
  REQUIRE((operation == "mul" || operation == "cast" || operation == "normalize"));

  Case c{.x = operand(row[1], row[2]), .tolerance_ulp = std::stoul(row[7])};
  c.options.normalize = operation == "normalize";
  if (operation == "mul") c.y = operand(row[3], row[4]);
  if (row[6] == "invalid") {
    c.out = packed(row[5]);
    c.error = Error::type;
    check(c);
  } else {
    c.out = operand(row[5], row[6]);
    check_layouts(c);
  }
}

TEST_CASE("every row of the conformance file holds" * doctest::test_suite("conformance")) {
  if (conformance_file() == nullptr) {
    MESSAGE("skipped: MULCAST_CONFORMANCE_FILE is not set");
    return;
  }
  std::ifstream file(conformance_file());
  REQUIRE_MESSAGE(file.is_open(), "cannot open ", std::string(conformance_file()));
  int rows = 0;
  for (std::string line; std::getline(file, line); ++rows) check_row(line);
  CHECK(rows > 0);
  MESSAGE(rows, " rows");
}

}  // namespace
}  // namespace mulcast::test
