// The fused row kernels that exist. Each is a reader, an operation, a finish and a writer. Lowering
// joins other combinations through scratch, so an entry here changes speed and never a result.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace mulcast::kernels::rows {

enum class Reader : std::uint8_t {
  floats,  ///< Outside a product it selects any bytes, and so serves copies with a swizzle too.
  halves,
  integers,    ///< 8 or 16 bits, or `int`.
  uints,       ///< 32 bits.
  normalized,  ///< Unorm or snorm of 8 or 16 bits.
  bit_fields,  ///< Integer, unorm or snorm fields of a packed word.
  doubles,
  // These decode one word into planes.
  snorm_word,
  small_floats,
  srgb,
  octahedral,  ///< The vector is not normalized yet.
};

enum class Operation : std::uint8_t {
  identity,
  scale_bias,        ///< Times a uniform, plus a uniform.
  scale_add,         ///< Times a uniform, plus a stream.
  multiply_add,      ///< Times a stream, plus a stream.
  complete_weights,  ///< Sets one component, which is 0, to 1 minus the sum of all.
  // These multiply by a matrix.
  uniform,
  per_element,
  indexed,
  repeated,  ///< Indexed, where adjacent elements mostly share an entry.
  saved,     ///< What an earlier stage left in scratch.
  blended_1,
  blended_2,
  blended_4,
};

/// The components of the vector in a product. A point ends in an implied 1.
enum class Terms : std::uint8_t { none, vector2, point2, vector3, point3, vector4 };

/// Under `normalize3`, the fourth component of the input may pass through.
enum class Finish : std::uint8_t { none, project, normalize3, normalize4 };

enum class Writer : std::uint8_t {
  floats,
  halves,
  integers,
  normalized,
  doubles,
  bounds,
  // These encode planes.
  snorm_word,
  snorm_words,  ///< Fields of 16 bits in two words.
  unorm_word,
  small_floats,
  srgb,
  octahedral,
};

struct KernelKey {
  Reader reader = Reader::floats;
  Operation operation = Operation::identity;
  Terms terms = Terms::none;
  Finish finish = Finish::none;
  Writer writer = Writer::floats;
  bool is_double = false;

  friend bool operator==(const KernelKey&, const KernelKey&) = default;
};

constexpr bool reads_planes(Reader reader) { return reader >= Reader::snorm_word; }
constexpr bool writes_planes(Writer writer) { return writer >= Writer::snorm_word; }
constexpr bool is_product(Operation operation) { return operation >= Operation::uniform; }
constexpr bool is_blended(Operation operation) { return operation >= Operation::blended_1; }
constexpr bool normalizes(Finish finish) { return finish >= Finish::normalize3; }

/// Such a kernel saturates the integers as they are, with no conversion to floats.
constexpr bool narrows_uints(const KernelKey& key) {
  return key.reader == Reader::uints && key.writer == Writer::integers;
}

constexpr bool is_point(Terms terms) { return terms == Terms::point2 || terms == Terms::point3; }
/// The rows of the matrix that a product reads.
constexpr int get_row_count(Terms terms) { return static_cast<int>(terms) / 2 + 2; }

/// The sizes that one kernel can store of each element, with zeros at the end. Only a plain cast
/// has all that its writer allows, because each size is a branch with its own stores.
constexpr std::array<int, 8> get_store_sizes(const KernelKey& key) {
  const bool is_cast = key.operation == Operation::identity && key.finish == Finish::none;
  switch (key.writer) {
    case Writer::floats:
      if (is_cast && key.reader == Reader::floats) return {16, 12, 8, 4, 6, 3, 2, 1};
      return is_product(key.operation) ? std::array<int, 8>{16, 12}
                                       : std::array<int, 8>{16, 12, 8, 4};
    case Writer::doubles:
      return is_cast ? std::array<int, 8>{32, 24, 16, 8} : std::array<int, 8>{32, 24};
    case Writer::integers:
      if (key.is_double) return {16, 12, 8, 4};
      return {16, 12, 8, 4, 6, 3, 2, 1};
    case Writer::halves:
      return is_cast ? std::array<int, 8>{8, 4, 6, 2} : std::array<int, 8>{8, 6};
    case Writer::normalized:
      return is_cast ? std::array<int, 8>{8, 4, 6, 3, 2, 1} : std::array<int, 8>{8, 6};
    case Writer::snorm_words:
      return {8, 6};
    case Writer::snorm_word:
      return {4, 3};
    case Writer::unorm_word:
    case Writer::octahedral:
      return {4, 2};
    case Writer::bounds:
      return {};
    default:
      return {4};
  }
}

/// The kernels that one source file compiles.
struct Family {
  std::array<KernelKey, 96> keys{};
  std::size_t size = 0;

  /// Adds every combination that is not there yet.
  constexpr void add(std::initializer_list<Reader> readers,
                     std::initializer_list<Operation> operations, Terms terms, Finish finish,
                     std::initializer_list<Writer> writers, bool is_double = false) {
    for (const Reader reader : readers) {
      for (const Operation operation : operations) {
        for (const Writer writer : writers) {
          const KernelKey key{reader, operation, terms, finish, writer, is_double};
          if (find(key) == size) keys[size++] = key;
        }
      }
    }
  }

  /// The index of `key`, or `size`.
  [[nodiscard]] constexpr std::size_t find(const KernelKey& key) const {
    return static_cast<std::size_t>(std::find(keys.begin(), keys.begin() + size, key) -
                                    keys.begin());
  }
};

/// Casts and component-wise arithmetic. Every reader can write floats and every writer can read
/// them, which lets lowering split any chain.
inline constexpr Family cast_family = [] {
  using R = Reader;
  using W = Writer;
  using enum Operation;
  Family family;
  const auto add_casts = [&](std::initializer_list<R> readers, std::initializer_list<W> writers,
                             Finish finish = Finish::none) {
    family.add(readers, {identity}, Terms::none, finish, writers);
  };
  add_casts({R::floats, R::halves, R::normalized},
            {W::floats, W::normalized, W::srgb, W::small_floats});
  add_casts({R::floats, R::normalized}, {W::halves});
  add_casts({R::floats, R::integers, R::uints}, {W::floats, W::integers});
  add_casts({R::bit_fields, R::small_floats, R::srgb}, {W::floats, W::halves, W::normalized});
  add_casts({R::floats}, {W::snorm_word, W::unorm_word, W::octahedral, W::bounds});
  add_casts({R::floats}, {W::floats, W::halves, W::snorm_word, W::snorm_words, W::octahedral},
            Finish::normalize3);
  add_casts({R::octahedral}, {W::floats}, Finish::normalize3);
  add_casts({R::floats}, {W::floats}, Finish::normalize4);
  add_casts({R::floats}, {W::floats}, Finish::project);
  family.add({R::floats, R::integers, R::normalized}, {scale_bias}, Terms::none, Finish::none,
             {W::floats});
  family.add({R::floats}, {scale_bias}, Terms::none, Finish::none, {W::halves, W::normalized});
  family.add({R::floats}, {scale_add, multiply_add, complete_weights}, Terms::none, Finish::none,
             {W::floats});

  const auto add_doubles = [&](std::initializer_list<R> readers,
                               std::initializer_list<Operation> operations,
                               std::initializer_list<W> writers) {
    family.add(readers, operations, Terms::none, Finish::none, writers, true);
  };
  add_doubles({R::doubles, R::floats, R::integers}, {identity, scale_bias}, {W::doubles});
  add_doubles({R::doubles}, {identity, scale_bias}, {W::floats, W::integers});
  add_doubles({R::doubles}, {scale_add, multiply_add}, {W::doubles});
  return family;
}();

/// Products that are not normalized. Positions are stored as floats, halves or 16-bit numbers.
inline constexpr Family point_family = [] {
  using R = Reader;
  using W = Writer;
  using enum Operation;
  Family family;
  family.add({R::floats, R::halves, R::integers, R::normalized}, {uniform, indexed, blended_4},
             Terms::point3, Finish::none, {W::floats, W::halves, W::normalized});
  family.add({R::floats}, {per_element, repeated, blended_1, blended_2}, Terms::point3,
             Finish::none, {W::floats});
  for (const Terms terms : {Terms::vector3, Terms::vector4})
    family.add({R::floats}, {per_element, indexed}, terms, Finish::none, {W::floats});
  for (const Terms terms : {Terms::point3, Terms::vector4})
    family.add({R::floats}, {uniform}, terms, Finish::project, {W::floats});
  for (const Terms terms :
       {Terms::vector2, Terms::point2, Terms::vector3, Terms::point3, Terms::vector4}) {
    family.add({R::floats}, {uniform, saved}, terms, Finish::none, {W::floats});
    if (terms >= Terms::vector3)
      family.add({R::doubles}, {uniform, saved}, terms, Finish::none, {W::doubles}, true);
  }
  family.add({R::floats, R::doubles}, {uniform}, Terms::point3, Finish::none,
             {W::floats, W::doubles}, true);
  return family;
}();

/// Normals and tangents.
inline constexpr Family direction_family = [] {
  using R = Reader;
  using W = Writer;
  using enum Operation;
  Family family;
  const auto add = [&](std::initializer_list<R> readers,
                       std::initializer_list<Operation> operations) {
    family.add(readers, operations, Terms::vector3, Finish::normalize3,
               {W::floats, W::halves, W::snorm_word, W::snorm_words, W::octahedral});
  };
  add({R::floats, R::halves, R::normalized}, {uniform, indexed, saved});
  add({R::snorm_word}, {uniform});
  add({R::bit_fields}, {indexed, saved});
  family.add({R::floats}, {per_element, repeated}, Terms::vector3, Finish::normalize3, {W::floats});
  return family;
}();

inline constexpr std::array families = {&cast_family, &point_family, &direction_family};

}  // namespace mulcast::kernels::rows
