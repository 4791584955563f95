// What an `Effect` holds. dispatch/text/read_effect.cpp makes it.
#pragma once

#include <mulcast/effect.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dispatch/text/constant_values.hpp"

namespace mulcast::detail {

struct DefaultValue {
  /// An index into `EffectParts::parameters`.
  std::size_t parameter_index;
  /// It has the parameter's shape.
  Constant value;
};

/// What a `BufferWriter` needs to know besides the `EffectBuffer`.
struct BufferData {
  /// The `Parameter::buffer_id_` of its parameters.
  std::uint64_t id = 0;
  /// Whether it is a `ConstantBuffer<T>` or another variable, whose members are no parameters.
  bool is_variable = false;
  std::vector<DefaultValue> defaults{};
  /// The first initializer that has no value.
  Status defaults_status{};
};

Status make_initializer_error(std::string_view name, std::string_view cause);

struct EffectParts {
  std::vector<Parameter> parameters;
  std::vector<EffectBuffer> buffers;
  /// One for each of `buffers`.
  std::vector<BufferData> buffer_data;
  std::vector<EffectResource> resources;
  std::vector<EffectStruct> structs;
  /// Why a struct has no layout, by its name. No buffer uses these.
  std::map<std::string, Status, std::less<>> struct_errors;

  static const EffectParts& get(const Effect& effect) { return *effect.parts_; }

  /// Makes the lookups by name work. The lists must not change afterwards.
  void build_indices();
  /// Returns the parameter that has exactly this name, or null.
  [[nodiscard]] const Parameter* find_whole_parameter(std::string_view name) const;
  /// These return an index into `buffers` or `structs`.
  [[nodiscard]] Result<std::size_t> find_buffer(std::string_view name) const;
  [[nodiscard]] Result<std::size_t> find_struct(std::string_view name) const;
  /// As `Effect::find`.
  [[nodiscard]] Result<Parameter> find_parameter(std::string_view path) const;

 private:
  /// An entry is empty if several things have its name.
  using NameIndex = std::unordered_map<std::string_view, std::optional<std::size_t>>;

  NameIndex parameter_indices_;
  NameIndex buffer_indices_;
  NameIndex struct_indices_;
};

}  // namespace mulcast::detail
