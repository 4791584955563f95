// Loads a shader that has an include, and fills its material from a list of names and values.
#include <mulcast/mulcast.hpp>

#include <cstdlib>
#include <print>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace mc = mulcast;

namespace {

/// One entry of a material file. Its type need not be the shader's.
struct Property {
  std::string_view name;
  std::variant<double, mc::int3, mc::float3> value;
  std::string_view unit{};
};

constexpr Property properties[] = {{"Grain", mc::int3{0, 3, 4}},
                                   {"Roughness", 0.25},
                                   {"ScratchDepth", 0.2, "cm"},
                                   {"Layers[0].tint", mc::float3{1, 0.75, 0.5}},
                                   {"Layers[0].weight", 1.0}};

mc::Status fill_material(const mc::BufferWriter& material) {
  mc::Status status = material.write_defaults();
  for (const Property& property : properties) {
    if (!status) return status;
    const mc::Result<mc::Unit> unit = mc::Unit::parse(property.unit);
    if (!unit) return unit.status();
    status =
        std::visit([&](const auto& value) { return material.set(property.name, value, *unit); },
                   property.value);
  }
  return status;
}

int report_failure(const mc::Status& status) {
  std::println(stderr, "{}", status.message());
  return EXIT_FAILURE;
}

}  // namespace

int main(int argument_count, char** arguments) {
  if (argument_count != 2) {
    std::println(stderr, "usage: example_material shaders/brushed_metal.hlsl");
    return EXIT_FAILURE;
  }
  const mc::Result<mc::Effect> effect = mc::Effect::load(arguments[1], mc::Packing::cbuffer);
  if (!effect) return report_failure(effect.status());
  const mc::Result<mc::Type> type = effect->buffer("Material");
  if (!type) return report_failure(type.status());

  // In an engine this is mapped GPU memory.
  std::vector<float> floats(type->stride_bytes() / sizeof(float));
  const mc::Result<mc::BufferWriter> material =
      effect->bind("Material", std::as_writable_bytes(std::span(floats)));
  if (!material) return report_failure(material.status());
  if (const mc::Status status = fill_material(*material); !status) return report_failure(status);

  std::println("Material goes to register b{}", material->get_buffer().register_index.value_or(0));
  for (const mc::EffectResource& resource : effect->resources()) {
    if (!resource.register_index) continue;
    std::println("{} goes to register {}{} of space {}", resource.name, resource.register_class,
                 *resource.register_index, resource.register_space.value_or(0));
  }
  std::println("{}", floats);

  // Exposure has its initializer, and the three other layers are zero.
  std::vector<float> expected = {0, 0.6F, 0.8F, 0.25F, 2, 1.5F, 0, 0, 1, 0.75F, 0.5F, 1};
  expected.resize(24);
  return floats == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
