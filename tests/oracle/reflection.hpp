// The layout of structs, as a SPIR-V module's decorations state it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace mulcast::test {

struct ReflectedMember {
  std::uint32_t type_id = 0;
  std::uint32_t offset_bytes = 0;
  std::uint32_t matrix_stride_bytes = 0;
  bool row_major = false;
};

struct ReflectedType {
  std::string name;
  std::map<std::uint32_t, ReflectedMember> members;
  std::uint32_t element_id = 0;
  std::uint32_t array_stride_bytes = 0;
};

/// Types by their ids.
using Reflection = std::map<std::uint32_t, ReflectedType>;

inline Reflection reflect(std::span<const std::uint32_t> code) {
  constexpr std::uint32_t op_name = 5, op_array = 28, op_runtime_array = 29, op_struct = 30,
                          op_decorate = 71, op_member_decorate = 72;
  constexpr std::uint32_t row_major = 4, array_stride = 6, matrix_stride = 7, offset = 35;
  constexpr std::size_t header_words = 5;

  Reflection types;
  for (std::size_t at = header_words; at < code.size(); at += code[at] >> 16U) {
    const std::uint32_t op = code[at] & 0xFFFFU;
    const auto words = code.subspan(at + 1, (code[at] >> 16U) - 1);
    if (op == op_name) {
      types[words[0]].name = reinterpret_cast<const char*>(&words[1]);
    } else if (op == op_array || op == op_runtime_array) {
      types[words[0]].element_id = words[1];
    } else if (op == op_struct) {
      for (std::uint32_t i = 1; i < words.size(); ++i) {
        types[words[0]].members[i - 1].type_id = words[i];
      }
    } else if (op == op_decorate && words[1] == array_stride) {
      types[words[0]].array_stride_bytes = words[2];
    } else if (op == op_member_decorate) {
      ReflectedMember& member = types[words[0]].members[words[1]];
      if (words[2] == offset) member.offset_bytes = words[3];
      if (words[2] == matrix_stride) member.matrix_stride_bytes = words[3];
      if (words[2] == row_major) member.row_major = true;
    }
  }
  return types;
}

}  // namespace mulcast::test
