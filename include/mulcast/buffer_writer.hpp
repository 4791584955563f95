// Fills one buffer of an effect, by name.
#pragma once

#include <mulcast/effect.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace mulcast {
namespace detail {

/// The distances between the rows and between the columns of a value with 4-byte components.
struct ComponentSteps {
  std::size_t row_bytes;
  std::size_t column_bytes;
};

inline ComponentSteps get_component_steps(const Type& type) {
  if (type.order() == Order::row_major) return {type.line_bytes(), sizeof(std::uint32_t)};
  return {sizeof(std::uint32_t), type.line_bytes()};
}

/// Copies a block of `Rows` by `Columns` 4-byte components. It reads all before it writes, since
/// the source may lie in the destination.
template <std::size_t Rows, std::size_t Columns>
inline void copy_components(const std::byte* from, ComponentSteps from_steps, std::byte* to,
                            const Type& to_type) {
  const auto copy_lines = [&]<std::size_t LineCount, std::size_t LineLength>(
                              std::size_t from_line_bytes, std::size_t from_step_bytes) {
    std::array<std::array<std::uint32_t, LineLength>, LineCount> lines;
    for (std::size_t line = 0; line < LineCount; ++line) {
      for (std::size_t i = 0; i < LineLength; ++i) {
        std::memcpy(&lines[line][i], from + line * from_line_bytes + i * from_step_bytes,
                    sizeof(std::uint32_t));
      }
    }
    const std::size_t line_bytes = to_type.line_bytes();
    for (std::size_t line = 0; line < LineCount; ++line) {
      std::memcpy(to + line * line_bytes, lines[line].data(), sizeof lines[line]);
    }
  };
  if (to_type.order() == Order::row_major) {
    copy_lines.template operator()<Rows, Columns>(from_steps.row_bytes, from_steps.column_bytes);
  } else {
    copy_lines.template operator()<Columns, Rows>(from_steps.column_bytes, from_steps.row_bytes);
  }
}

/// `copy_components` for the rows and columns of `to_type`.
void copy_block(const std::byte* from, ComponentSteps from_steps, std::byte* to,
                const Type& to_type);

/// Whether a cast from `from` to `to` takes the upper-left block and converts nothing.
constexpr bool has_block(Shape from, Shape to) {
  return from.kind == to.kind && from.component == to.component && from.rows >= to.rows &&
         from.columns >= to.columns;
}

/// One scalar, vector or matrix of `float`, `int` or `uint`, which is described by `Like`.
template <class X>
concept PlainValue = !Contiguous<const X> && requires {
  Describe<X>::order;
  requires is_plain_component(Describe<X>::shape.component);
};

}  // namespace detail

/// Writes into the bytes that `Effect::bind` was given, which it borrows, and never outside them.
/// It is cheap to copy and outlives its effect. A call that fails writes nothing.
class BufferWriter {
 public:
  /// The buffer that it is bound to.
  [[nodiscard]] const EffectBuffer& get_buffer() const { return effect_.buffers()[buffer_index_]; }

  /// Writes each member's initializer with its annotations applied, and zero where there is none.
  /// An initializer that is no constant expression is an error that names the member.
  Status write_defaults() const;

  /// Casts `value`, which is in `host_unit`, into the parameter at `path`, with the annotations
  /// applied and structs matched member by member. A batch fills an array from its start, or from
  /// the element that `path` names. A parameter of another buffer is `Error::index`.
  template <class X>
  Status set(std::string_view path, const X& value, Unit host_unit = {},
             const Options& options = default_options) const {
    return set_path(path, input(value), host_unit, options);
  }

  /// The same for a parameter from `Effect::find`, with no search.
  template <class X>
  Status set(const Parameter& parameter, const X& value, Unit host_unit = {},
             const Options& options = default_options) const {
    if constexpr (detail::PlainValue<X>) {
      constexpr Shape shape = Describe<X>::shape;
      const Type& type = parameter.type_;
      if (&options == &default_options && is_plain_copy(parameter) &&
          detail::has_block(shape, type.shape())) {
        const auto* const from = reinterpret_cast<const std::byte*>(std::addressof(value));
        const detail::ComponentSteps steps = detail::get_component_steps(type_of<X>());
        std::byte* const to = bytes_ + parameter.offset_bytes_;
        if (type.shape().components == shape.components) {
          detail::copy_components<shape.rows, shape.columns>(from, steps, to, type);
        } else {
          detail::copy_block(from, steps, to, type);
        }
        return {};
      }
    }
    return set_operand(parameter, value, host_unit, options);
  }

 private:
  friend class Effect;

  BufferWriter(const Effect& effect, std::size_t buffer_index, std::uint64_t buffer_id,
               std::byte* bytes)
      : effect_(effect), buffer_index_(buffer_index), buffer_id_(buffer_id), bytes_(bytes) {}

  [[nodiscard]] bool is_plain_copy(const Parameter& parameter) const {
    return parameter.buffer_id_ == buffer_id_ && parameter.is_plain_copy_;
  }

  /// Keeps the construction of an `Input` out of the inline path of `set`.
  template <class X>
  [[gnu::noinline]] Status set_operand(const Parameter& parameter, const X& value, Unit host_unit,
                                       const Options& options) const {
    return set_parameter(parameter, input(value), host_unit, options);
  }
  Status set_path(std::string_view path, const Input& value, Unit host_unit,
                  const Options& options) const;
  Status set_parameter(const Parameter& parameter, const Input& value, Unit host_unit,
                       const Options& options) const;
  /// Returns the part of this buffer at `path`.
  [[nodiscard]] Result<Parameter> find_parameter(std::string_view path) const;
  /// Returns the parameter of this buffer that has the name and the layout of `other`.
  [[nodiscard]] Result<Parameter> find_equivalent(const Parameter& other) const;
  [[nodiscard]] Status make_foreign_error(const Parameter& parameter) const;

  Effect effect_;
  std::size_t buffer_index_;
  std::uint64_t buffer_id_;
  std::byte* bytes_;
};

}  // namespace mulcast
