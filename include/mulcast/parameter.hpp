// A shader parameter as an effect file declares it, and the transfer of host values into it.
#pragma once

#include <mulcast/batch.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace mulcast {

/// One entry between a declaration's angle brackets.
struct Annotation {
  std::string name;
  /// The contents of a string, or else the value as it was typed.
  std::string value;
};

/// Where a shader expects a buffer, a texture or a sampler. A number is empty if the text leaves it
/// to the compiler.
struct ResourceBinding {
  /// From `register(t3, space1)`: the letter in lower case, or 0, and the two numbers. The space is
  /// 0 if only a register is given.
  char register_class = 0;
  std::optional<std::uint32_t> register_index{};
  std::optional<std::uint32_t> register_space{};
  /// From `[[vk::binding(binding, set)]]`, or else the space and the register, as `dxc -spirv` maps
  /// them without a shift.
  std::optional<std::uint32_t> vulkan_set{};
  std::optional<std::uint32_t> vulkan_binding{};
  /// The number of elements of an array, and 0 if it has no bound.
  std::uint32_t descriptor_count = 1;

  friend bool operator==(const ResourceBinding&, const ResourceBinding&) = default;
};

class BufferWriter;

namespace detail {
struct ParameterMaker;

/// Whether a component has 4 bytes that a cast to its own type copies unchanged.
constexpr bool is_plain_component(Component component) {
  return component == Component::float32 || component == Component::int32 ||
         component == Component::uint32;
}
}  // namespace detail

/// A name, a type and the DXSAS modifiers. It is immutable and outlives its text.
class Parameter {
 public:
  /// Reads one declaration: `float3 UpNormal : DIRECTION < bool SasNormalize = "True"; >;`.
  /// The structs that it uses may be defined before it.
  static Result<Parameter> parse(std::string_view declaration, Packing packing = Packing::host);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Type& type() const { return type_; }
  /// SasUnits.
  [[nodiscard]] Unit unit() const { return unit_; }
  /// SasNormalize.
  [[nodiscard]] bool normalize() const { return normalize_; }
  /// SasResourceAddress. Empty if there is none.
  [[nodiscard]] const std::string& resource_address() const { return resource_address_; }
  /// Empty if there is none.
  [[nodiscard]] const std::string& semantic() const { return semantic_; }
  /// The place in its constant buffer that `packoffset` gives it.
  [[nodiscard]] std::optional<std::size_t> packoffset_bytes() const { return packoffset_bytes_; }
  /// The buffer of its `Effect` that holds it. Empty if there is none.
  [[nodiscard]] const std::string& buffer() const { return buffer_; }
  /// From the start of that buffer. 0 for a declaration that was read alone.
  [[nodiscard]] std::size_t offset_bytes() const { return offset_bytes_; }
  /// Where it is in the buffer at `buffer_start`. Null stays null.
  [[nodiscard]] void* address_in(void* buffer_start) const {
    return buffer_start == nullptr ? nullptr : static_cast<char*>(buffer_start) + offset_bytes_;
  }
  /// For a bit field, its bits in the integer at `offset_bytes()`.
  [[nodiscard]] std::optional<BitRange> bit_range() const { return bit_range_; }
  /// Of a texture or a `ConstantBuffer<T>` in an `Effect`.
  [[nodiscard]] const ResourceBinding& binding() const { return binding_; }
  /// All annotations, in the order of the text.
  [[nodiscard]] std::span<const Annotation> annotations() const { return annotations_; }

  /// Casts `value`, which is in `host_unit`, into the `type().size_bytes()` bytes at `destination`
  /// with the modifiers applied. An array parameter also takes a batch of at most its length.
  /// On failure nothing is written.
  template <class X>
  Status assign(const X& value, void* destination, Unit host_unit = {},
                const Options& options = default_options) const {
    return assign_one(input(value), destination, false, host_unit, options);
  }

  /// The same for each element of `out`: a typed batch or an `Output`, in any layout. Its type
  /// must have the parameter's shape.
  template <class X, class Out>
    requires(!std::is_convertible_v<Out, const void*>)
  Status assign(const X& values, Out&& out, Unit host_unit = {},
                const Options& options = default_options) const {
    return assign_each(input(values), output(out), host_unit, options);
  }

 private:
  friend struct detail::ParameterMaker;
  friend class BufferWriter;

  Parameter() = default;

  /// If `is_in_buffer`, the elements that follow this one in its array can be written too.
  Status assign_one(const Input& value, void* destination, bool is_in_buffer, Unit host_unit,
                    const Options& options) const;
  Status assign_bits(const Input& value, void* destination, BitRange bits, Unit host_unit,
                     const Options& options) const;
  /// Writes `batch` to the start of `elements`.
  Status assign_elements(const Input& batch, const Output& elements, Unit host_unit,
                         const Options& options) const;
  Status assign_each(const Input& values, const Output& out, Unit host_unit,
                     const Options& options) const;
  Status transfer(const Input& values, const Output& out, Unit host_unit, Options options) const;

  std::string name_;
  Type type_;
  Unit unit_;
  bool normalize_ = false;
  /// SasNormalize is ignored on all but a vector or an array of vectors.
  bool normalizes_vectors_ = false;
  /// Whether it has plain components and no modifier, so that a value of its type is only copied.
  bool is_plain_copy_ = false;
  std::optional<BitRange> bit_range_;
  std::size_t offset_bytes_ = 0;
  /// Unique for each buffer of each parsed effect. 0 is no buffer.
  std::uint64_t buffer_id_ = 0;
  /// For an element of an array, the number of elements from it to the array's end. Otherwise 0.
  std::size_t element_count_ = 0;
  std::size_t element_stride_bytes_ = 0;
  ResourceBinding binding_;
  std::string buffer_;
  std::string resource_address_;
  std::string semantic_;
  std::optional<std::size_t> packoffset_bytes_;
  std::vector<Annotation> annotations_;
};

}  // namespace mulcast
