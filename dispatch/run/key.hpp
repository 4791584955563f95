// The keys of the plan cache: all that a plan depends on, as words. They hold no address, element
// count or repeat count.
#pragma once

#include "dispatch/check/overlap.hpp"
#include "dispatch/list.hpp"
#include "dispatch/step.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

using KeyWords = std::span<const std::uint64_t>;

struct PlanKey {
  KeyWords words;
  std::uint64_t hash;
  /// False if `words` omit members of a large struct, so that the plan cannot be cached.
  bool is_exact = true;
};

/// Returns `value`, shifted left by `shift` bits.
template <class T>
HWY_INLINE constexpr std::uint64_t to_bits(T value, unsigned shift) {
  return static_cast<std::uint64_t>(value) << shift;
}

/// The verb and the modifiers of a step but for its units, in the low 48 bits.
HWY_INLINE std::uint64_t encode_modifiers(const Step& step) {
  const Options& options = *step.modifiers;
  const std::array<std::uint8_t, 4> flags = {options.project, options.normalize, options.allow_fma,
                                             static_cast<std::uint8_t>(options.rounding)};
  return std::bit_cast<std::uint32_t>(flags) | to_bits(options.isa, 32) | to_bits(step.verb, 40);
}

/// The type, the layout and the stride of a view. Bits 4 to 7 and 12 to 15 of the last word are 0.
HWY_INLINE std::array<std::uint64_t, 3> encode_view(const View& view,
                                                    Extension extension = Extension::none) {
  const auto [shape, storage] = detail::TypeMaker::words(view.type);
  return {shape, storage,
          to_bits(view.buffer.stride_bytes, 16) | to_bits(extension, 8) |
              to_bits(view.buffer.layout, 0)};
}

/// The key of a call for which `is_plain` holds. It is small enough to stay in registers.
class PlainCallKey {
 public:
  /// Whether the step has at most two inputs, one output, no units, no struct and no wrapper but
  /// `point`, `direction` and `affine`.
  HWY_INLINE static bool is_plain(const Step& step) {
    const auto of_view = [](const View& view) MULCAST_ALWAYS_INLINE {
      return std::bit_cast<std::uint64_t>(view.arrangement) |
             to_bits(!view.type.shape().is_numeric(), 0);
    };
    const auto of_input = [&](const Input& input) MULCAST_ALWAYS_INLINE {
      return of_view(input.view()) | input.lookups().size() |
             to_bits(input.view().buffer.layout > Layout::uniform, 0);
    };
    return (of_input(*step.x) | (step.y != nullptr ? of_input(*step.y) : 0) |
            of_view(step.out->view())) == 0 &&
           !step.out->indices() && step.high == nullptr && step.z == nullptr &&
           step.modifiers->to_unit.is_none();
  }

  PlainCallKey() = default;
  HWY_INLINE PlainCallKey(const Step& step, Aliasing aliasing) {
    const auto x = encode_view(step.x->view(), step.x->extension());
    const auto y =
        step.y != nullptr ? encode_view(step.y->view(), step.y->extension()) : decltype(x){};
    const auto out = encode_view(step.out->view());
    words_ = {encode_modifiers(step) | to_bits(aliasing, 48) | marker,
              x[0],
              x[1],
              x[2],
              y[0],
              y[1],
              y[2],
              out[0],
              out[1],
              out[2]};
  }

  [[nodiscard]] HWY_INLINE std::uint64_t get_hash() const {
    const auto hash_view = [&](std::size_t i) MULCAST_ALWAYS_INLINE {
      return words_[i] + words_[i + 1] + std::rotl(words_[i + 2], 25);
    };
    return words_[0] * 3 + hash_view(1) + std::rotl(hash_view(4), 5) + std::rotl(hash_view(7), 11);
  }

  /// Whether `other`, the words of a key of any kind, is this key. It reads past the first word
  /// only if that has the `marker`.
  [[nodiscard]] HWY_INLINE bool matches(const std::uint64_t* other) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) MULCAST_ALWAYS_INLINE {
      return ((words_[I] == other[I]) && ...);
    }(std::make_index_sequence<word_count>());
  }

  [[nodiscard]] PlanKey get() const { return {words_, get_hash()}; }

 private:
  static constexpr std::size_t word_count = 10;
  /// Set in the first word, and in that of no other kind of key.
  static constexpr std::uint64_t marker = to_bits(1, 63);

  std::array<std::uint64_t, word_count> words_{};
};

/// Builds the key of any call or pass.
class KeyBuilder {
 public:
  /// `pass` is the `Buffer::data` of the temporaries that are valid in the steps.
  explicit KeyBuilder(const void* pass = nullptr) : pass_(pass) {}

  void add_step(const Step& step);
  void add_input(const Input& input);
  void add_output(const Output& out);
  /// Appends `count` words, for the caller to fill in.
  std::span<std::uint64_t> append(std::size_t count) { return words_.append(count); }
  /// Keeps only the first `count` words.
  void truncate(std::size_t count) { words_.shorten(count); }

  [[nodiscard]] KeyWords get_words() const { return words_; }
  [[nodiscard]] bool is_exact() const { return is_exact_; }
  /// Valid until the next change.
  [[nodiscard]] PlanKey get() const;

 private:
  void add_view(const View& view, Extension extension = Extension::none,
                std::size_t lookup_count = 0);
  void add_indices(const Indices& indices, std::uint64_t flags);
  void add_wrappers(const Input& input);
  void add_members(const Type& type);

  const void* pass_;
  /// How many more words the members of structs may take. Types share members, so a short text can
  /// have millions.
  std::size_t member_word_budget_ = 4096;
  bool is_exact_ = true;
  ShortList<std::uint64_t, 256> words_;
};

}  // namespace mulcast::dispatch
