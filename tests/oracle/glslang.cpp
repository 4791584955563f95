#include "tests/oracle/glslang.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/support/temp_folder.hpp"

namespace mulcast::test {

std::vector<std::uint32_t> compile_shader(const std::string& source, Language language) {
  namespace fs = std::filesystem;
  const TempFolder folder;
  folder.write("shader.comp", source);

  // The command names no path, so that none can be taken for shell syntax.
  const fs::path home = fs::current_path();
  fs::current_path(folder.path(""));
  constexpr const char* commands[] = {
      "glslangValidator --quiet -V -Od -D -e main shader.comp",
      "glslangValidator --quiet -V shader.comp",
      "glslangValidator --quiet -V -S vert -o comp.spv shader.comp"};
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are constants
  const int status = std::system(commands[static_cast<int>(language)]);
  fs::current_path(home);
  REQUIRE_MESSAGE(status == 0, "glslangValidator failed on\n", source);

  const std::string binary = folder.path("comp.spv");
  std::vector<std::uint32_t> code(fs::file_size(binary) / 4);
  std::ifstream(binary, std::ios::binary)
      .read(reinterpret_cast<char*>(code.data()), static_cast<std::streamsize>(code.size() * 4));
  return code;
}

}  // namespace mulcast::test
