#include <mulcast/mulcast.h>

#include <doctest/doctest.h>

#include <array>
#include <map>
#include <string>

namespace {

TEST_CASE("the C API reads an effect, lists it and assigns by name") {
  const mulcast_define defines[] = {{"N", "3"}, {"ONE", nullptr}};
  mulcast_effect_options options = {};
  options.defines = defines;
  options.define_count = 2;
  options.enable_16bit_types = 1;
  mulcast_effect* effect = nullptr;
  mulcast_message message = {};
  REQUIRE(
      mulcast_effect_parse("struct L { half h[ONE]; float3 dir; };"
                           "cbuffer Scene { L lights[N]; float3 up <bool SasNormalize = true;>; }",
                           MULCAST_VULKAN_CBUFFER, &options, &effect, &message) == MULCAST_OK);
  mulcast_effect_info counts = {};
  REQUIRE(mulcast_effect_get_info(effect, &counts, nullptr) == MULCAST_OK);
  CHECK(std::array{counts.parameter_count, counts.buffer_count, counts.struct_count} ==
        std::array<size_t, 3>{2, 1, 1});

  mulcast_effect_buffer scene = {};
  mulcast_effect_buffer first = {};
  mulcast_member dir = {};
  REQUIRE(mulcast_effect_find_buffer(effect, "Scene", &scene, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_effect_get_buffer(effect, 0, &first, nullptr) == MULCAST_OK);
  CHECK(first.type == scene.type);
  CHECK(mulcast_effect_get_buffer(effect, 1, &first, nullptr) == MULCAST_ERROR_INDEX);
  REQUIRE(mulcast_type_find(scene.type, "lights[2].dir", &dir, nullptr) == MULCAST_OK);
  CHECK(dir.offset_bytes == 80);

  mulcast_effect_struct light = {};
  REQUIRE(mulcast_effect_get_struct(effect, 0, &light, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_effect_find_struct(effect, light.name, &light, nullptr) == MULCAST_OK);
  mulcast_type_name(light.type, &message);
  CHECK(std::string(message.text) == "struct { half h[1]; float3 dir; }");

  const float host[] = {0, 0, 2};
  const mulcast_input value = {dir.type, mulcast_uniform(host), MULCAST_NO_EXTENSION, nullptr, 0};
  std::array<float, 28> buffer{};
  mulcast_buffer_writer* writer = nullptr;
  CHECK(mulcast_effect_bind(effect, "Scene", buffer.data(), 107, &writer, nullptr) ==
        MULCAST_ERROR_COUNT);
  REQUIRE(mulcast_effect_bind(effect, "Scene", buffer.data(), sizeof buffer, &writer, nullptr) ==
          MULCAST_OK);
  buffer[4] = 9;
  CHECK(mulcast_buffer_writer_write_defaults(writer, nullptr) == MULCAST_OK);
  CHECK(mulcast_buffer_writer_set(writer, "Up", &value, 0, nullptr, &message) ==
        MULCAST_ERROR_INDEX);
  CHECK(std::string(message.text).contains("the nearest are 'up'"));
  CHECK(mulcast_buffer_writer_set(writer, "up", &value, 0, nullptr, nullptr) == MULCAST_OK);
  mulcast_parameter* found = nullptr;
  REQUIRE(mulcast_effect_find(effect, "lights[2].dir", &found, nullptr) == MULCAST_OK);
  CHECK(mulcast_buffer_writer_set_parameter(writer, found, &value, 0, nullptr, nullptr) ==
        MULCAST_OK);
  mulcast_buffer_writer_free(writer);
  std::array<float, 28> expected{};
  expected[22] = 2;
  expected[26] = 1;
  CHECK(buffer == expected);
  mulcast_parameter_free(found);

  REQUIRE(mulcast_effect_get_parameter(effect, 1, &found, nullptr) == MULCAST_OK);
  mulcast_effect_free(effect);
  mulcast_parameter_place place = {};
  mulcast_annotation annotation = {};
  REQUIRE(mulcast_parameter_get_place(found, &place, nullptr) == MULCAST_OK);
  CHECK(std::string(place.buffer) == "Scene");
  CHECK(place.offset_bytes == 96);
  CHECK(mulcast_parameter_annotation_count(found) == 1);
  REQUIRE(mulcast_parameter_get_annotation(found, 0, &annotation, nullptr) == MULCAST_OK);
  CHECK(std::string(annotation.name) + annotation.value == "SasNormalizetrue");
  CHECK(mulcast_parameter_get_annotation(found, 1, &annotation, nullptr) == MULCAST_ERROR_INDEX);
  mulcast_parameter_free(found);
}

TEST_CASE("the C API refuses an effect's bad arguments") {
  mulcast_effect* effect = nullptr;
  const mulcast_define nameless = {nullptr, "1"};
  std::array<mulcast_effect_options, 3> invalid = {};
  invalid[0].define_count = invalid[1].define_count = invalid[2].include_directory_count = 1;
  invalid[1].defines = &nameless;
  for (const mulcast_effect_options& options : invalid) {
    CHECK(mulcast_effect_parse("", MULCAST_CBUFFER, &options, &effect, nullptr) ==
          MULCAST_ERROR_NULL);
  }
  CHECK(mulcast_effect_parse(nullptr, MULCAST_CBUFFER, nullptr, &effect, nullptr) ==
        MULCAST_ERROR_NULL);
  CHECK(mulcast_effect_parse("", 7, nullptr, &effect, nullptr) == MULCAST_ERROR_OPTION);
  CHECK(mulcast_effect_parse("x", MULCAST_CBUFFER, nullptr, &effect, nullptr) ==
        MULCAST_ERROR_SYNTAX);
  CHECK(effect == nullptr);
  CHECK(mulcast_effect_load("\xFF", MULCAST_CBUFFER, nullptr, &effect, nullptr) ==
        MULCAST_ERROR_RESOURCE);
  CHECK(mulcast_effect_bind(nullptr, "a", nullptr, 0, nullptr, nullptr) == MULCAST_ERROR_NULL);
  CHECK(mulcast_buffer_writer_set(nullptr, "a", nullptr, 0, nullptr, nullptr) ==
        MULCAST_ERROR_NULL);
  CHECK(mulcast_buffer_writer_write_defaults(nullptr, nullptr) == MULCAST_ERROR_NULL);
}

TEST_CASE("the C API loads an effect through a handler and reports its bindings") {
  using Files = std::map<std::string, std::string>;
  Files files = {{"main.fx", "#include <maps.h>\nfloat a : register(vs, c1) : register(ps, c2);"},
                 {"lib/maps.h",
                  "[[vk::binding(4, 5)]] Texture2D maps[3] : register(t2, space1);"
                  "cbuffer B : register(b7) { struct { uint x : 3, y : 4; } s; }"}};
  const char* const directories[] = {"lib"};
  mulcast_effect_options options = {};
  options.include_directories = directories;
  options.include_directory_count = 1;
  options.include_context = &files;
  options.read_include = [](void* context, const char* path, const char** text, size_t* text_bytes,
                            mulcast_message* /*message*/) -> mulcast_error {
    const Files& known = *static_cast<const Files*>(context);
    if (!known.contains(path)) return MULCAST_ERROR_RESOURCE;
    *text = known.at(path).data();
    *text_bytes = known.at(path).size();
    return MULCAST_OK;
  };
  mulcast_effect* effect = nullptr;
  CHECK(mulcast_effect_load("main.fx", MULCAST_CBUFFER, &options, &effect, nullptr) ==
        MULCAST_ERROR_OPTION);
  options.stage = MULCAST_STAGE_PIXEL;
  REQUIRE(mulcast_effect_load("main.fx", MULCAST_CBUFFER, &options, &effect, nullptr) ==
          MULCAST_OK);

  using Numbers = std::array<int64_t, 6>;
  const auto list_numbers = [](const mulcast_binding& b) {
    return Numbers{b.register_class, b.register_index, b.register_space,
                   b.vulkan_set,     b.vulkan_binding, b.descriptor_count};
  };
  mulcast_effect_resource maps = {};
  mulcast_effect_buffer buffer = {};
  REQUIRE(mulcast_effect_get_resource(effect, 0, &maps, nullptr) == MULCAST_OK);
  CHECK(std::string(maps.type_name) + " " + maps.name == "Texture2D maps");
  CHECK(list_numbers(maps.binding) == Numbers{'t', 2, 1, 5, 4, 3});
  CHECK(mulcast_effect_get_resource(effect, 1, &maps, nullptr) == MULCAST_ERROR_INDEX);
  REQUIRE(mulcast_effect_find_buffer(effect, "B", &buffer, nullptr) == MULCAST_OK);
  CHECK(list_numbers(buffer.binding) == Numbers{'b', 7, 0, 0, 7, 1});
  REQUIRE(mulcast_effect_find_buffer(effect, "$Globals", &buffer, nullptr) == MULCAST_OK);
  CHECK(list_numbers(buffer.binding) == Numbers{0, -1, -1, -1, -1, 1});

  mulcast_parameter* parameter = nullptr;
  mulcast_binding binding = {};
  REQUIRE(mulcast_effect_find(effect, "maps", &parameter, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_parameter_get_binding(parameter, &binding, nullptr) == MULCAST_OK);
  CHECK(list_numbers(binding) == list_numbers(maps.binding));
  mulcast_parameter_free(parameter);
  mulcast_parameter_place field = {};
  REQUIRE(mulcast_effect_find(effect, "s.y", &parameter, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_parameter_get_place(parameter, &field, nullptr) == MULCAST_OK);
  CHECK(std::array{field.first_bit, field.bit_count} == std::array{3U, 4U});
  mulcast_parameter_free(parameter);
  mulcast_effect_free(effect);
}

TEST_CASE("the C API makes types from the formats of DXGI, Vulkan and glTF") {
  mulcast_type* type = nullptr;
  const auto name_of = [&](mulcast_error error) {
    REQUIRE(error == MULCAST_OK);
    mulcast_message name = {};
    mulcast_type_name(type, &name);
    mulcast_type_free(type);
    return std::string(name.text);
  };
  CHECK(name_of(mulcast_type_from_dxgi(87, &type, nullptr)) ==
        "vector<unorm8, 4> (stored as BGRA)");
  CHECK(name_of(mulcast_type_from_vulkan(64, &type, nullptr)) == "unorm10_10_10_2");
  CHECK(name_of(mulcast_type_from_gltf(5122, "VEC3", 0, &type, nullptr)) == "int16_t3");
  CHECK(mulcast_type_from_dxgi(0, &type, nullptr) != MULCAST_OK);
  CHECK(mulcast_type_from_gltf(5122, nullptr, 0, &type, nullptr) == MULCAST_ERROR_NULL);
}

}  // namespace
