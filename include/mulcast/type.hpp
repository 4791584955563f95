// Types that are known only at run time.
#pragma once

#include <mulcast/components.hpp>
#include <mulcast/status.hpp>
#include <mulcast/texture.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace mulcast {

/// The rules that give members their offsets and unqualified matrices their order.
enum class Packing : std::uint8_t {
  host,               ///< A C struct.
  structured,         ///< Direct3D's `StructuredBuffer`.
  cbuffer,            ///< Direct3D's constant buffer.
  std140,             ///< A uniform block of OpenGL or Vulkan.
  std430,             ///< A storage block of OpenGL or Vulkan.
  vulkan_cbuffer,     ///< A `cbuffer` as `dxc -spirv` lays it out: vector-relaxed std140.
  vulkan_structured,  ///< A `StructuredBuffer` as `dxc -spirv` lays it out: vector-relaxed std430.
};

/// Types and texts past these limits are refused.
namespace limits {
inline constexpr std::size_t text_bytes = std::size_t{1} << 20U;
/// Of all the files of an effect, each counted as often as it is included.
inline constexpr std::size_t source_bytes = std::size_t{1} << 24U;
/// Of the text that macros produce and take as arguments, with one more byte for each token.
inline constexpr std::size_t expansion_bytes = std::size_t{1} << 22U;
/// Of all the files of an effect, without the branches that conditionals leave out.
inline constexpr std::size_t tokens = std::size_t{1} << 21U;
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t components = std::size_t{1} << 26U;
/// Of a struct in a cast, at any depth. An array, or a sequence of equal members, counts as one
/// entry.
inline constexpr std::size_t cast_members = std::size_t{1} << 18U;
inline constexpr std::size_t type_bytes = std::size_t{1} << 31U;
/// Of a struct, a buffer or a namespace, with the names of those around it.
inline constexpr std::size_t name_bytes = 512;
}  // namespace limits

/// The bytes that a component takes in host memory, or those of the word of a packed format.
constexpr std::size_t size_bytes(Component component) {
  if (is_numeric(component)) return format_of(component).bytes;
  return is_texture(component) ? sizeof(Texture) : sizeof(const char*);
}

struct Member;

/// The bits of an integer that hold a bit field. Bit 0 is the least significant.
struct BitRange {
  std::uint8_t first_bit = 0;
  std::uint8_t bit_count = 0;

  friend constexpr bool operator==(BitRange, BitRange) = default;
};

namespace detail {
struct Aggregate;
struct Extent;
struct TypeMaker;
}  // namespace detail

/// An HLSL type and the place of each of its components. It is immutable and cheap to copy.
class Type {
 public:
  /// `float`.
  Type() = default;

  /// Reads HLSL text: `float3`, `column_major half3x4`, `float[64]`, `struct { int a; bool b; }`.
  static Result<Type> parse(std::string_view text, Packing packing = Packing::host);

  /// The vertex format with this number in `DXGI_FORMAT` or in `VkFormat`. Its components are in
  /// RGBA order, however they are stored.
  static Result<Type> from_dxgi(std::uint32_t format);
  static Result<Type> from_vulkan(std::uint32_t format);
  /// The element of a glTF accessor, from its `componentType`, `type` and `normalized`.
  static Result<Type> from_gltf(std::uint32_t component_type, std::string_view type,
                                bool normalized);

  /// A scalar, vector, matrix or object. `line_bytes` is the distance between the stored rows or
  /// columns of a matrix; 0 packs them tightly.
  static Result<Type> basic(Shape shape, Order order = Order::row_major,
                            std::size_t line_bytes = 0);

  /// `length` elements, `stride_bytes` apart; 0 takes the element's own stride.
  static Result<Type> array(const Type& element, std::size_t length, std::size_t stride_bytes = 0);

  /// A struct with explicit offsets, as shader reflection reports them. Members are listed in
  /// component order and may not overlap. A `stride_bytes` of 0 rounds the size up as C does.
  /// Here and above, only a type that holds objects needs aligned offsets and strides.
  static Result<Type> structure(std::span<const Member> members, std::size_t stride_bytes = 0);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// `row_major` for all but a column-major matrix.
  [[nodiscard]] Order order() const { return order_; }
  /// From the start of a value to the end of its last component.
  [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
  /// The distance between packed values.
  [[nodiscard]] std::size_t stride_bytes() const { return stride_bytes_; }
  /// The largest natural alignment of any component. Only types with objects must keep to it.
  [[nodiscard]] std::size_t alignment_bytes() const { return alignment_bytes_; }
  /// The distance between a matrix's stored rows or columns, or between an array's elements.
  [[nodiscard]] std::size_t line_bytes() const { return line_bytes_; }
  /// Whether any component is a string or a texture. In a GPU packing those have size 0.
  [[nodiscard]] bool has_objects() const { return has_objects_; }

  /// Which stored component, or which field of a packed word, holds component `index` of a vector.
  /// It is `index` in all but GPU formats such as BGRA, where x is in slot 2.
  [[nodiscard]] std::size_t slot(std::size_t index) const { return slots_ >> (2 * index) & 3U; }
  /// The planes of a batch: one for each component, but one for the whole word of a packed format.
  [[nodiscard]] std::size_t plane_count() const {
    if (aggregate_) return aggregate_planes();
    return is_packed(shape_.component) ? 1 : shape_.components;
  }

  /// A struct's members. Empty for other types.
  [[nodiscard]] std::span<const Member> members() const;
  /// An array's element type. Other types return themselves.
  [[nodiscard]] const Type& element() const;
  /// An array's length. 0 for other types.
  [[nodiscard]] std::size_t length() const;

  /// The member or element that `path` leads to, such as `lights[2].dir`, with its offset from the
  /// start of this type. An unknown name is `Error::index`, with the nearest names in the message.
  Result<Member> find(std::string_view path) const;

  /// HLSL's spelling, shortened if it is long. Like any `std::string`, it may throw `bad_alloc`.
  [[nodiscard]] std::string name() const;

  /// Whether both have the same classes and components in the same places, and the same stride.
  /// Names do not count.
  friend bool operator==(const Type& a, const Type& b);

 private:
  friend struct detail::TypeMaker;

  [[nodiscard]] std::size_t aggregate_planes() const;

  /// `shape` is known to be that of a valid scalar, vector, matrix or object.
  Type(Shape shape, Order order, std::size_t line_bytes) : shape_(shape), order_(order) {
    const std::size_t bytes = mulcast::size_bytes(shape.component);
    const std::size_t lines = order == Order::row_major ? shape.rows : shape.columns;
    const std::size_t tight_bytes =
        is_packed(shape.component) ? bytes : shape.components / lines * bytes;
    has_objects_ = shape.kind == Class::object;
    alignment_bytes_ = static_cast<std::uint8_t>(has_objects_ ? alignof(Texture) : bytes);
    line_bytes_ = static_cast<std::uint32_t>(line_bytes == 0 ? tight_bytes : line_bytes);
    size_bytes_ = static_cast<std::uint32_t>((lines - 1) * line_bytes_ + tight_bytes);
    stride_bytes_ = static_cast<std::uint32_t>(lines * line_bytes_);
  }

  Shape shape_;
  Order order_ = Order::row_major;
  bool has_objects_ = false;
  std::uint8_t alignment_bytes_ = sizeof(float);
  std::uint8_t slots_ = 0b11'10'01'00;  ///< Two bits for each `slot`.
  std::uint32_t line_bytes_ = sizeof(float);
  std::uint32_t size_bytes_ = sizeof(float);
  std::uint32_t stride_bytes_ = sizeof(float);
  std::shared_ptr<const detail::Aggregate> aggregate_;
};

struct Member {
  std::string name;
  Type type;
  std::size_t offset_bytes = 0;
};

namespace detail {

/// Makes types from parts that have been checked already.
struct TypeMaker {
  static Type basic(Shape shape, Order order = Order::row_major, std::size_t line_bytes = 0) {
    return {shape, order, line_bytes};
  }

  /// `type`, with packed values that are `stride_bytes` apart.
  static Type with_stride(Type type, std::size_t stride_bytes) {
    type.stride_bytes_ = static_cast<std::uint32_t>(stride_bytes);
    return type;
  }
  /// What stands in for a struct or an array when there is no memory to describe it. Every function
  /// that is given it reports `Error::memory`.
  static Type missing() {
    Type type;
    type.shape_.kind = Class::structure;
    return type;
  }
  static bool is_missing(const Type& type) {
    return type.shape_.kind == Class::structure && !type.aggregate_;
  }
  /// An object as a GPU packing holds it.
  static Type without_storage(Type object);
  /// A struct or an array, of the shape `shape`.
  static Type aggregate(Shape shape, Aggregate parts, const Extent& extent);
  /// A vector whose component `i` is stored in `slots.picks[i]`.
  static Type with_slots(Type vector, Swizzle slots);
  static std::uint8_t slots(const Type& type) { return type.slots_; }
  /// All that says where the components of a scalar, vector or matrix lie, as two plain loads.
  static std::array<std::uint64_t, 2> words(const Type& type) {
    static_assert(offsetof(Type, size_bytes_) == 16);
    std::array<std::uint64_t, 2> words;
    std::memcpy(words.data(), static_cast<const void*>(&type), sizeof words);
    return words;
  }
  /// Null unless `type` is a struct or an array.
  static const Aggregate* parts(const Type& type) { return type.aggregate_.get(); }
};

}  // namespace detail
}  // namespace mulcast
