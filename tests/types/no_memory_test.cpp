// Every function of types, units, parameters, effects and resources, with each allocation failing.
#include <mulcast/mulcast.h>
#include <mulcast/effect.hpp>

#include <array>
#include <string>
#include <utility>

#include "tests/support/allocations.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/temp_folder.hpp"
#include "tests/types/checks.hpp"
#include "tests/types/image_files.hpp"

#ifndef MULCAST_TEST_TSAN

namespace {
struct Corner {
  float weights[2];
  int id;
};
struct Patch {
  Corner corners[4];
};
}  // namespace

template <>
struct mulcast::Describe<Corner> : Members<&Corner::weights, &Corner::id> {};
template <>
struct mulcast::Describe<Patch> : Members<&Patch::corners> {};

namespace mulcast::test {
namespace {

constexpr const char* effect_text =
    "#define N 2\nstruct Light { float3 direction_of_the_light; };\n"
    "cbuffer Scene { Light lights[N]; float height_above_the_sea < string SasUnits = \"m\"; >; }";
constexpr const char* long_path = "lights[1].direction_of_the_light";

Error error_of(const Status& status) { return status.error(); }
Error error_of(mulcast_error error) { return static_cast<Error>(error); }
template <class T>
Error error_of(const Result<T>& result) {
  return result.status().error();
}

/// `call` gives `usual` if it has memory, and `Error::memory` if any allocation fails.
template <class Call>
void check_without_memory(Error usual, const Call& call) {
  CHECK(each_allocation_failing(call, [&](const auto& result, bool failed) {
          CHECK(error_of(result) == (failed ? Error::memory : usual));
        }) > 0);
}

TEST_CASE("reading text reports a failed allocation") {
  using enum Error;
  check_without_memory(none, [] { return Type::parse("struct { float3 a[2]; int b; }"); });
  check_without_memory(syntax, [] { return Type::parse("flaot3"); });
  check_without_memory(none, [] { return Parameter::parse("int a < string SasUnits = \"m\"; >"); });
  check_without_memory(none, [] { return Effect::parse(effect_text); });
  const EffectOptions with_handler{
      .include_handler = [](std::string_view) { return std::string(effect_text); }};
  check_without_memory(none, [&] {
    return Effect::parse("#define I(x) #x\n#include I(a.h)", Packing::cbuffer, with_handler);
  });
  check_without_memory(unit, [] { return Unit::parse("furlongs per fortnight"); });
  const Unit metres = *Unit::parse("m");
  const Unit seconds = *Unit::parse("sec");
  check_without_memory(unit, [&] { return Unit::ratio(metres, seconds); });
  check_without_memory(unit, [&] { return Unit::ratio({}, seconds); });
}

TEST_CASE("building, searching and assigning report a failed allocation") {
  using enum Error;
  const Effect effect = required(Effect::parse(effect_text));
  const Type scene = required(effect.buffer("Scene"));
  check_without_memory(type, [] { return Type::basic({.rows = 5}); });
  check_without_memory(none, [&] { return Type::array(scene, 2); });
  check_without_memory(none, [&] { return Type::structure(scene.members()); });
  check_without_memory(none, [&] { return scene.find(long_path); });
  check_without_memory(index, [&] { return effect.buffer("Sceen"); });
  check_without_memory(index, [&] { return effect.structure("Lite"); });
  check_without_memory(none, [&] { return effect.find(long_path); });

  const Parameter lights = required(effect.find("lights"));
  float3 wrong_shape{};
  check_without_memory(type, [&] { return lights.assign(float3{}, wrong_shape); });
  std::array<float, 8> buffer{};
  const BufferWriter writer = bind_buffer(effect, "Scene", buffer);
  check_without_memory(none, [&] { return writer.write_defaults(); });
  each_allocation_failing([&] { return writer.set(long_path, float3{1, 2, 3}); },
                          [&](const Status& status, bool failed) {
                            CHECK(status.error() == (failed ? memory : none));
                            CHECK(buffer[6] == (failed ? 0 : 3));
                          });
}

TEST_CASE("type_of gives a missing type without memory, and tries again") {
  std::size_t missing = 0;
  for (std::size_t nth = 1; nth <= 3; ++nth) {
    const Type type = [&] {
      const FailingAllocation failing(nth);
      return type_of<Patch>();
    }();
    missing += detail::TypeMaker::is_missing(type) ? 1 : 0;
    CHECK(Type::array(type, 2).status().error() == Error::memory);
    Patch patch{};
    CHECK(cast(1.F, Output::packed(type, &patch, 1)).error() == Error::memory);
    CHECK(type.find("a").status().error() == Error::memory);
  }
  CHECK(missing == 3);
  CHECK(type_of<Patch>() == parsed_type("struct { struct { float w[2]; int id; } c[4]; }"));
}

TEST_CASE("large types are compared without memory too") {
  const auto doubled = [] {
    Type type;
    for (int i = 0; i < 14; ++i) {
      const Member halves[] = {{"", type, 0}, {"", type, type.stride_bytes()}};
      type = required(Type::structure(halves));
    }
    return type;
  };
  const Type a = doubled();
  const Type b = doubled();
  CHECK(each_allocation_failing([&] { return a == b; }, [](bool equal, bool) { CHECK(equal); }) >
        0);
}

TEST_CASE("the search for a resource reports a failed allocation") {
  const TempFolder folder;
  folder.write("Maps/A map with a long name.png", png_file());
  const std::string effect = folder.path("effect.fx");
  const auto search = [&] { return find_resource("maps/a map with a long name.png", effect); };
#ifdef __MINGW32__
  // There libstdc++'s `path / name` hides a failed allocation, so the search can only be seen to
  // end.
  each_allocation_failing(search,
                          [](const auto& result, bool failed) { CHECK((failed || result.ok())); });
#else
  check_without_memory(Error::none, search);
#endif
}

TEST_CASE("the C API of types and effects reports a failed allocation") {
  using enum Error;
  mulcast_message message = {};
  mulcast_effect* effect = nullptr;
  mulcast_type* made = nullptr;
  mulcast_parameter* parameter = nullptr;
  const auto check_type = [&](const auto& make) {
    check_without_memory(none, make);
    mulcast_type_free(std::exchange(made, nullptr));
  };
  const auto check_parameter = [&](const auto& make) {
    check_without_memory(none, make);
    mulcast_parameter_free(std::exchange(parameter, nullptr));
  };
  const mulcast_define define = {"UNUSED", "1"};
  mulcast_effect_options options = {};
  options.defines = &define;
  options.define_count = 1;
  check_without_memory(none, [&] {
    return mulcast_effect_parse(effect_text, MULCAST_CBUFFER, &options, &effect, &message);
  });
  mulcast_effect_buffer scene = {};
  REQUIRE(mulcast_effect_get_buffer(effect, 0, &scene, &message) == MULCAST_OK);
  const mulcast_shape shape = {MULCAST_VECTOR, MULCAST_UNORM5_6_5, 1, 3, MULCAST_ROW_MAJOR, 0};
  mulcast_member member = {"scene", scene.type, 0};
  mulcast_unit parsed_unit = 0;

  check_type([&] { return mulcast_type_parse("float3", MULCAST_HOST, &made, &message); });
  check_type([&] { return mulcast_type_basic(&shape, &made, &message); });
  check_type([&] { return mulcast_type_array(scene.type, 2, 0, &made, &message); });
  check_type([&] { return mulcast_type_struct(&member, 1, 0, &made, &message); });
  check_parameter([&] { return mulcast_parameter_parse("int a", 0, &parameter, &message); });
  check_parameter([&] { return mulcast_effect_find(effect, long_path, &parameter, &message); });
  check_parameter([&] { return mulcast_effect_get_parameter(effect, 1, &parameter, &message); });
  check_without_memory(none,
                       [&] { return mulcast_type_find(scene.type, long_path, &member, &message); });
  check_without_memory(index,
                       [&] { return mulcast_type_get_member(scene.type, 9, &member, &message); });
  check_without_memory(index,
                       [&] { return mulcast_effect_find_buffer(effect, "S", &scene, &message); });
  check_without_memory(unit, [&] { return mulcast_unit_parse("yard", &parsed_unit, &message); });
  each_allocation_failing(
      [&] {
        mulcast_type_name(scene.type, &message);
        return message.text[0];
      },
      [](char first, bool failed) { CHECK(first == (failed ? '\0' : 's')); });
  mulcast_effect_free(effect);
}

}  // namespace
}  // namespace mulcast::test

#endif
