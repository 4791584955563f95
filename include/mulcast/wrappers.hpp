// The run-time view of each wrapper, and its shape where the compiler knows that.
#pragma once

#include <mulcast/binding.hpp>

#include <optional>
#include <type_traits>

namespace mulcast::detail {

/// For wrappers that only make sense on what a call reads.
struct ReadOnly {
  template <class Self>
  static Output output(Self& /*wrapper*/) {
    static_assert(sizeof(Self) == 0,
                  "mulcast: of the wrappers, an output takes only swizzle, transposed and indexed");
    return {Type(), Buffer()};
  }
};

template <class Source, Extension E>
struct Binding<Extended<Source, E>> : ReadOnly {
  static constexpr std::optional<Ruling> ruling =
      apply_rule([](Shape x) { return extended(x, E); }, BindingOf<Source>::ruling);

  static void each_part(const auto& x, const auto& visit) { visit(x.source); }
  static Input input(const Extended<Source, E>& x) {
    Input view = BindingOf<Source>::input(x.source);
    view.extend(E);
    return view;
  }
};

template <class Source, Swizzle Known>
struct Binding<Swizzled<Source, Known>> {
  static constexpr std::optional<Ruling> ruling =
      Known.count == 0
          ? std::nullopt
          : apply_rule([](Shape x) { return swizzled(x, Known); }, BindingOf<Source>::ruling);

  static void each_part(const auto& x, const auto& visit) { visit(x.source); }
  static Input input(const Swizzled<Source, Known>& x) {
    Input view = BindingOf<Source>::input(x.source);
    view.select(x.swizzle);
    return view;
  }
  static Output output(auto& x) {
    require<Known.repeats_a_component() ? Fault::written_twice : Fault::none>();
    Output view = BindingOf<Source>::output(x.source);
    view.select(x.swizzle);
    return view;
  }
};

template <class Source>
struct Binding<Transposed<Source>> {
  static constexpr std::optional<Ruling> ruling =
      apply_rule(transpose_of, BindingOf<Source>::ruling);

  static void each_part(const auto& x, const auto& visit) { visit(x.source); }
  static Input input(const Transposed<Source>& x) {
    Input view = BindingOf<Source>::input(x.source);
    view.transpose();
    return view;
  }
  static Output output(auto& x) {
    Output view = BindingOf<Source>::output(x.source);
    view.transpose();
    return view;
  }
};

/// What the wrappers that look up a table share.
template <class Table>
struct TableBinding : ReadOnly {
  static constexpr std::optional<Ruling> ruling = BindingOf<Table>::ruling;

  static void each_part(const auto& x, const auto& visit) {
    visit(x.table);
    if constexpr (requires { x.indices; }) visit(x.indices);
    if constexpr (requires { x.offsets; }) visit(x.offsets);
    if constexpr (requires { x.weights; }) visit(x.weights);
  }
  static Input looked_up(const std::remove_reference_t<Table>& table, Lookup lookup) {
    Input view = BindingOf<Table>::input(table);
    view.look_up(std::move(lookup));
    return view;
  }
};

template <class Table, class IndexBatch>
struct Binding<Indexed<Table, IndexBatch>> : TableBinding<Table> {
  static Input input(const Indexed<Table, IndexBatch>& x) {
    return Binding::looked_up(x.table, {indices_of<1>(x.indices), std::nullopt});
  }
  static Output output(auto& x) {
    Output view = BindingOf<Table>::output(x.table);
    view.look_up(indices_of<1>(x.indices));
    return view;
  }
};

template <class Table, class IndexBatch, class Weights>
struct Binding<Blended<Table, IndexBatch, Weights>> : TableBinding<Table> {
  static Input input(const Blended<Table, IndexBatch, Weights>& x) {
    const Input weights = BindingOf<Weights>::input(x.weights);
    Input view =
        Binding::looked_up(x.table, {indices_of<Lookup::max_width>(x.indices), weights.view()});
    if (weights.extension() != Extension::none || !weights.lookups().empty()) view.refuse();
    return view;
  }
};

/// The part of `repeated(table, times)` that `each_part` gives for `times`.
template <class Integer>
struct RepeatCount {
  const Integer* variable;  ///< Null if the count was an rvalue.
};

template <class Table, class Counts>
struct Binding<Repeated<Table, Counts>> : TableBinding<Table> {
  using Count = std::remove_cvref_t<Counts>;
  static constexpr bool is_even = std::is_integral_v<Canonical<Count>>;

  static void each_part(const auto& x, const auto& visit) {
    visit(x.table);
    if constexpr (is_even) {
      visit(RepeatCount<Count>{std::is_reference_v<Counts> ? &x.counts : nullptr});
    } else {
      visit(x.counts);
    }
  }
  static Input input(const Repeated<Table, Counts>& x) {
    if constexpr (is_even) {
      const Buffer times{Layout::repeat_count, nullptr, static_cast<std::size_t>(x.counts)};
      return Binding::looked_up(x.table, {Lookup::Kind::repeated_evenly, Indices{times}});
    } else {
      return Binding::looked_up(x.table, {Lookup::Kind::repeated, indices_of<1>(x.counts)});
    }
  }
};

template <class Table, class Offsets>
struct Binding<Segmented<Table, Offsets>> : TableBinding<Table> {
  static Input input(const Segmented<Table, Offsets>& x) {
    return Binding::looked_up(x.table, {Lookup::Kind::segmented, indices_of<1>(x.offsets)});
  }
};

template <class Table, class IndexBatch>
struct Binding<Parents<Table, IndexBatch>> : TableBinding<Table> {
  static Input input(const Parents<Table, IndexBatch>& x) {
    return Binding::looked_up(x.table, {Lookup::Kind::parent, indices_of<1>(x.indices)});
  }
};

template <class Translations, class Rotations, class Scales>
struct Binding<Posed<Translations, Rotations, Scales>> : ReadOnly {
  static constexpr std::optional<Ruling> ruling =
      apply_rule(pose, BindingOf<Translations>::ruling, BindingOf<Rotations>::ruling,
                 BindingOf<Scales>::ruling);

  static void each_part(const auto& x, const auto& visit) {
    visit(x.translations);
    visit(x.rotations);
    visit(x.scales);
  }
  static Input input(const Posed<Translations, Rotations, Scales>& x) {
    return Input::pose(mulcast::input(x.translations), mulcast::input(x.rotations),
                       mulcast::input(x.scales));
  }
};

}  // namespace mulcast::detail
