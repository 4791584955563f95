// Compares the preprocessor with `cpp`, which must be on the path, on generated text.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "dispatch/text/source.hpp"
#include "tests/support/temp_folder.hpp"

namespace mulcast::test {
namespace {

/// Generates texts that are mostly valid. They use few names, so that macros often meet each other.
class TextGenerator {
 public:
  explicit TextGenerator(unsigned seed) : random_(seed) {}

  std::string generate_file(bool may_include) {
    std::string text = draw(4) == 0 ? "#pragma once\n" : "";
    for (unsigned i = 3 + draw(6); i > 0; --i) text += generate_definition();
    for (unsigned i = 2 + draw(4); i > 0; --i) {
      if (may_include && draw(3) == 0) text += "#include \"header.h\"\n";
      if (draw(6) == 0)
        text += "#undef " + pick({"A", "B", "F", "G"}) + "\n" + generate_definition();
      if (draw(3) == 0) {
        text += "#if " + generate_condition(3) + "\n" + generate_line() + "#elif " +
                generate_condition(2) + "\n" + generate_line() + "#else\n" + generate_line() +
                "#endif\n";
      } else {
        text += generate_line();
      }
    }
    return text;
  }

 private:
  using Words = std::vector<std::string>;

  unsigned draw(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  std::string pick(const Words& words) { return words[draw(words.size())]; }

  /// The semicolon keeps a function-like macro from looking for its arguments past a directive.
  std::string generate_line() { return generate_tokens({}, 3) + ";\n"; }

  std::string generate_tokens(const Words& parameters, unsigned depth) {
    std::string text;
    for (unsigned i = draw(4); i > 0; --i) {
      text += generate_item(parameters, depth) + pick({" ", " ", "  ", " /* c */ ", " \\\n "});
    }
    return text;
  }

  std::string generate_item(const Words& parameters, unsigned depth) {
    const auto generate_argument = [&] { return generate_tokens(parameters, depth - 1); };
    const auto pick_operand = [&] {
      return draw(3) == 0 ? pick({"A", "F", "1", "x"}) : pick(parameters);
    };
    switch (draw(depth == 0 ? 4 : 9)) {
      case 0:
        return pick({"A", "B", "AF", "F", "G", "V"});
      case 1:
        return pick({"x", "1", "y2", "+", "\"s\\\"\""});
      case 2:
        return parameters.empty() ? "A" : pick({"", "", "#"}) + pick(parameters);
      case 3:
        return parameters.empty() ? "B"
                                  : pick_operand() + " ## " + pick_operand() +
                                        (draw(4) == 0 ? "##" + pick_operand() : "");
      case 4:
      case 5:
        return "F(" + generate_argument() + ")";
      case 6:
        return "G (" + generate_argument() + "," + generate_argument() + ")";
      case 7:
        return "V(" + generate_argument() + "," + generate_argument() +
               (draw(2) == 0 ? ", z" : "") + ")";
      default:
        return "(" + generate_argument() + ")";
    }
  }

  std::string generate_definition() {
    switch (draw(5)) {
      case 0:
        return "#define F(a) " + generate_tokens({"a"}, 2) + "\n";
      case 1:
        return "#define G(a, b) " + generate_tokens({"a", "b"}, 2) + "\n";
      case 2:
        return "#define V(a, ...) " + generate_tokens({"a", "__VA_ARGS__"}, 2) + "\n";
      default:
        return "#define " + pick({"A", "B", "AF"}) + " " + generate_tokens({}, 2) + "\n";
    }
  }

  std::string generate_condition(unsigned depth) {
    if (depth == 0)
      return pick({"0", "1", "7", "3u", "0x10", "40000", "none", "defined A", "defined(G)"});
    const auto generate_operand = [&] { return generate_condition(draw(depth)); };
    switch (draw(6)) {
      case 0:
        return pick({"!", "- ", "~"}) + generate_operand();
      case 1:
        return "(" + generate_operand() + " ? " + generate_operand() + " : " + generate_operand() +
               ")";
      case 2:
        return "(" + generate_operand() + pick({" / 3", " % 5", " >> 2", " << 3", " * 9"}) + ")";
      default:
        return generate_operand() +
               pick({" + ", " - ", " < ", " >= ", " == ", " != ", " & ", " | ", " ^ ", " && ",
                     " || "}) +
               generate_operand();
    }
  }

  std::mt19937 random_;
};

/// Strings lose their spaces: compilers differ on those around an empty expansion.
std::vector<std::string> list_tokens(const detail::Source& source) {
  std::vector<std::string> texts;
  for (const detail::Token& token : source.tokens) std::erase(texts.emplace_back(token.text), ' ');
  return texts;
}

TEST_CASE("generated macros, conditionals and includes give the tokens that cpp gives") {
  namespace fs = std::filesystem;
  constexpr unsigned text_count = 2000;
  const TempFolder directory;
  unsigned compared_count = 0;
  for (unsigned seed = 0; seed < text_count; ++seed) {
    TextGenerator generator(seed);
    const std::string header = generator.generate_file(false);
    const std::string text = generator.generate_file(true);
    directory.write("header.h", header);
    directory.write("main.h", text);

    // The command names no path, so that none can be taken for shell syntax.
    const fs::path working_directory = fs::current_path();
    fs::current_path(directory.path(""));
    // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
    const int status = std::system("cpp -P -w -undef -nostdinc main.h >output.txt 2>errors.txt");
    fs::current_path(working_directory);
    if (status != 0) continue;  // It has an invalid paste, which is accepted here, or a wrong call.

    std::ifstream stream(directory.path("output.txt"));
    const std::string output(std::istreambuf_iterator<char>(stream), {});
    INFO("header.h:\n", header, "main.h:\n", text, "cpp:\n", output);
    const Result<detail::Source> actual =
        detail::preprocess_file(directory.path("main.h"), Packing::cbuffer, {});
    REQUIRE(actual.ok());
    REQUIRE_MESSAGE(actual->failure.status.ok(), actual->failure.status.message());
    const bool are_equal =
        list_tokens(*actual) == list_tokens(detail::preprocess_text(output, Packing::cbuffer, {}));
    INFO("mulcast:\n", detail::join_tokens(actual->tokens));
    REQUIRE(are_equal);
    ++compared_count;
  }
  MESSAGE(compared_count, " texts were compared");
  CHECK(compared_count > text_count / 3);
}

}  // namespace
}  // namespace mulcast::test
