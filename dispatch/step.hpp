// One step of a pass, and the views that it uses. A call is a pass of one step.
#pragma once

#include <mulcast/batch.hpp>

#include <hwy/base.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

/// Follows the parameters of a lambda on the path of every call.
#if defined(__GNUC__) || defined(__clang__)
#define MULCAST_ALWAYS_INLINE __attribute__((always_inline))
#else
#define MULCAST_ALWAYS_INLINE
#endif

namespace mulcast::dispatch {

using detail::Verb;

/// What messages call an operand, or its table, indices or weights.
struct Name {
  const char* operand;
  const char* part = nullptr;

  [[nodiscard]] std::string text() const {
    return part == nullptr ? operand : std::string("the ") + part + " of " + operand;
  }
};

/// How the messages of a step begin.
struct Heading {
  Verb verb;
  std::uint16_t number = 0;  ///< From 1 in a pass of several steps, and else 0.

  /// "step 2: mul: " or the like, and then `message`.
  [[nodiscard]] Status fail(Error error, const std::string& message) const {
    constexpr const char* verbs[] = {
        "cast: ", "mul: ", "add: ", "bounds: ", "sub: ", "mul_components: ", "mad: "};
    const std::string step = number == 0 ? "" : "step " + std::to_string(number) + ": ";
    return {error, step + verbs[static_cast<int>(verb)] + message};
  }
};

struct Step : Heading {
  const Input* x;
  const Input* y;     ///< Null in a cast and in bounds.
  const Output* out;  ///< `low` in bounds. Null if the step gives a temporary.
  const Output* high;
  const Options* modifiers;
  const Input* z = nullptr;  ///< The bias of `mad`, whose scale is `y`.

  /// `x`, `y` and `z`, of which the last two may be null.
  [[nodiscard]] std::array<const Input*, 3> get_inputs() const { return {x, y, z}; }
  /// The name of input `position` in error messages.
  [[nodiscard]] const char* get_input_name(std::size_t position) const {
    if (position == 0) return "x";
    if (position == 2) return "bias";
    return verb == Verb::mad ? "scale" : "y";
  }
};

using Steps = std::span<const Step>;

/// Whether `options` holds anything that belongs to a step and not to a run.
HWY_INLINE bool has_modifiers(const Options& options) {
  return options.project || options.normalize || options.rounding != Rounding::toward_zero ||
         options.match_members || !options.from_unit.is_none() || !options.to_unit.is_none();
}

/// Whether `options` holds anything that belongs to a run and not to a step.
inline bool has_run_options(const Options& options) {
  return options.isa != Isa::best || options.threads != 0 || options.job_system.run != nullptr ||
         options.resolver.resolve != nullptr || !options.effect_file.empty() ||
         options.defer_index_check;
}

enum class Role : std::uint8_t {
  read,       ///< A batch or a uniform.
  picks,      ///< Indices or weights, with one set for each element.
  table,      ///< Anything that is not read element by element.
  write,      ///< A batch.
  scattered,  ///< The table of an indexed output.
  extreme,    ///< `low` or `high`.
};

constexpr bool is_written(Role role) { return role >= Role::write; }
constexpr bool follows_elements(Role role) { return role <= Role::picks || role == Role::write; }

/// One view of a step. Plans know it by its number: how many `visit_views` gave before it.
struct Use {
  const View& view;
  /// The operand's own buffer, whose address tells this use from all others.
  const Buffer& buffer;
  Role role;
  Name name;
  /// For a table: the buffer whose count it must have.
  const Buffer* length = nullptr;
  /// How many more elements than `length` it must have: 1 for the offsets of `segmented`.
  std::uint8_t extra_count = 0;
};

/// The most views that one step can have: three poses with lookups inside and out, and a scatter.
inline constexpr std::size_t most_views = 3 * (4 + 3 * 5) + 2;

/// Indices as a vector of unsigned integers, which may be longer than any that users can make.
inline View view_of(const Indices& indices) {
  const Component narrow = indices.index_bytes == 1 ? Component::uint8 : Component::uint16;
  const Component component = indices.index_bytes > 2 ? Component::uint32 : narrow;
  const bool has_width = indices.width - 1 < Lookup::max_width;
  const int width = has_width ? static_cast<int>(indices.width) : 1;
  return {detail::TypeMaker::basic(Shape::of(Class::vector, component, 1, width)), indices.buffer};
}

/// Whether it is the same for every element. A single value can also be a table of one.
inline bool is_uniform(const Input& input) {
  return input.view().buffer.layout == Layout::uniform && input.lookups().empty();
}

/// The buffer whose count is that of `input` after only its first `depth` lookups.
inline const Buffer& length_of(const Input& input, std::size_t depth) {
  if (depth > 0) {
    // One set of indices may go with many weights.
    const Lookup& lookup = input.lookups()[depth - 1];
    const bool follows_weights = lookup.weights && lookup.indices.buffer.layout == Layout::uniform;
    return follows_weights ? lookup.weights->buffer : lookup.indices.buffer;
  }
  if (input.pose() == nullptr) return input.view().buffer;
  const Buffer* length = nullptr;
  for (const Input& part : input.pose()->parts) {
    if (length == nullptr || length->layout == Layout::uniform) {
      length = &length_of(part, part.lookups().size());
    }
  }
  return *length;
}

/// Whether each entry of the table serves consecutive elements, so that the `Indices` of the lookup
/// do not follow the elements.
constexpr bool is_repetition(Lookup::Kind kind) {
  return kind == Lookup::Kind::repeated || kind == Lookup::Kind::repeated_evenly ||
         kind == Lookup::Kind::segmented;
}

/// What error messages call the `Indices` of a lookup.
constexpr const char* get_indices_name(Lookup::Kind kind) {
  if (kind == Lookup::Kind::repeated) return "batch of counts";
  if (kind == Lookup::Kind::repeated_evenly) return "repeat count";
  return kind == Lookup::Kind::segmented ? "batch of offsets" : "batch of indices";
}

/// `length` is null unless `input` is itself a table.
template <class Visit>
HWY_NOINLINE bool visit_wrapped(const Input& input, const char* name, const Buffer* length,
                                Visit& visit) {
  for (std::size_t depth = input.lookups().size(); depth-- > 0;) {
    const Lookup& lookup = input.lookups()[depth];
    const Buffer* const entries = &length_of(input, depth);
    if (is_repetition(lookup.kind)) length = entries;
    const Role role = length != nullptr ? Role::table : Role::picks;
    if (!visit(Use{view_of(lookup.indices),
                   lookup.indices.buffer,
                   role,
                   {name, get_indices_name(lookup.kind)},
                   lookup.kind == Lookup::Kind::repeated_evenly ? nullptr : length,
                   lookup.kind == Lookup::Kind::segmented})) {
      return false;
    }
    if (lookup.weights &&
        !visit(Use{
            *lookup.weights, lookup.weights->buffer, role, {name, "batch of weights"}, length})) {
      return false;
    }
    length = entries;
  }
  if (input.pose() == nullptr) {
    const bool is_table = length != nullptr;
    return visit(Use{input.view(),
                     input.view().buffer,
                     is_table ? Role::table : Role::read,
                     {name, is_table ? "table" : nullptr},
                     length});
  }
  for (const Input& part : input.pose()->parts) {
    if (!visit_wrapped(part, name, is_uniform(part) ? nullptr : length, visit)) return false;
  }
  return true;
}

template <class Visit>
HWY_INLINE bool visit_input(const Input& input, const char* name, Visit& visit) {
  if (HWY_UNLIKELY(!input.lookups().empty() || input.pose() != nullptr)) {
    return visit_wrapped(input, name, nullptr, visit);
  }
  return visit(Use{input.view(), input.view().buffer, Role::read, {name}});
}

/// Calls `visit(use)` for each view of `step`, outputs first, until that returns false.
template <class Visit>
HWY_INLINE bool visit_views(const Step& step, Visit&& visit) {
  if (step.high != nullptr) {
    if (!visit(Use{step.out->view(), step.out->view().buffer, Role::extreme, {"low"}}) ||
        !visit(Use{step.high->view(), step.high->view().buffer, Role::extreme, {"high"}})) {
      return false;
    }
  } else if (step.out != nullptr) {
    const View& view = step.out->view();
    if (const auto& indices = step.out->indices(); HWY_UNLIKELY(indices.has_value())) {
      if (!visit(Use{view, view.buffer, Role::scattered, {"out"}, &view.buffer}) ||
          !visit(
              Use{view_of(*indices), indices->buffer, Role::picks, {"out", "batch of indices"}})) {
        return false;
      }
    } else if (!visit(Use{view, view.buffer, Role::write, {"out"}})) {
      return false;
    }
  }
  return visit_input(*step.x, "x", visit) &&
         (step.y == nullptr || visit_input(*step.y, step.get_input_name(1), visit)) &&
         (step.z == nullptr || visit_input(*step.z, step.get_input_name(2), visit));
}

/// Whether it is in memory at all, which a temporary is not.
inline bool has_memory(const Buffer& buffer) { return buffer.layout <= Layout::uniform; }

/// A single element may have any stride, so it is cut to one that cannot wrap around.
inline std::size_t stride_of(const Buffer& buffer) {
  return buffer.stride_bytes & static_cast<std::size_t>(~std::uint64_t{0} >> 16U);
}

/// Kernels take all memory alike, and write only to their outputs.
inline std::byte* as_bytes(const void* data) {
  return static_cast<std::byte*>(const_cast<void*>(data));
}

/// Whether `input` reads the table that `out` scatters to, with the same indices.
inline bool shares_indices(const Input& input, const Output& out) {
  if (!out.indices() || input.lookups().size() != 1) return false;
  const Lookup& lookup = input.lookups().front();
  return lookup.kind == Lookup::Kind::indexed && !lookup.weights &&
         lookup.indices.buffer == out.indices()->buffer &&
         lookup.indices.index_bytes == out.indices()->index_bytes;
}

inline bool is_parent(const Input* input) {
  return input != nullptr && !input->lookups().empty() &&
         input->lookups().back().kind == Lookup::Kind::parent;
}

}  // namespace mulcast::dispatch
