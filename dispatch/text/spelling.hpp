// HLSL's own words: the names of its types and resources, and its qualifiers.
#pragma once

#include <mulcast/effect.hpp>
#include <mulcast/type.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace mulcast::detail {

/// Which of the types that may have either 16 or 32 bits have 16.
struct Widths {
  bool narrow_half = false;
  /// `min16float` and its kin.
  bool narrow_min_precision = false;
};

/// The shape that one word names: `float`, `int32_t3`, `half4x4`, `srgb8x4`, `Texture2D`.
std::optional<Shape> shape_named(std::string_view word, Widths widths);

/// Whether DXC knows this word only with `-enable-16bit-types`, as it does `float16_t3`.
bool needs_16_bit_mode(std::string_view word);

/// The kind of `ConstantBuffer`, `RWStructuredBuffer` and their kin.
std::optional<BufferKind> buffer_named(std::string_view word);

/// Whether it names a sampler, a writable texture or another resource that has a register but no
/// `Type`.
bool is_bindable_type(std::string_view word);

/// Whether it names a sampler, a state block or another resource that has no layout.
bool is_opaque_type(std::string_view word);

bool is_qualifier(std::string_view word);

/// Words that cannot be names. Effects do call textures `Texture`, so objects are not among them.
bool is_reserved(std::string_view word);

/// The usual spelling of a scalar, vector, matrix or object.
std::string spelling(Shape shape);

}  // namespace mulcast::detail
