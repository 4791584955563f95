#include "dispatch/text/spelling.hpp"

#include <algorithm>
#include <iterator>

#include "dispatch/text/text.hpp"
#include "dispatch/types/packing.hpp"

namespace mulcast {
namespace detail {
namespace {

/// Another name for a component, besides the one in `formats`.
struct Alias {
  std::string_view text;
  Component component;
  /// The entry of `Widths` that makes it `narrow` instead, if there is one.
  bool Widths::* narrows = nullptr;
  Component narrow = component;
};

constexpr Alias aliases[] = {
    {"float32_t", Component::float32},
    {"float64_t", Component::float64},
    {"int32_t", Component::int32},
    {"uint32_t", Component::uint32},
    {"dword", Component::uint32},
    {"DWORD", Component::uint32},
    {"uint8_t4_packed", Component::uint32},
    {"int8_t4_packed", Component::uint32},
    {"half", Component::float32, &Widths::narrow_half, Component::float16},
    {"min16float", Component::float32, &Widths::narrow_min_precision, Component::float16},
    {"min10float", Component::float32, &Widths::narrow_min_precision, Component::float16},
    {"min16int", Component::int32, &Widths::narrow_min_precision, Component::int16},
    {"min12int", Component::int32, &Widths::narrow_min_precision, Component::int16},
    {"min16uint", Component::uint32, &Widths::narrow_min_precision, Component::uint16},
    {"Texture1DArray", Component::texture},
    {"Texture2DArray", Component::texture},
    {"TextureCubeArray", Component::texture},
    {"Texture2DMS", Component::texture},
    {"Texture2DMSArray", Component::texture},
};

constexpr std::string_view qualifier_words[] = {
    "const",           "extern",      "shared",
    "static",          "uniform",     "volatile",
    "precise",         "groupshared", "sample",
    "linear",          "centroid",    "nointerpolation",
    "noperspective",   "row_major",   "column_major",
    "unorm",           "snorm",       "typedef",
    "inline",          "export",      "globallycoherent",
    "reordercoherent", "constexpr"};

/// Each may also have `RW` or `RasterizerOrdered` before it, as may a texture.
constexpr std::string_view bindable_words[] = {
    "Buffer", "ByteAddressBuffer", "FeedbackTexture2D", "FeedbackTexture2DArray", "SubpassInput",
    "SubpassInputMS", "RaytracingAccelerationStructure",
    // Samplers.
    "sampler", "sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "SamplerState",
    "SamplerComparisonState",
    // ReShade's writable textures.
    "storage", "storage1D", "storage2D", "storage3D"};

/// The other types without a layout. They have no register.
constexpr std::string_view opaque_words[] = {
    "RayQuery", "BlendState", "DepthStencilState", "RasterizerState", "StateBlock",
    "RenderTargetView", "DepthStencilView",
    // Shaders.
    "VertexShader", "PixelShader", "GeometryShader", "HullShader", "DomainShader", "ComputeShader",
    "VertexFragment", "PixelFragment",
    // The subobjects of a ray tracing pipeline.
    "StateObjectConfig", "GlobalRootSignature", "LocalRootSignature",
    "SubobjectToExportsAssociation", "RaytracingShaderConfig", "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1", "TriangleHitGroup", "ProceduralPrimitiveHitGroup"};

/// `Texture2D` for `RWTexture2D`. Other words give themselves.
std::string_view read_only_twin(std::string_view word) {
  for (const std::string_view writable : {"RW", "RasterizerOrdered"}) {
    if (word.starts_with(writable)) return word.substr(writable.size());
  }
  return word;
}

/// Direct3D 9 and 10 capitalize objects differently, and effect files mix the two.
bool same_object_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

/// `unorm84` would not read as a vector of four.
bool takes_suffix(std::string_view word) { return !is_digit(word.back()); }

std::optional<Shape> with_suffix(Component component, std::string_view suffix) {
  const auto is_size = [](char c) { return c >= '1' && c <= '4'; };
  if (suffix.empty()) return Shape::of(Class::scalar, component);
  if (!is_size(suffix[0])) return std::nullopt;
  if (suffix.size() == 1) return Shape::of(Class::vector, component, 1, suffix[0] - '0');
  if (suffix.size() != 3 || suffix[1] != 'x' || !is_size(suffix[2])) return std::nullopt;
  return Shape::of(Class::matrix, component, suffix[0] - '0', suffix[2] - '0');
}

/// The shape that `word` names, if it is made from `stem`, the name of `component`.
std::optional<Shape> made_from(std::string_view word, std::string_view stem, Component component) {
  if (!is_numeric(component)) {
    if (same_object_word(word, stem)) return Shape::of(Class::object, component);
  } else if (word == stem && is_packed(component)) {
    return Shape::of(Class::vector, component, 1, format_of(component).packed_components);
  } else if (word == stem || (word.starts_with(stem) && takes_suffix(stem))) {
    return with_suffix(component, word.substr(stem.size()));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Shape> shape_named(std::string_view word, Widths widths) {
  if (word.empty() || is_digit(word[0])) return std::nullopt;
  for (std::size_t i = 0; i < component_count; ++i) {
    if (const auto shape = made_from(word, formats[i].name, static_cast<Component>(i)))
      return shape;
  }
  for (const Alias& alias : aliases) {
    const bool is_narrow = alias.narrows != nullptr && widths.*alias.narrows;
    const auto shape = made_from(word, alias.text, is_narrow ? alias.narrow : alias.component);
    if (shape) return shape;
  }
  return std::nullopt;
}

bool needs_16_bit_mode(std::string_view word) {
  return word.contains("16_t") && shape_named(word, {});
}

std::optional<BufferKind> buffer_named(std::string_view word) {
  if (word == "ConstantBuffer") return BufferKind::cbuffer;
  if (word == "TextureBuffer") return BufferKind::tbuffer;
  if (read_only_twin(word) == "StructuredBuffer" || word == "AppendStructuredBuffer" ||
      word == "ConsumeStructuredBuffer") {
    return BufferKind::structured;
  }
  return std::nullopt;
}

bool is_bindable_type(std::string_view word) {
  const std::string_view twin = read_only_twin(word);
  const auto matches = [&](std::string_view known) { return same_object_word(twin, known); };
  if (std::ranges::any_of(bindable_words, matches)) return true;
  return twin != word && is_texture(shape_named(twin, {}).value_or(Shape{}).component);
}

bool is_opaque_type(std::string_view word) {
  const auto matches = [&](std::string_view known) { return same_object_word(word, known); };
  return is_bindable_type(word) || std::ranges::any_of(opaque_words, matches);
}

bool is_qualifier(std::string_view word) {
  return std::ranges::find(qualifier_words, word) != std::end(qualifier_words);
}

bool is_reserved(std::string_view word) {
  const std::optional<Shape> shape = shape_named(word, {});
  return (shape && is_hlsl_number(shape->component)) || word == "struct" || word == "const" ||
         word == "row_major" || word == "column_major";
}

std::string spelling(Shape shape) {
  std::string word =
      shape.component == Component::float16 ? "half" : format_of(shape.component).name;
  if (is_packed(shape.component)) return word;
  const std::string rows = std::to_string(shape.rows);
  const std::string columns = std::to_string(shape.columns);
  if (shape.kind == Class::vector) {
    return takes_suffix(word) ? word + columns : "vector<" + word + ", " + columns + ">";
  }
  if (shape.kind != Class::matrix) return word;
  if (takes_suffix(word)) return word + rows + "x" + columns;
  return "matrix<" + word + ", " + rows + ", " + columns + ">";
}

}  // namespace detail

namespace {

constexpr std::size_t max_name_bytes = 160;

/// " (stored as BGRA)", or nothing if the components of `type` are stored in order.
std::string storage_order(const Type& type) {
  using detail::TypeMaker;
  if (TypeMaker::slots(type) == TypeMaker::slots(Type())) return {};
  std::string letters(4, 'X');
  for (std::size_t i = 0; i < type.shape().columns; ++i) letters[type.slot(i)] = "RGBA"[i];
  return " (stored as " + letters.substr(0, letters.find_last_not_of('X') + 1) + ")";
}

/// Appends a declaration of `name`. It stops once `text` is too long, however large the type is.
void declare(const Type& type, std::string_view name, std::string& text) {
  const Type* base = &type;
  std::string lengths;
  for (; base->shape().kind == Class::array; base = &base->element()) {
    lengths.append("[").append(std::to_string(base->length())).append("]");
  }
  if (base->shape().kind == Class::structure) {
    text += "struct { ";
    for (const Member& member : base->members()) {
      if (text.size() > max_name_bytes) return;
      declare(member.type, member.name, text);
      text += "; ";
    }
    text += "}";
  } else {
    if (base->order() == Order::column_major) text += "column_major ";
    text += detail::spelling(base->shape()) + storage_order(*base);
  }
  if (!name.empty()) text.append(" ").append(name.substr(0, max_name_bytes));
  text += lengths;
}

}  // namespace

std::string Type::name() const {
  std::string text;
  declare(*this, {}, text);
  if (text.size() <= max_name_bytes) return text;
  text.resize(text.rfind(' ', max_name_bytes) + 1);
  return text + "...";
}

}  // namespace mulcast
