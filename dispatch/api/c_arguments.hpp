// From the buffers, ranges and options of the C API to those of the run-time API.
#pragma once

#include <mulcast/mulcast.h>
#include <mulcast/options.hpp>
#include <mulcast/views.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "dispatch/api/c_support.hpp"
#include "dispatch/types/unit.hpp"

namespace mulcast::c_api {

using detail::Arguments;
using detail::attempt;
using detail::report;
using detail::unwrap;

/// Whether the `stride_bytes` and `plane_count` of `buffer` agree with its layout, so that a layout
/// that was left at 0 is an error. `packed_bytes` is the stride of a packed buffer, and
/// `component_bytes` that of a plane. `owner` and `member` together name the buffer.
bool validate_layout_fields(Arguments& check, const mulcast_buffer& buffer,
                            std::size_t packed_bytes, std::size_t component_bytes,
                            const char* owner, const char* member);

inline bool validate_layout_fields(Arguments& check, const mulcast_buffer& buffer,
                                   const mulcast_type* type, const char* owner,
                                   const char* member) {
  return HWY_LIKELY((buffer.stride_bytes | buffer.plane_count) == 0 ||
                    buffer.layout == MULCAST_STRIDED) ||
         validate_layout_fields(check, buffer, unwrap(type).stride_bytes(),
                                size_bytes(unwrap(type).shape().component), owner, member);
}

template <class Operand>
bool valid_view(Arguments& check, const Operand* view, const char* name, std::int32_t last_layout) {
  return check.present(view, name) && check.present(view->type, name, ".type") &&
         check.within(view->buffer.layout, MULCAST_PACKED, last_layout, name, ".buffer.layout") &&
         validate_layout_fields(check, view->buffer, view->type, name, ".buffer");
}

inline bool valid_unit(Arguments& check, mulcast_unit unit, const char* name) {
  return unit == 0 || detail::is_unit(unit) ||
         check.refuse(Error::unit, name, "", " does not come from mulcast_unit_parse");
}

inline bool valid_options(Arguments& check, const mulcast_options* options) {
  return options == nullptr ||
         (check.within(options->isa, MULCAST_ISA_BEST, MULCAST_ISA_NEON, "options.isa") &&
          check.within(options->rounding, MULCAST_ROUND_TOWARD_ZERO, MULCAST_ROUND_NEAREST_EVEN,
                       "options.rounding") &&
          valid_unit(check, options->from_unit, "options.from_unit") &&
          valid_unit(check, options->to_unit, "options.to_unit"));
}

inline Buffer buffer_of(const mulcast_buffer& buffer, std::size_t packed_bytes) {
  switch (buffer.layout) {
    case MULCAST_PACKED:
      return Buffer::strided(buffer.data, buffer.count, packed_bytes);
    case MULCAST_STRIDED:
      return Buffer::strided(buffer.data, buffer.count, buffer.stride_bytes);
    case MULCAST_PLANES:
      return {Layout::planes, buffer.data, buffer.count, 0, buffer.plane_count};
    default:
      return Buffer::uniform(buffer.data);
  }
}

template <class View>
View view_of(const mulcast_type* type, const mulcast_buffer& buffer) {
  return {unwrap(type), buffer_of(buffer, unwrap(type).stride_bytes())};
}

inline std::optional<Range> range_of(const mulcast_range* range) {
  if (range == nullptr) return std::nullopt;
  return Range{range->first, range->count};
}

inline void run_jobs(void* context, const Jobs& jobs) {
  const auto& options = *static_cast<const mulcast_options*>(context);
  options.run_jobs(options.jobs_context, jobs.count, jobs.run, jobs.data);
}

inline Result<Texture> resolve(void* context, const char* address) {
  const auto& options = *static_cast<const mulcast_options*>(context);
  mulcast_texture texture = {};
  mulcast_message message = {"the resolver gave no cause"};
  if (options.resolve(options.resolve_context, address, &texture, &message) != MULCAST_OK) {
    message.text[sizeof(message.text) - 1] = '\0';
    return Status(Error::resource, message.text);
  }
  if (texture.kind > MULCAST_KIND_CUBE_ARRAY) {
    return Status(Error::resource, "the resolver gave an unknown kind of texture");
  }
  return Texture{static_cast<TextureKind>(texture.kind), texture.address, texture.handle};
}

/// The hooks of the result borrow `options`.
inline Options options_of(const mulcast_options* options) {
  if (options == nullptr) return {};
  void* const context = const_cast<mulcast_options*>(options);
  return {.isa = detail::isa_of(options->isa),
          .threads = options->threads,
          .project = options->project != 0,
          .normalize = options->normalize != 0,
          .allow_fma = options->allow_fma != 0,
          .rounding = static_cast<Rounding>(options->rounding),
          .match_members = options->match_members != 0,
          .defer_index_check = options->defer_index_check != 0,
          .from_unit = std::bit_cast<Unit>(options->from_unit),
          .to_unit = std::bit_cast<Unit>(options->to_unit),
          .job_system = {options->run_jobs == nullptr ? nullptr : run_jobs, context},
          .resolver = {options->resolve == nullptr ? nullptr : resolve, context},
          .effect_file = options->effect_file == nullptr ? "" : options->effect_file};
}

/// A copy of a caller's options, for a plan whose hooks outlive the call that made it.
class KeptOptions {
 public:
  explicit KeptOptions(const mulcast_options* options)
      : options_(options == nullptr ? mulcast_options() : *options),
        effect_file_(options_of(options).effect_file) {
    options_.effect_file = effect_file_.c_str();
  }
  KeptOptions(const KeptOptions&) = delete;
  KeptOptions& operator=(const KeptOptions&) = delete;
  ~KeptOptions() = default;

  [[nodiscard]] Options get() const { return options_of(&options_); }

 private:
  mulcast_options options_;
  std::string effect_file_;
};

}  // namespace mulcast::c_api
