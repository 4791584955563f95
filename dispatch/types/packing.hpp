// Where each packing puts rows, elements and members.
#pragma once

#include <mulcast/type.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "dispatch/types/aggregate.hpp"

namespace mulcast::detail {

/// The unit of a constant buffer: one register of four 32-bit components.
inline constexpr std::size_t register_bytes = 16;

inline constexpr Packing last_packing = Packing::vulkan_structured;

/// The packings that one compiler gives to constant buffers and to structured buffers.
struct PackingPair {
  Packing constants;
  Packing storage;
};

/// The pair that `packing` is one of.
constexpr PackingPair packings_with(Packing packing) {
  constexpr PackingPair pairs[] = {{Packing::cbuffer, Packing::structured},
                                   {Packing::std140, Packing::std430},
                                   {Packing::vulkan_cbuffer, Packing::vulkan_structured}};
  for (const PackingPair& pair : pairs) {
    if (pair.constants == packing || pair.storage == packing) return pair;
  }
  return {packing, packing};
}

/// Whether structs, array elements and the lines of a matrix start on a register.
constexpr bool uses_registers(Packing packing) { return packing != packings_with(packing).storage; }

/// Whether it is for SPIR-V, where vectors have alignments and `[[vk::...]]` attributes count.
constexpr bool is_vulkan(Packing packing) { return packing >= Packing::std140; }

/// Whether HLSL has this number. The others exist only in the host packing.
constexpr bool is_hlsl_number(Component c) {
  const bool is_exact = is_integer(c) || is_bool(c) || format_of(c).encoding == Encoding::floating;
  return is_exact && !is_packed(c) && format_of(c).bytes > 1;
}

/// A type, and what its packing needs to know to place it in a struct.
struct Packed {
  Type type;
  /// Its offset is a multiple of this.
  std::size_t start_bytes = 1;
  /// The next member starts at least this far after it.
  std::size_t taken_bytes = 0;
  /// A struct or an array that holds it starts on a multiple of this.
  std::size_t holder_start_bytes = start_bytes;
  /// Whether it moves to the next register rather than cross into it.
  bool keeps_to_register = false;
  /// False for what can move other members but is no `Member` itself: an empty struct, a sampler,
  /// an unnamed bit field.
  bool has_type = true;
  /// Whether it is or holds a string or a resource.
  bool has_objects = false;
  /// Whether it is a scalar, vector or matrix of `min16float` or one of its kin, with 32 bits.
  bool is_min_precision = false;
};

/// A sampler, a buffer or another resource without a `Type`.
inline Packed pack_opaque() { return {.type = {}, .has_type = false, .has_objects = true}; }

/// What holds a list of variables. DXC has different rules for a struct and for a buffer's own
/// members, and different decorations give them offsets.
enum class Holder : std::uint8_t { structure, cbuffer, globals };

/// A scalar, vector, matrix or object. Without an `order`, a matrix has that of the packing.
Result<Packed> pack_basic(Shape shape, std::optional<Order> order, Packing packing);

Result<Packed> pack_array(const Packed& element, std::size_t length, Packing packing);

/// Lays out a struct, member by member.
class StructPacker {
 public:
  StructPacker(Packing packing, Holder holder) : packing_(packing), holder_(holder) {}

  /// Starts with the members of a base struct. One that a name in `own_names` hides is renamed to
  /// `base::name`.
  void inherit(const Packed& base, const std::set<std::string_view>& own_names);
  /// Leaves all before `offset_bytes` to members that are given their offsets.
  void skip_to(std::uint64_t offset_bytes);
  /// Places a member at `offset_bytes`, or else at the first place after those so far.
  Status add(std::string name, const Packed& member, std::optional<std::uint64_t> offset_bytes);
  /// Places a member where `[[vk::offset]]` says, whatever the packing's alignment.
  Status add_unaligned(std::string name, Packed member, double offset_bytes);
  /// Makes `field` a part of the member that was added last.
  void add_bit_field(BitField field);
  [[nodiscard]] Result<Packed> finish() const;

 private:
  /// Returns the first offset from `from_bytes` on at which `member` can start.
  [[nodiscard]] std::uint64_t align_offset(const Packed& member, std::uint64_t from_bytes) const;
  /// Returns the offset of a member that is given none.
  std::uint64_t allocate_offset(const Packed& member);
  [[nodiscard]] bool is_direct3d_block() const {
    return packing_ == Packing::cbuffer && holder_ != Holder::structure;
  }

  Packing packing_;
  Holder holder_;
  std::vector<BitField> bit_fields_;
  bool has_objects_ = false;
  bool is_min_precision_register_ = false;
  std::vector<Member> members_;
  std::uint64_t end_bytes_ = 0;
  std::size_t start_bytes_ = 1;
};

}  // namespace mulcast::detail
