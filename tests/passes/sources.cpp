#include "tests/passes/sources.hpp"

#include "tests/support/slots.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace mulcast::test {
namespace {

bool operator==(const Size& a, const Size& b) {
  return a.kind == b.kind && a.rows == b.rows && a.columns == b.columns;
}

std::optional<Source> one_of(const std::vector<Source>& sources, const Size& size, Random& random) {
  std::vector<const Source*> fitting;
  for (const Source& source : sources) {
    if (source.size == size) fitting.push_back(&source);
  }
  if (fitting.empty()) return std::nullopt;
  return *random.pick(fitting);
}

void append(std::vector<Place>& places, const std::vector<Place>& more) {
  places.insert(places.end(), more.begin(), more.end());
}

bool overlaps_any(const std::vector<Place>& places, const Place& place) {
  return std::ranges::any_of(places, [&](const Place& other) { return other.meets(place); });
}

/// Past the end of every table here, or negative.
Number junk_index(Component component, Random& random) {
  return {component, random.one_in(2) ? 100 : field_of(component).mask()};
}

}  // namespace

bool Sources::draw_wrapper(std::size_t odds) {
  return choices_.one_in(attributes_.has_dense_wrappers ? 2 : odds);
}

Source Sources::any(const Size& size) {
  const std::optional<Source> again = one_of(taken_, size, choices_);
  if (again && choices_.one_in(2)) return *again;
  Source source = extended(size);
  source.size = size;
  return taken_.emplace_back(source);
}

Source Sources::extended(const Size& size) {
  if (size.kind == Class::vector && size.columns > 1 && draw_wrapper(3)) {
    Source source = rearranged(vector_size(size.columns - 1));
    source.input.extend(choices_.pick({Extension::point, Extension::direction}));
    return source;
  }
  if (size == matrix_size(4, 4) && choices_.one_in(2)) {
    Source source = rearranged(choices_.pick({matrix_size(4, 3), matrix_size(3, 4)}));
    source.input.extend(Extension::affine);
    if (choices_.one_in(4)) source.input.transpose();
    return source;
  }
  return rearranged(size);
}

Source Sources::rearranged(const Size& size) {
  if (size == vector_size(1) || !choices_.one_in(4)) return looked_up(size);
  if (size.kind == Class::matrix) {
    Source source = looked_up(matrix_size(size.columns, size.rows));
    source.input.transpose();
    return source;
  }
  const std::size_t columns = choices_.between(2, 4);
  Source source = looked_up(vector_size(static_cast<int>(columns)));
  Swizzle swizzle{static_cast<std::uint8_t>(size.columns)};
  for (int i = 0; i < size.columns; ++i) {
    swizzle.picks[i] = static_cast<std::uint8_t>(choices_.below(columns));
  }
  source.input.select(swizzle);
  return source;
}

Source Sources::stored(const Size& size) {
  if (size == matrix_size(4, 3) && choices_.one_in(3)) {
    const Source parts[] = {rearranged(vector_size(3)), rearranged(vector_size(4)),
                            rearranged(choices_.pick({Size(), vector_size(3)}))};
    Source source{.input = trs(parts[0].input, parts[1].input, parts[2].input), .varies = false};
    for (const Source& part : parts) {
      append(source.places, part.places);
      append(source.lookup_places, part.lookup_places);
      append(source.uniform_places, part.uniform_places);
      source.varies = source.varies || part.varies;
    }
    return source;
  }
  const std::optional<Source> value = one_of(step_values_, size, choices_);
  if (value && !choices_.one_in(3)) return *value;
  const Type type = attributes_.type_for(size);
  if (choices_.one_in(size.kind == Class::matrix ? 2 : 6)) {
    return {.input = Input(attributes_.add_uniform(type).view), .varies = false};
  }

  std::optional<Attribute> batch;
  if (choices_.one_in(4)) batch = attributes_.over(type);
  if (!batch && !choices_.one_in(3)) batch = attributes_.earlier(size);
  if (!batch) batch = attributes_.add(type, false);
  const View& view = batch->view;
  if (view.buffer.layout == Layout::strided && choices_.one_in(8) &&
      !overlaps_any(written_places_, batch->place)) {
    // The first element as a uniform, which this step or a later one may overwrite.
    attributes_.found.least_count = 1;
    return {.input = Input::uniform(view.type, view.buffer.data),
            .uniform_places = {batch->place},
            .varies = false};
  }
  return {.input = Input(view), .places = {batch->place}};
}

/// A table that is itself the result of `indexed` or `blend`.
Input Sources::make_nested_table(const Size& size, std::size_t entries) {
  const std::size_t inner_entries = choices_.between(1, 9);
  const bool blends = choices_.one_in(2);
  const std::size_t width = blends ? choices_.between(1, 4) : 1;
  const Input inner =
      size == matrix_size(4, 3) && choices_.one_in(2)
          ? make_pose_table(inner_entries)
          : Input(attributes_.add_alone(attributes_.type_for(size), inner_entries).view);
  const Input indices(attributes_.add_alone(any_index_type(width), entries).view);
  fill_indices(indices.view(), inner_entries);
  if (!blends) return indexed(inner, indices);
  const auto weight_count = static_cast<int>(width > 1 && choices_.one_in(3) ? width - 1 : width);
  const Type weight_type = attributes_.type_for(vector_size(weight_count));
  return blend(inner, indices, Input(attributes_.add_alone(weight_type, entries).view));
}

Input Sources::make_pose_table(std::size_t entries) {
  const auto make_part = [&](const Size& size, bool is_uniform) {
    const Type type = attributes_.type_for(size);
    return Input(
        (is_uniform ? attributes_.add_uniform(type) : attributes_.add_alone(type, entries)).view);
  };
  const Input translations = make_part(vector_size(3), false);
  const Input rotations = make_part(vector_size(4), choices_.one_in(4));
  const Size scale_size = choices_.pick({Size(), vector_size(3)});
  return trs(translations, rotations, make_part(scale_size, choices_.one_in(4)));
}

Input Sources::table(const Size& size, std::size_t entries) {
  if (choices_.one_in(5)) return make_nested_table(size, entries);
  if (size == matrix_size(4, 3) && choices_.one_in(4)) return make_pose_table(entries);
  return Input(attributes_.add_alone(attributes_.type_for(size), entries).view);
}

Source Sources::repeated(const Size& size) {
  const std::size_t count = attributes_.scene.count;
  if (choices_.one_in(3)) {
    const auto times = choices_.pick<std::size_t>({1, 2, 3, 4, 12});
    attributes_.found.count_multiple = 12;
    const Input entries = table(size, (count + times - 1) / times);
    if (!choices_.one_in(4)) return {mulcast::repeated(entries, times)};
    const View uniform_count = attributes_.add_uniform(any_index_type(1)).view;
    const Accessor stored_count(uniform_count);
    stored_count.set(0, 0, {stored_count.component(0), times});
    return {mulcast::repeated(entries, Input(uniform_count))};
  }
  const auto most = choices_.pick<std::size_t>({2, 9, 100});
  std::vector<std::size_t> counts;
  for (std::size_t left = count; left > 0 || counts.empty(); left -= counts.back()) {
    counts.push_back(std::min(left, values_.between(0, most)));
  }
  if (choices_.one_in(2)) {
    const Type offset_type = index_type(4, 1, choices_.one_in(3));
    const View offsets = attributes_.add_alone(offset_type, counts.size() + 1).view;
    const Accessor stored_offsets(offsets);
    for (std::size_t k = 0, offset = 0; k <= counts.size(); ++k) {
      stored_offsets.set(k, 0, {stored_offsets.component(0), offset});
      if (k < counts.size()) offset += counts[k];
    }
    return {segmented(table(size, counts.size()), Input(offsets))};
  }
  const View view = attributes_.add_alone(any_index_type(1), counts.size()).view;
  const Accessor stored_counts(view);
  for (std::size_t k = 0; k < counts.size(); ++k) {
    stored_counts.set(k, 0, {stored_counts.component(0), counts[k]});
  }
  return {mulcast::repeated(table(size, counts.size()), Input(view))};
}

Source Sources::looked_up(const Size& size) {
  if (!draw_wrapper(size.kind == Class::matrix ? 3 : 8)) return stored(size);
  if (choices_.one_in(3)) return repeated(size);
  if (choices_.one_in(10)) return make_uniform_lookup(size);

  const bool has_uniform_table = choices_.one_in(12);
  const std::size_t entries = has_uniform_table ? 1 : choices_.between(1, 40);
  const bool blends = choices_.one_in(2);
  const std::size_t width =
      blends ? choices_.between(1, choices_.pick<std::size_t>({4, 4, 16})) : 1;
  Source source{has_uniform_table ? Input(attributes_.add_uniform(attributes_.type_for(size)).view)
                                  : table(size, entries)};
  const Attribute indices = attributes_.add(any_index_type(width), false);
  source.lookup_places.push_back(indices.place);
  if (choices_.one_in(5)) {
    replace({indices, entries});  // Until that step they are out of range.
  } else {
    fill_indices(indices.view, entries);
  }
  if (choices_.one_in(5)) replacements_.push_back({indices, entries});
  if (blends) {
    add_weights(source, indices.view, entries);
  } else {
    source.input = indexed(source.input, Input(indices.view));
  }
  return source;
}

/// One set of indices for all elements.
Source Sources::make_uniform_lookup(const Size& size) {
  const std::size_t entries = choices_.between(1, 40);
  const bool blends = choices_.one_in(2);
  const std::size_t width = blends ? choices_.between(1, 4) : 1;
  Source source{.input = table(size, entries), .varies = false};
  const View indices = attributes_.add_uniform(any_index_type(width)).view;
  fill_indices(indices, entries);
  if (blends) {
    add_any_weights(source, indices, width);
  } else {
    source.input = indexed(source.input, Input(indices));
  }
  return source;
}

/// Blends with weights that may be a uniform, the value of a step, or a swizzle of any batch.
void Sources::add_any_weights(Source& source, const View& indices, std::size_t weight_count) {
  const bool is_swizzled = choices_.one_in(3);
  Source weights = stored(vector_size(is_swizzled ? 4 : static_cast<int>(weight_count)));
  if (is_swizzled) weights.input.select(Swizzle::parse("wyxz", weight_count));
  append(source.lookup_places, weights.places);
  append(source.lookup_places, weights.uniform_places);
  append(source.uniform_places, weights.uniform_places);
  source.input = blend(source.input, Input(indices), weights.input);
}

void Sources::add_weights(Source& source, const View& indices, std::size_t entries) {
  std::size_t width = indices.type.shape().components;
  if (width > 1 && choices_.one_in(3)) --width;
  if (width <= 4 && choices_.one_in(3)) return add_any_weights(source, indices, width);

  const Type type = width <= 4 ? attributes_.type_for(vector_size(static_cast<int>(width)), false)
                               : *Type::array(attributes_.type_for(Size()), width);
  const Attribute weights = attributes_.add(type, false);
  const Accessor shares(weights.view);
  const Accessor picks(indices);
  for (std::size_t i = 0; i < indices.buffer.count; ++i) {
    for (std::size_t k = 0; k < width; ++k) {
      if (!values_.one_in(4)) continue;
      shares.set(i, k, {shares.component(k), 0});
      if (entries % 2 == 0) picks.set(i, k, junk_index(picks.component(k), values_));
    }
  }
  source.lookup_places.push_back(weights.place);
  source.input = blend(source.input, Input(indices), Input(weights.view));
}

Type Sources::any_index_type(std::size_t width) {
  const auto bytes = choices_.pick<std::size_t>({1, 2, 4});
  return index_type(bytes, width, choices_.one_in(3));
}

void Sources::fill_indices(const View& indices, std::size_t entries) {
  const Accessor batch(indices);
  for (std::size_t i = 0; i < indices.buffer.count; ++i) {
    for (std::size_t k = 0; k < batch.components(); ++k) {
      batch.set(i, k, {batch.component(k), values_.below(entries)});
    }
  }
}

void Sources::record_write(const Place& place) {
  written_places_.push_back(place);
  std::erase_if(taken_,
                [&](const Source& source) { return overlaps_any(source.uniform_places, place); });
}

void Sources::overwrite(const Place& place) {
  record_write(place);
  std::erase_if(taken_,
                [&](const Source& source) { return overlaps_any(source.lookup_places, place); });
}

void Sources::replace(const Replacement& replacement) {
  const View& indices = replacement.indices.view;
  const View others = attributes_.add_alone(indices.type, indices.buffer.count).view;
  fill_indices(others, replacement.entries);
  attributes_.scene.memory.note_written(replacement.indices.place.buffer);
  record_write(replacement.indices.place);
  attributes_.scene.listed.add({.x = Input(others), .out = Output(indices.type, indices.buffer)});
}

void Sources::replace_indices() {
  for (const Replacement& replacement : replacements_) replace(replacement);
  replacements_.clear();
}

}  // namespace mulcast::test
