#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "tests/support/temp_folder.hpp"
#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

using Files = std::map<std::string, std::string, std::less<>>;

EffectOptions serve_files(Files files) {
  return {
      .include_handler = [known = std::move(files)](std::string_view path) -> Result<std::string> {
        const auto file = known.find(path);
        if (file == known.end()) return Status(Error::resource, "not in the archive");
        return file->second;
      }};
}

Result<Effect> load_files(Files files) {
  return Effect::load("main.fx", Packing::cbuffer, serve_files(std::move(files)));
}

std::string list_parameters(const Result<Effect>& effect) {
  std::string names;
  for (const Parameter& parameter : required(effect).parameters()) names += parameter.name() + " ";
  return names;
}

TEST_CASE("an include is found beside its includer, and then in the include directories") {
  const Files files = {
      {"fx/main.fx",
       "#include \"sub/a.h\"\n#include <b.h>\n#define C \"c.h\"\n#include C\nfloat last;"},
      {"fx/sub/a.h", "#include \"b.h\"\n#include \"..\\sub\\.\\new.h\""},
      {"fx/sub/b.h", "float beside;"},
      {"fx/sub/new.h", "float slashes; // no line end"},
      {"first/b.h", "float first;"},
      {"second/b.h", "float hidden;"},
      {"second/c.h",
       "#if __has_include(<b.h>) && !__has_include(\"none.h\")\nfloat second;\n#endif"}};
  const std::string expected = "beside slashes first second last ";
  EffectOptions options = serve_files(files);
  options.include_directories = {"first", "second/"};
  CHECK(list_parameters(Effect::load("fx/main.fx", Packing::cbuffer, options)) == expected);
  CHECK(list_parameters(Effect::parse("#include \"fx/main.fx\"", Packing::cbuffer, options)) ==
        expected);

  const TempFolder directory;
  for (const auto& [path, text] : files) directory.write(path, text);
  CHECK(list_parameters(Effect::load(
            directory.path("fx/main.fx"), Packing::cbuffer,
            {.include_directories = {directory.path("missing"), directory.path("first"),
                                     directory.path("second")}})) == expected);
}

TEST_CASE("a path is a string of any kind or a std::filesystem::path") {
  const TempFolder directory;
  directory.write("main.fx", "#include <a.h>\nfloat own;");
  directory.write("gr\xC3\xBCn/a.h", "float a;");
  const auto check_path_type = [&](const auto& convert) {
    CHECK(list_parameters(Effect::load(
              convert(directory.path("main.fx")), Packing::cbuffer,
              {.include_directories = {"missing", convert(directory.path("gr\xC3\xBCn"))}})) ==
          "a own ");
  };
  check_path_type([](const std::string& path) { return path; });
  check_path_type([](const std::string& path) { return path.c_str(); });
  check_path_type([](const std::string& path) { return std::string_view(path); });
  check_path_type([](const std::string& path) {
    return std::filesystem::path(std::u8string(path.begin(), path.end()));
  });
}

TEST_CASE("letter case is ignored on the disk, and #pragma once knows a file by any path") {
  const TempFolder directory;
  directory.write("Common/Lights.hlsli", "#pragma once\n#include \"../main.fx\"\nfloat light;");
  directory.write("main.fx",
                  "#pragma once\n#include \"common\\LIGHTS.hlsli\"\n#include "
                  "\"Common/../Common/Lights.hlsli\"\nfloat own;");
  CHECK(list_parameters(Effect::load(directory.path("main.fx"))) == "light own ");
}

TEST_CASE("parse reads no file without a handler") {
  const TempFolder directory;
  directory.write("a.h", "float a;");
  for (const std::string& name : {directory.path("a.h"), std::string("a.h")}) {
    check_failure(Effect::parse("#include \"" + name + "\"", Packing::cbuffer,
                                {.include_directories = {directory.path("")}})
                      .status(),
                  Error::resource, "needs Effect::load or EffectOptions::include_handler");
  }
}

TEST_CASE("files with a BOM, other line ends or Latin-1 comments give the same effect") {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    Files files = {{"main.fx", "#include \"a.h\" // caf\xE9\ncbuffer C {\nDECLARE(b) 2}; >;\n}\n"},
                   {"a.h", "/* \xA9 */ #define DECLARE(x) float3 x \\\n < int2 r = {1,\n"}};
    for (auto& [path, text] : files) {
      std::string saved = "\xEF\xBB\xBF";
      for (const char c : text) saved += c == '\n' ? line_end : std::string(1, c);
      text = saved;
    }
    CHECK(required(required(load_files(files)).find("b")).annotations()[0].value == "{1, 2}");
  }
}

TEST_CASE("an error names the file and the line") {
  check_failure(
      load_files({{"main.fx", "\n#include \"lib/a.h\""}, {"lib/a.h", "\n\n  flaot a;"}}).status(),
      Error::syntax, "lib/a.h:3:3: unknown type 'flaot'");
  check_failure(load_files({{"main.fx", "#include \"a.h\"\nflaot a;"}, {"a.h", "\n\n\n"}}).status(),
                Error::syntax, "main.fx:2:1: unknown type");
  check_failure(load_files({{"main.fx", "\n#include \"a.h\""}}).status(), Error::resource,
                "main.fx:2:2: the include 'a.h' was not found: the include handler returned 'not "
                "in the archive'");
  check_failure(load_files({{"main.fx", "#include \"a.h\"\n#endif"}, {"a.h", "#if 1"}}).status(),
                Error::syntax, "a.h:1:1: the conditional has no #endif");
  check_failure(load_files({{"main.fx", "#if 1\n#include \"a.h\""}, {"a.h", "#endif"}}).status(),
                Error::syntax, "a.h:1:2: #endif has no #if");
  check_failure(load_files({{"main.fx", "#include \"a.h\""}, {"a.h", "\xFF\xFE"}}).status(),
                Error::syntax, "'a.h' is UTF-16");
  const TempFolder directory;
  check_failure(Effect::load(directory.path("none.fx")).status(), Error::resource,
                "none.fx' was not found");
  check_failure(Effect::load(directory.path("")).status(), Error::resource, "is a directory");
}

TEST_CASE("a cycle is an error that names its files, unless a guard ends it") {
  Files files = {
      {"main.fx", "#include \"a.h\""}, {"a.h", "#include \"b.h\""}, {"b.h", "#include \"a.h\""}};
  check_failure(load_files(files).status(), Error::limit,
                "the includes form a cycle: 'a.h' -> 'b.h' -> 'a.h'");
  files["b.h"] += "\n//" + std::string(limits::source_bytes / 8, ' ');
  check_failure(load_files(files).status(), Error::limit, "the includes form a cycle");
  files["a.h"] = "#ifndef A\n#define A\n#include \"b.h\"\nfloat a;\n#endif";
  CHECK(list_parameters(load_files(files)) == "a ");
}

TEST_CASE("the depth, the total size and the tokens of includes have limits") {
  const auto load_levels = [](std::size_t depth, std::size_t includes_per_file,
                              const std::string& last) {
    Files files = {{"main.fx", "#include \"1\""}, {std::to_string(depth), last}};
    for (std::size_t i = 1; i < depth; ++i)
      files[std::to_string(i)] =
          repeated("#include \"" + std::to_string(i + 1) + "\"\n", includes_per_file);
    return load_files(files);
  };
  CHECK(list_parameters(load_levels(limits::nesting, 1, "float a;")) == "a ");
  check_failure(load_levels(limits::nesting + 1, 1, "").status(), Error::limit, "64 levels");
  check_failure(load_levels(60, 2, "//" + std::string(10'000, ' ')).status(), Error::limit,
                "total size of the files is past the limit of 16777216");
  check_failure(load_levels(60, 2, std::string(10'000, ';')).status(), Error::limit,
                "2097152 tokens");
}

}  // namespace
}  // namespace mulcast::test
