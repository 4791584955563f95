// Any text gives a type with a sound layout or an error with a position, in every packing.
#include <mulcast/type.hpp>

#include "tests/fuzz/invariants.hpp"

namespace mulcast::fuzz {
namespace {

/// In a cbuffer and in std140, only what is stored like a vector starts inside a 16-byte line, and
/// it ends inside it too.
void check_lines(const Type& type) {
  if (type.length() > 0) {
    check(type.line_bytes() % 16 == 0);
    check_lines(type.element());
  }
  for (const Member& member : type.members()) {
    const std::size_t start = member.offset_bytes % 16;
    const std::size_t size = member.type.size_bytes();
    check(start == 0 || size == 0 ||
          (member.type.shape().is_numeric() && !member.type.shape().is_full_matrix() &&
           start + size <= 16));
    check_lines(member.type);
  }
}

void check_builder_agrees(const Type& type) {
  if (type.length() > 0)
    check(*Type::array(type.element(), type.length(), type.line_bytes()) == type);
  if (!type.members().empty()) check(*Type::structure(type.members(), type.stride_bytes()) == type);
}

void check_text(std::string_view text) {
  Type previous;
  for (const Packing packing : packings) {
    const Result<Type> type = Type::parse(text, packing);
    if (!type.ok()) {
      check_position(type.status(), text);
      continue;
    }
    check_layout(*type);
    check_builder_agrees(*type);

    const Result<Type> dressed =
        Type::parse(std::string("\xEF\xBB\xBF/* a */\r\n").append(text) + "\r\n// b", packing);
    check(dressed.ok() && *dressed == *type);
    if (packing == Packing::host && !type->name().ends_with("...")) {
      check(*Type::parse(type->name()) == *type);
    }
    if (!is_small(*type)) continue;
    const bool uses_lines = packing == Packing::cbuffer || packing == Packing::std140 ||
                            packing == Packing::vulkan_cbuffer;
    if (uses_lines && !text.contains("offset")) check_lines(*type);
    if (previous == *type) check(slots_of(previous) == slots_of(*type));
    previous = *type;
  }
}

}  // namespace
}  // namespace mulcast::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mulcast::fuzz::check_text(mulcast::fuzz::as_text(data, size));
  return 0;
}
