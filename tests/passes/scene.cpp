// Chooses the steps of a random pass, and their outputs.
#include "tests/passes/scene.hpp"

#include "tests/passes/sources.hpp"
#include "tests/support/slots.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace mulcast::test {
namespace {

Output output_of(const Attribute& attribute) {
  return {attribute.view.type, attribute.view.buffer};
}

class SceneMaker {
 public:
  SceneMaker(const Recipe& recipe, const Needs* needs) : attributes_(recipe, needs) {
    for (std::size_t left = choices_.below(7); left > 0; --left) {
      const std::size_t kind = choices_.below(14);
      if (kind == 0) add_bounds();
      if (kind == 1) add_hierarchy();
      if (kind == 2) add_scatter();
      if (kind == 3) add_word_in_parts();
      if (kind == 4) add_wide_integer_cast();
      if (kind > 4) add_plain(choices_.one_in(3));
      sources_.replace_indices();
    }
    add_plain(false);
    sources_.replace_indices();
  }

  [[nodiscard]] const Needs& needs() const { return attributes_.found; }
  Scene take() {
    Scene& scene = attributes_.scene;
    scene.regions = scene.memory.regions();
    for (std::size_t i = needs().record_bytes.size(); i-- > 0;) {
      if (needs().record_bytes[i] == 0) scene.regions.erase(scene.regions.begin() + i);
    }
    return std::move(scene);
  }

 private:
  /// Mostly the sizes that engines use, so that steps often fit each other.
  Size any_size() {
    if (choices_.one_in(5)) return choices_.pick(all_sizes());
    return choices_.pick({Size(), vector_size(2), vector_size(3), vector_size(3), vector_size(4),
                          vector_size(4), matrix_size(4, 3)});
  }

  Product any_product() {
    const Size three = vector_size(3);
    const Size four = vector_size(4);
    const Size square = matrix_size(4, 4);
    if (choices_.one_in(4)) return choices_.pick(all_products());
    return choices_.pick<Product>({{four, matrix_size(4, 3), three},
                                   {four, matrix_size(4, 3), three},
                                   {matrix_size(3, 4), four, three},
                                   {four, square, four},
                                   {three, matrix_size(3, 3), three},
                                   {three, Size(), three},
                                   {three, three, Size()},
                                   {square, square, square}});
  }

  Size cut(Size size) {
    if (choices_.one_in(4)) size.rows = static_cast<int>(choices_.between(1, size.rows));
    if (choices_.one_in(4)) size.columns = static_cast<int>(choices_.between(1, size.columns));
    return size;
  }

  /// The overlap rules of one call, and that no step writes the table of `parent`.
  [[nodiscard]] bool may_write(const Place& place, const std::vector<Source>& inputs) const {
    const auto meets = [&](const Place& other) { return other.meets(place); };
    const auto is_shifted = [&](const Place& other) {
      return meets(other) && other.offset_bytes != place.offset_bytes;
    };
    return std::ranges::none_of(tables_, meets) &&
           std::ranges::none_of(inputs, [&](const Source& source) {
             return std::ranges::any_of(source.lookup_places, meets) ||
                    std::ranges::any_of(source.places, is_shifted);
           });
  }

  Output written(const Attribute& attribute) {
    attributes_.scene.memory.note_written(attribute.place.buffer);
    sources_.overwrite(attribute.place);
    return output_of(attribute);
  }

  /// In place, over something else, or new.
  Output place_output(const Size& size, const std::vector<Source>& inputs, bool may_be_packed) {
    const Type type = attributes_.type_for(size, may_be_packed);
    const std::vector<Place> read = choices_.pick(inputs).places;
    std::optional<Attribute> old;
    const std::size_t kind = choices_.below(8);
    if (kind < 2 && !read.empty()) old = attributes_.over(type, choices_.pick(read));
    if (kind == 2) old = attributes_.over(type);
    if (kind == 3) old = attributes_.earlier(size);
    const bool usable = old && may_write(old->place, inputs) &&
                        (may_be_packed || !is_packed_type(old->view.type.shape().component));
    return written(usable ? *old : attributes_.add(type, true));
  }

  /// The first `count` of `columns` components, shuffled.
  Swizzle any_mask(int count, int columns) {
    Swizzle mask{static_cast<std::uint8_t>(count), {0, 1, 2, 3}};
    for (int i = 0; i < count; ++i)
      std::swap(mask.picks[i], mask.picks[choices_.between(i, columns - 1)]);
    std::fill(mask.picks + count, mask.picks + 4, 0);
    return mask;
  }

  /// Calls `make_output(stored_size, may_be_packed)`, and may swizzle or transpose it to `size`.
  Output wrap_output(const Size& size, const auto& make_output) {
    const bool can_wrap = size.kind != Class::vector || size.columns > 1;
    if (!can_wrap || !choices_.one_in(4)) return make_output(size, true);
    if (size.kind == Class::matrix) {
      return transposed(make_output(matrix_size(size.columns, size.rows), false));
    }
    const int columns = static_cast<int>(choices_.between(std::max(size.columns, 2), 4));
    Output out = make_output(vector_size(columns), false);
    out.select(any_mask(size.columns, columns));
    return out;
  }

  Output any_output(const Size& size, const std::vector<Source>& inputs) {
    return wrap_output(size, [&](const Size& stored_size, bool may_be_packed) {
      return place_output(stored_size, inputs, may_be_packed);
    });
  }

  /// An output of `count` elements that shares no memory with any other operand.
  Output make_separate_output(const Size& size, std::size_t count) {
    return wrap_output(size, [&](const Size& stored_size, bool may_be_packed) {
      return written(
          attributes_.add_alone(attributes_.type_for(stored_size, may_be_packed), count));
    });
  }

  /// Returns a size of another class that `size` casts to.
  Size choose_other_class(const Size& size) {
    if (size.kind == Class::scalar) return any_size();
    if (size.rows * size.columns != 4 || choices_.one_in(2)) return {};
    return size.kind == Class::vector ? matrix_size(2, 2) : vector_size(4);
  }

  Options any_modifiers(const Source& x, const Size& result) {
    Options modifiers = choices_.one_in(15) ? units("m", "cm") : Options();
    modifiers.normalize = choices_.one_in(4);
    modifiers.project = result.kind == Class::vector && result.columns == 4 &&
                        is_floating_type(x.input.type().shape().component) && choices_.one_in(5);
    return modifiers;
  }

  Verb choose_componentwise_verb() {
    return choices_.pick({Verb::add, Verb::add, Verb::sub, Verb::mul_components});
  }

  /// Sets `nearest_even` in half of the steps that store a floating-point `x` in an integer.
  void choose_rounding(Step& step) {
    const Rule rule = field_of(step.out->type().shape().component).rule;
    if (is_floating_type(step.x.type().shape().component) &&
        (rule == Rule::sint || rule == Rule::uint) && choices_.one_in(2)) {
      step.modifiers.rounding = Rounding::nearest_even;
    }
  }

  /// A cast, a product or component-wise arithmetic.
  void add_plain(bool gives_value) {
    Verb verb = choices_.pick(
        {Verb::mul, Verb::mul, Verb::mul, Verb::add, Verb::add, Verb::mad, Verb::cast, Verb::cast});
    if (verb == Verb::add) verb = choose_componentwise_verb();
    if (gives_value && verb == Verb::cast) verb = Verb::mul;
    const Size size = any_size();
    Product sizes = {size, size, size};
    if (verb == Verb::mul) sizes = any_product();
    if (verb != Verb::mul && choices_.one_in(5)) (choices_.one_in(2) ? sizes.x : sizes.y) = Size();

    std::vector<Source> inputs = {sources_.any(sizes.x)};
    Step step{.verb = verb, .x = inputs[0].input};
    if (verb != Verb::cast) step.y = inputs.emplace_back(sources_.any(sizes.y)).input;
    if (verb == Verb::mad) {
      step.z = inputs.emplace_back(sources_.any(choices_.one_in(5) ? Size() : size)).input;
    }
    step.modifiers = any_modifiers(inputs[0], verb == Verb::cast ? sizes.x : sizes.out);
    if (verb == Verb::cast && choices_.one_in(6)) sizes.out = choose_other_class(sizes.x);
    const bool needs_all = verb == Verb::cast && sizes.out.kind != sizes.x.kind;
    if (!gives_value) step.out = any_output(needs_all ? sizes.out : cut(sizes.out), inputs);
    if (step.out) choose_rounding(step);
    if (const std::optional<Input> value = add(step)) {
      sources_.offer({.input = *value,
                      .size = sizes.out,
                      .varies = std::ranges::any_of(inputs, &Source::varies)});
    }
  }

  void add_bounds() {
    const Source x = sources_.any(any_size());
    if (!x.varies) {  // It has no elements of its own to bound.
      add({.x = x.input, .out = any_output(x.size, {x})});
      return;
    }
    const auto make_bound = [&] { return make_separate_output(cut(x.size), 1); };
    add({.verb = Verb::bounds, .x = x.input, .out = make_bound(), .high = make_bound()});
  }

  /// A cast from or to 64-bit integers, which no other step may use.
  void add_wide_integer_cast() {
    const Size size = any_size();
    const Type type = size.of(choices_.pick({Component::int64, Component::uint64}));
    const Attribute integers = attributes_.add_alone(type, attributes_.scene.count);
    const bool is_output = choices_.one_in(2);
    const Source x = is_output ? sources_.any(size) : Source{Input(integers.view)};
    add({.x = x.input, .out = is_output ? written(integers) : any_output(size, {x})});
  }

  /// Two steps that between them write every field of a packed word.
  void add_word_in_parts() {
    const Type type = word_of(choices_.pick({Component::snorm10_10_10_2, Component::unorm5_5_5_1,
                                             Component::unorm4_4_4_4, Component::srgb8x4}));
    const Source parts[] = {sources_.any(vector_size(3)), sources_.any(Size())};
    const Output word = written(attributes_.add(type, true));
    const Swizzle order = any_mask(4, 4);
    const Swizzle masks[] = {{3, {order.picks[0], order.picks[1], order.picks[2]}},
                             {1, {order.picks[3]}}};
    for (std::size_t i = 0; i < 2; ++i) {
      Output out = word;
      out.select(masks[i]);
      add({.x = parts[i].input, .out = out, .modifiers = {.normalize = choices_.one_in(2)}});
    }
  }

  void add_scatter() {
    const Size size = any_size();
    const Source x = sources_.any(size);
    const std::size_t count = attributes_.scene.count;
    const bool rising = choices_.one_in(2);
    const std::size_t entries = rising ? 2 * count + 1 : choices_.between(1, 100);
    const View indices =
        attributes_.add(rising ? index_type(4, 1) : sources_.any_index_type(1), false).view;
    sources_.fill_indices(indices, entries);
    const Accessor where(indices);
    for (std::size_t i = 0; rising && i < count; ++i) {
      where.set(i, 0, {Component::uint32, 2 * i + attributes_.values.below(2)});
    }
    const Output table = make_separate_output(size, entries);
    const Output out = indexed(table, Input(indices));
    if (choices_.one_in(2)) {
      add({.x = x.input, .out = out, .modifiers = any_modifiers(x, size)});
    } else {
      // A product with a scalar keeps the shape of the table.
      const Verb verb = size.kind == Class::scalar && choices_.one_in(2)
                            ? Verb::mul
                            : choose_componentwise_verb();
      if (choices_.one_in(4)) {
        add({.verb = Verb::mad,
             .x = x.input,
             .y = sources_.any(Size()).input,
             .out = out,
             .z = out});
      } else {
        add({.verb = verb, .x = out, .y = x.input, .out = out});
      }
    }
  }

  void add_hierarchy() {
    const bool multiplies = choices_.one_in(2);
    const Size size = multiplies ? matrix_size(4, 4) : any_size();
    const bool affine = multiplies && choices_.one_in(2);
    const Source local = sources_.any(size);
    const std::size_t index_bytes = choices_.pick<std::size_t>({1, 2, 4});
    const View parents = attributes_.add(index_type(index_bytes, 1, true), false).view;
    fill_parents(parents, choices_.pick<std::size_t>({1, 8, 1000}));
    const Attribute table =
        attributes_.add(attributes_.type_for(affine ? matrix_size(4, 3) : size), true);
    tables_.push_back(table.place);

    Input above = parent(Input(table.view), Input(parents));
    if (affine) above.extend(Extension::affine);
    Step step{multiplies ? Verb::mul : choose_componentwise_verb(), local.input, above,
              written(table)};
    if (choices_.one_in(2)) std::swap(step.x, *step.y);
    add(step);
  }

  /// Each parent is at most `reach` elements back, unless its type cannot count that far.
  void fill_parents(const View& parents, std::size_t reach) {
    Random& values = attributes_.values;
    const Accessor batch(parents);
    const std::uint64_t all_bits = field_of(batch.component(0)).mask();
    for (std::size_t i = 0; i < parents.buffer.count; ++i) {
      const std::size_t end = std::min<std::uint64_t>(i, all_bits / 2);
      const bool root = i == 0 || values.one_in(4);
      const std::uint64_t index =
          root ? all_bits - values.below(3) : end - values.between(1, std::min(end, reach));
      batch.set(i, 0, {batch.component(0), index});
    }
  }

  std::optional<Input> add(const Step& step) { return attributes_.scene.listed.add(step); }

  Attributes attributes_;
  Random& choices_ = attributes_.choices;
  Sources sources_{attributes_};
  std::vector<Place> tables_;
};

}  // namespace

Scene make_scene(const Recipe& recipe) {
  const Needs needs = SceneMaker(recipe, nullptr).needs();
  return SceneMaker(recipe, &needs).take();
}

}  // namespace mulcast::test
