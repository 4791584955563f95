#include "tests/passes/follow.hpp"

#include "tests/passes/values.hpp"
#include "tests/support/slots.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace mulcast::test {
namespace {

using Elements = std::vector<std::size_t>;

ValueList gather(const View& view, const Elements& elements) {
  const Accessor batch(view);
  ValueList values{view.type};
  for (const std::size_t i : elements) {
    for (std::size_t c = 0; c < batch.components(); ++c) values.numbers.push_back(batch.get(i, c));
  }
  return values;
}

std::int64_t index_at(const Indices& indices, std::size_t element) {
  return static_cast<std::int64_t>(value_of(Accessor(indices).get(element, 0)));
}

std::size_t entry_of(const Output& out, std::size_t element) {
  return out.indices() ? index_at(*out.indices(), element) : element;
}

/// The entries that `elements` use. Entry 0 stands in for one outside the table, which only a root
/// or a weight of 0 may have.
Elements entries_of(const Lookup& lookup, const Elements& elements, std::size_t table_size) {
  Elements entries;
  if (lookup.kind == Lookup::Kind::repeated_evenly) {
    for (const std::size_t i : elements) entries.push_back(i / lookup.indices.buffer.count);
    return entries;
  }
  const Accessor indices(lookup.indices);
  if (lookup.kind == Lookup::Kind::repeated) {
    Elements served;
    for (std::size_t k = 0; k < table_size; ++k)
      served.resize(served.size() + indices.get(k, 0).bits, k);
    for (const std::size_t i : elements) entries.push_back(served.at(i));
    return entries;
  }
  if (lookup.kind == Lookup::Kind::segmented) {
    Elements served;
    for (std::size_t k = 0; k < table_size; ++k) served.resize(indices.get(k + 1, 0).bits, k);
    for (const std::size_t i : elements) entries.push_back(served.at(i));
    return entries;
  }
  for (const std::size_t i : elements) {
    for (std::size_t k = 0; k < indices.components(); ++k) {
      const double index = value_of(indices.get(i, k));
      const bool inside = index >= 0 && index < static_cast<double>(table_size);
      entries.push_back(inside ? static_cast<std::size_t>(index) : 0);
    }
  }
  return entries;
}

/// The number of entries that `x` has inside its first `depth` lookups.
std::size_t size_of(const Input& x, std::size_t depth) {
  if (depth > 0) return x.lookups()[depth - 1].indices.buffer.count;
  return (x.pose() != nullptr ? x.pose()->parts[0] : x).view().buffer.count;
}

bool is_parent(const Input& x) {
  return !x.lookups().empty() && x.lookups().back().kind == Lookup::Kind::parent;
}

/// Null unless an operand of `step` is a `parent`.
const Indices* parents_of(const Step& step) {
  const Input& operand = step.y && is_parent(*step.y) ? *step.y : step.x;
  return is_parent(operand) ? &operand.lookups().back().indices : nullptr;
}

class Follower {
 public:
  Follower(const std::vector<Step>& steps, Range range)
      : range_(range), open_(range.first + range.count) {
    for (const Step& step : steps) {
      keep_uniforms(step.x);
      if (step.y) keep_uniforms(*step.y);
      if (step.z) keep_uniforms(*step.z);
    }
    for (const Step& step : steps) take(step);
    result_.elements = static_cast<std::size_t>(std::ranges::count(open_, true));
  }

  [[nodiscard]] const OpenResults& result() const { return result_; }

 private:
  /// A uniform as it was before the pass, or the value of a step for each element of the range.
  struct Kept {
    View view;
    ValueList values;
  };

  void keep_uniforms(const Input& x) {
    if (x.view().buffer.layout == Layout::uniform)
      kept_.push_back({x.view(), gather(x.view(), {0})});
    for (const Lookup& lookup : x.lookups()) {
      if (lookup.weights) keep_uniforms(Input(*lookup.weights));
    }
    if (x.pose() == nullptr) return;
    for (const Input& part : x.pose()->parts) keep_uniforms(part);
  }

  [[nodiscard]] ValueList stored(const Input& x, const Elements& elements) const {
    if (x.pose() != nullptr) {
      const auto& [translations, rotations, scales] = x.pose()->parts;
      return poses(read(translations, elements), read(rotations, elements), read(scales, elements));
    }
    const View& view = x.view();
    for (const auto& [kept, all] : kept_) {
      if (kept.buffer != view.buffer || kept.type != view.type) continue;
      ValueList values{all.type};
      for (const std::size_t i : elements) {
        const std::size_t at = view.buffer.layout == Layout::uniform ? 0 : i - range_.first;
        for (std::size_t c = 0; c < all.components(); ++c) values.numbers.push_back(all.at(at, c));
      }
      return values;
    }
    return gather(view, elements);
  }

  [[nodiscard]] ValueList looked_up(const Input& x, std::size_t depth,
                                    const Elements& elements) const {
    if (depth == 0) return stored(x, elements);
    const Lookup& lookup = x.lookups()[depth - 1];
    ValueList entries =
        looked_up(x, depth - 1, entries_of(lookup, elements, size_of(x, depth - 1)));
    if (!lookup.weights) return entries;
    return blends(entries, lookup.indices.width, read(Input(*lookup.weights), elements));
  }

  [[nodiscard]] ValueList read(const Input& x, const Elements& elements) const {
    ValueList values = rearranged(looked_up(x, x.lookups().size(), elements), x.view().arrangement);
    values.extension = x.extension();
    return values;
  }

  void take(const Step& step) {
    Elements elements(range_.count);
    std::iota(elements.begin(), elements.end(), range_.first);
    if (step.verb == Verb::bounds) {
      const ValueList x = read(step.x, elements);
      store_bound(x, false, *step.out);
      store_bound(x, true, *step.high);
    } else if (step.out && (step.out->indices() || parents_of(step) != nullptr)) {
      for (const std::size_t i : elements) compute(step, {i});  // Each sees the ones before it.
    } else {
      compute(step, elements);
    }
  }

  void compute(const Step& step, const Elements& elements) {
    ValueList x = read(step.x, elements);
    std::optional<ValueList> y;
    if (step.y) y = read(*step.y, elements);
    if (const Indices* parents = parents_of(step)) {
      const std::int64_t parent = index_at(*parents, elements[0]);
      if (parent >= 0) {
        if (open_[parent]) open_[elements[0]] = true;
      } else {
        x = is_parent(step.x) ? promoted_with(*y, x) : promoted_with(x, *y);
        y.reset();
      }
    }
    if (y && step.verb != Verb::mul) {
      const Operation operation = step.verb == Verb::add   ? Operation::add
                                  : step.verb == Verb::sub ? Operation::subtract
                                                           : Operation::multiply;
      x = step.z ? scale_and_add(x, *y, read(*step.z, elements))
                 : combine_components(operation, x, *y);
      y.reset();
    }

    const ValueList* const factor = y ? &*y : nullptr;
    if (step.out) {
      const ValueList copied = copied_fields(step, elements);
      const Rearranged how(step.out->type(), step.out->view().arrangement);
      store(results(x, factor, how.type, step.modifiers), *step.out, how.sources, elements);
      if (!copied.numbers.empty()) keep_codes(copied, *step.out, how.sources, elements);
      return;
    }
    ValueList value{y ? product_type(x, *y) : x.type};
    for (const Expected& each : results(x, factor, value.type, step.modifiers)) {
      if (each.low != each.high) open_[elements[value.count()]] = true;
      value.numbers.push_back(each.value);
    }
    kept_.push_back({step.value->view(), std::move(value)});
  }

  /// The fields that a plain cast moves from one packed word to another, or else none.
  [[nodiscard]] ValueList copied_fields(const Step& step, const Elements& elements) const {
    const auto is_word = [](const Type& type) { return is_packed_type(type.shape().component); };
    const Options& modifiers = step.modifiers;
    const bool normalizes = modifiers.normalize && step.out->view().arrangement.swizzle.count != 1;
    if (step.verb != Verb::cast || !is_word(step.x.type()) || !is_word(step.out->type()) ||
        normalizes || modifiers.project || !modifiers.to_unit.is_none()) {
      return {};
    }
    const ValueList x = looked_up(step.x, step.x.lookups().size(), elements);
    const Rearranged how(x.type, step.x.view().arrangement);
    ValueList fields{how.type};
    for (std::size_t i = 0; i < x.count(); ++i) {
      for (const std::size_t c : how.sources) fields.numbers.push_back(x.at(i, c));
    }
    return fields;
  }

  /// A swizzle goes through floats here, in which the two snorm codes of -1 are one. So this stores
  /// those fields again, directly.
  static void keep_codes(const ValueList& fields, const Output& out,
                         const std::vector<std::size_t>& places, const Elements& elements) {
    const Accessor batch(out.view());
    const bool broadcast = fields.components() == 1;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      for (std::size_t k = 0; k < places.size() && (broadcast || k < fields.components()); ++k) {
        const Number field = fields.at(i, broadcast ? 0 : k);
        const std::size_t c = places[k];
        if (field_of(batch.component(c)).rule != Rule::snorm) continue;
        batch.set(entry_of(out, elements[i]), c,
                  convert(field, batch.component(c), batch.field(c)));
      }
    }
  }

  void store(const std::vector<Expected>& expected, const Output& out,
             const std::vector<std::size_t>& places, const Elements& elements) {
    const Accessor batch(out.view());
    auto each = expected.begin();
    for (const std::size_t i : elements) {
      const std::size_t entry = entry_of(out, i);
      for (const std::size_t c : places) {
        const Number value = each->value;
        if (each->low != each->high || std::isnan(value_of(value))) open_[i] = true;
        const bool is_field = value.component != batch.component(c);
        batch.set(entry, c, is_field ? convert(value, batch.component(c), batch.field(c)) : value);
        if (open_[i]) leave_open(batch, entry, c);
        ++each;
      }
    }
  }

  void store_bound(const ValueList& x, bool is_high, const Output& out) {
    const std::vector<Number> bound = extremes(x, is_high);
    const std::size_t bound_columns =
        promoted_with({x.type, {}, x.extension}, x).type.shape().columns;
    const Rearranged how(out.type(), out.view().arrangement);
    const std::size_t columns = how.type.shape().columns;
    const Accessor batch(out.view());

    // The output takes the upper-left block.
    std::vector<Number> values(batch.components());
    for (std::size_t i = 0; i < how.sources.size(); ++i) {
      values[how.sources[i]] = bound[i / columns * bound_columns + i % columns];
    }
    const std::vector<Number> nearest = convert(values, slots_of(out.type()));
    for (const std::size_t c : how.sources) {
      const Number stored = round_outward(nearest[c], value_of(values[c]), is_high);
      batch.set(0, c, stored);
      const bool open = std::isnan(value_of(stored)) || std::ranges::contains(open_, true);
      if (open) leave_open(batch, 0, c);
    }
  }

  void leave_open(const Accessor& batch, std::size_t entry, std::size_t c) {
    result_.bytes.emplace_back(batch.address(entry, c), size_bytes(batch.component(c)));
  }

  Range range_;
  std::vector<bool> open_;
  std::vector<Kept> kept_;
  OpenResults result_;
};

}  // namespace

OpenResults follow(const std::vector<Step>& steps, Range range) {
  return Follower(steps, range).result();
}

}  // namespace mulcast::test
