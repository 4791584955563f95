#include <mulcast/batch.hpp>
#include <mulcast/texture.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

#include "tests/support/temp_folder.hpp"
#include "tests/types/checks.hpp"
#include "tests/types/image_files.hpp"

namespace mulcast::test {
namespace {

using namespace std::string_literals;

Result<Resource> find_file_of(const std::string& bytes) {
  const TempFolder folder;
  folder.write("image", bytes);
  return find_resource("image", folder.path("effect.fx"));
}

void check_kind_and_length(const std::string& file, TextureKind kind) {
  CHECK(required(find_file_of(file)).kind == kind);
  check_failure(find_file_of(file.substr(0, file.size() - 1)).status(), Error::resource,
                "resource 'image' is truncated");
}

TEST_CASE("a DDS header gives the kind and the length of its file") {
  const std::pair<Dds, TextureKind> cases[] = {
      {{}, TextureKind::texture2d},
      {{.height = 1, .data_bytes = 16}, TextureKind::texture2d},
      {{.mips = 3, .data_bytes = 64 + 16 + 4}, TextureKind::texture2d},
      {{.width = 5, .mips = 3, .four_cc = "DXT1", .data_bytes = 16 + 8 + 8},
       TextureKind::texture2d},
      {{.four_cc = "DXT5", .data_bytes = 16}, TextureKind::texture2d},
      {{.four_cc = "q", .data_bytes = 128}, TextureKind::texture2d},  // A16B16G16R16F is 113.
      {{.four_cc = "????", .data_bytes = 8}, TextureKind::texture2d},
      {{.depth = 1, .has_depth_flag = true}, TextureKind::texture3d},
      {{.depth = 0, .has_depth_flag = true}, TextureKind::texture2d},
      {{.depth = 1}, TextureKind::texture2d},
      {cube_dds, TextureKind::cube},
      {volume_dds, TextureKind::texture3d},
      {line_dds, TextureKind::texture1d},
      {{.dimension = 3, .array_size = 3, .data_bytes = 192}, TextureKind::texture2d_array},
      {{.height = 1, .dimension = 2, .array_size = 2, .data_bytes = 32},
       TextureKind::texture1d_array},
      {{.dimension = 3, .misc_flags = 4, .array_size = 2, .data_bytes = 768},
       TextureKind::cube_array},
      {{.dimension = 3, .dxgi_format = 98, .misc_flags = 4, .data_bytes = 96}, TextureKind::cube},
      {{.depth = 2, .mips = 2, .dimension = 4, .dxgi_format = 2, .data_bytes = 512 + 64},
       TextureKind::texture3d},
  };
  for (const auto& [dds, kind] : cases) {
    CAPTURE(dds.data_bytes);
    check_kind_and_length(dds_file(dds), kind);
  }
}

TEST_CASE("a DDS file in a video or swizzled format needs all its data") {
  // Each image has 5 by 4 pixels, so its last block is incomplete.
  const std::pair<const char*, std::size_t> codes[] = {{"RXGB", 32}, {"YUY2", 48}, {"UYVY", 48},
                                                       {"RGBG", 48}, {"GRGB", 48}, {"BC7L", 32}};
  for (const auto& [code, data_bytes] : codes) {
    CAPTURE(code);
    check_kind_and_length(dds_file({.width = 5, .four_cc = code, .data_bytes = data_bytes}),
                          TextureKind::texture2d);
  }
  const std::pair<std::uint32_t, std::size_t> formats[] = {
      {68, 48},  {100, 80}, {102, 160}, {103, 36}, {104, 72}, {107, 48},
      {108, 96}, {110, 64}, {113, 20},  {130, 48}, {191, 40}};
  for (const auto& [format, data_bytes] : formats) {
    CAPTURE(format);
    check_kind_and_length(
        dds_file({.width = 5, .dimension = 3, .dxgi_format = format, .data_bytes = data_bytes}),
        TextureKind::texture2d);
  }
  check_failure(find_file_of(dds_file({.dimension = 3, .dxgi_format = 0})).status(),
                Error::resource, "names no pixel format");
}

TEST_CASE("a DDS header that is cut or impossible is an error") {
  for (const std::size_t bytes : {4U, 87U, 127U, 147U}) {
    check_failure(find_file_of(dds_file(line_dds).substr(0, bytes)).status(), Error::resource,
                  "is truncated");
  }
  check_failure(find_file_of(dds_file({.width = 1U << 31U, .height = 1U << 31U})).status(),
                Error::resource, "is truncated");
  for (const std::string& file :
       {dds_file({.width = 0}), dds_file({.mips = 33}), dds_file({.dimension = 1}),
        dds_file({.caps2 = 0x7E00, .data_bytes = 384}),
        dds_file({.caps2 = 0x200, .data_bytes = 384}),
        dds_file({.height = 2, .caps2 = 0xFE00, .data_bytes = 384}),
        dds_file({.caps2 = 0x20FE00, .data_bytes = 384}),
        dds_file({.dimension = 4, .misc_flags = 4, .data_bytes = 384}),
        dds_file({.dimension = 4, .array_size = 2, .data_bytes = 128}),
        dds_file({}).replace(4, 1, "x")}) {
    check_failure(find_file_of(file).status(), Error::resource, "invalid DDS header");
  }
}

TEST_CASE("a KTX header of either version gives the kind of its file") {
  for (const int version : {1, 2}) {
    check_kind_and_length(ktx_file(version, {4, 0, 0, 0, 1}), TextureKind::texture1d);
    check_kind_and_length(ktx_file(version, {4, 4, 0, 0, 1}), TextureKind::texture2d);
    check_kind_and_length(ktx_file(version, {4, 4, 4, 0, 1}), TextureKind::texture3d);
    check_kind_and_length(ktx_file(version, {4, 4, 0, 0, 6}), TextureKind::cube);
    check_kind_and_length(ktx_file(version, {4, 4, 0, 2, 1}), TextureKind::texture2d_array);
    check_kind_and_length(ktx_file(version, {4, 4, 0, 2, 6}), TextureKind::cube_array);
    for (const std::string& file :
         {ktx_file(version, {0, 4, 0, 0, 1}), ktx_file(version, {4, 4, 0, 0, 5}),
          ktx_file(version, {4, 2, 0, 0, 6}), ktx_file(version, {4, 4, 4, 2, 1})}) {
      check_failure(find_file_of(file).status(), Error::resource, "invalid KTX header");
    }
  }
  std::string big_endian = ktx_file(1, {4, 4, 0, 0, 6});
  for (auto word = big_endian.begin() + 12; word != big_endian.end(); word += 4) {
    std::reverse(word, word + 4);
  }
  check_kind_and_length(big_endian, TextureKind::cube);
}

TEST_CASE("an array of textures goes only into a texture of any kind") {
  const TempFolder folder;
  folder.write("layers.dds", dds_file({.dimension = 3, .array_size = 3, .data_bytes = 192}));
  const std::string address = folder.path("layers.dds");
  Texture2D flat{};
  check_failure(cast(address.c_str(), flat), Error::resource,
                "is a texture2D array but its destination is a texture2D");
  Texture any{};
  REQUIRE(cast(address.c_str(), any).ok());
  CHECK(any.kind == TextureKind::texture2d_array);
}

TEST_CASE("other image files are 2D, and must be whole") {
  std::string bmp = "BM" + std::string(56, '\0');
  put_number(bmp, 2, 58);
  put_number(bmp, 14, 40);
  std::string tga(18 + 2 * 2 * 3, '\0');
  tga[2] = tga[12] = tga[14] = 2;
  tga[16] = 24;
  const std::string jpeg = "\xFF\xD8\xFF\xE0" + std::string(200, 'j') + "\xFF\xD9";
  for (const std::string& file : {png_file(), bmp, tga, jpeg, "RIFF\x0C\0\0\0WEBPVP8L\0\0\0\0"s}) {
    check_kind_and_length(file, TextureKind::texture2d);
  }
  CHECK(required(find_file_of("P3\n1 1\n255\n0 0 0\n")).kind == TextureKind::texture2d);
  for (const char* text :
       {"", "DD", "BMW is not a bitmap, whatever it starts with", "float4 a;\n"}) {
    check_failure(find_file_of(text).status(), Error::resource, "'image' is not an image");
  }
}

TEST_CASE("an address is found with dots, either slash and any letter case") {
  const TempFolder folder;
  folder.write("Media/Maps/Sky \xC3\xA9.DDS", dds_file(cube_dds));
  folder.write("Media/Effects/sky.fx", "");
  const std::string on_disk = folder.path("Media/Maps/Sky \xC3\xA9.DDS");
  for (const std::string& address : {"../Maps/Sky \xC3\xA9.DDS"s, "..\\maps\\sky \xC3\xA9.dds"s,
                                     ".\\gone/..//..\\..\\MEDIA/MAPS\\SKY \xC3\xA9.dds"s,
                                     folder.path("media/maps/sky \xC3\xA9.dds")}) {
    for (const char* effect : {"Media/Effects/sky.fx", "media\\effects\\SKY.FX"}) {
      const Resource found = required(find_resource(address, folder.path(effect)));
      CHECK(found.path == on_disk);
      CHECK(found.kind == TextureKind::cube);
    }
  }
  CHECK(required(find_resource(on_disk, "")).path == on_disk);
  CHECK(required(find_resource("", "")).kind == TextureKind::none);
}

#ifndef _WIN32  // Windows takes `..` from the text of a path, and needs a privilege to make links.
TEST_CASE("two dots after a symbolic link lead where the system says") {
  const TempFolder folder;
  folder.write("real/pack/effects/sky.fx", "");
  folder.write("real/pack/Maps/a.dds", dds_file(cube_dds));
  folder.write("maps/a.dds", dds_file(volume_dds));
  std::filesystem::create_directory_symlink(folder.path("real/pack/effects"), folder.path("link"));
  for (const char* address :
       {"../maps/a.dds", "..\\..\\pack\\maps\\a.dds", "gone/../../maps/a.dds"}) {
    const Resource found = required(find_resource(address, folder.path("link/sky.fx")));
    CHECK(found.kind == TextureKind::cube);
    CHECK(std::filesystem::equivalent(found.path, folder.path("real/pack/Maps/a.dds")));
  }
}
#endif

TEST_CASE("without an effect file an address is relative to the working directory") {
  const TempFolder folder;
  folder.write("Maps/a.png", png_file());
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path("Maps"));
  const Result<Resource> here = find_resource("A.PNG", "");
  const Result<Resource> above = find_resource("..\\maps\\a.png", "effect.fx");
  std::filesystem::current_path(before);
  CHECK(required(here).path == "a.png");
  CHECK(required(above).path == "../Maps/a.png");
}

TEST_CASE("of names that differ only in case, the exact one wins and no other is guessed") {
  const TempFolder folder;
  folder.write("Map.dds", dds_file(cube_dds));
  if (std::filesystem::exists(folder.path("map.dds"))) return;  // This disk cannot hold both.
  folder.write("map.dds", dds_file(volume_dds));
  const std::string effect = folder.path("effect.fx");
  CHECK(required(find_resource("Map.dds", effect)).kind == TextureKind::cube);
  CHECK(required(find_resource("map.dds", effect)).kind == TextureKind::texture3d);
  check_failure(find_resource("MAP.dds", effect).status(), Error::resource, "is ambiguous");
}

TEST_CASE("an address that leads to no file is an error that names it") {
  const TempFolder folder;
  folder.write("maps/a.png", png_file());
  const std::pair<std::string, std::string> cases[] = {
      {"maps/b.png", "'maps/b.png' was not found"},
      {"gone/a.png", "has no 'gone'"},
      {"maps/a.png/a.png", "was not found"},
      {"maps", "'maps' is a directory"},
      {"maps/", "'maps/' is a directory"},
      {"maps/a.png\0.dds"s, "'maps/a.png\\x00.dds' is not a path"},
      {"caf\xE9.png", "'caf\\xE9.png' is not a path in UTF-8"},
      {std::string(300, 'a'), "was not found"},
      {std::string(40000, 'a'), "too long"},
  };
  for (const auto& [address, words] : cases) {
    check_failure(find_resource(address, folder.path("effect.fx")).status(), Error::resource,
                  words);
  }
}

}  // namespace
}  // namespace mulcast::test
