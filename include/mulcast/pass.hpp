// Several steps over the same elements, in one walk through memory.
#pragma once

#include <mulcast/batch.hpp>
#include <mulcast/pass_storage.hpp>
#include <mulcast/prepared_pass.hpp>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace mulcast {
namespace detail {

/// The operands of one step, which lie in the `PassStorage`.
struct Operands {
  Input* x;
  Input* y = nullptr;
  Input* z = nullptr;
  Output* out = nullptr;
  Output* high = nullptr;
};

/// What may change about a container or a repeat count between two runs.
struct ObjectState {
  const void* address;  ///< Of the first element or plane. Null for a repeat count.
  std::size_t count;

  friend bool operator==(const ObjectState&, const ObjectState&) = default;
};

/// A container or a repeat count that a pass reads again at each run.
struct ObjectReference {
  const void* address;
  ObjectState (*read_state)(const void* address);

  [[nodiscard]] ObjectState get_state() const { return read_state(address); }
  friend bool operator==(const ObjectReference&, const ObjectReference&) = default;
};

template <class X>
ObjectReference refer_to_batch(const X& batch) {
  return {std::addressof(batch), [](const void* address) {
            const Buffer buffer = buffer_of(*static_cast<const X*>(address));
            // An `Soa` keeps the address of its list of planes when it is reallocated.
            return ObjectState{OwnsPlanes<X> ? buffer.plane(0) : buffer.data, buffer.count};
          }};
}

/// Returns the number of buffers in a view, counting its indices, weights and `trs` parts.
std::size_t count_buffers(const Input& view);

template <class X>
concept NotOptions = !std::is_same_v<std::remove_cvref_t<X>, Options>;

}  // namespace detail

/// A list of steps that gives the bytes they would give as separate calls, in order. It reads and
/// writes each record once, and computes equal operands once.
///
/// A step's last argument holds its modifiers: `project`, `normalize`, `allow_fma`, `rounding`,
/// `match_members` and the units.
/// A pass refers to an lvalue and keeps an rvalue, so pass a copy of a loop variable: `auto(w)`.
/// Adding a step cannot fail: `run` reports it.
class Pass {
 public:
  static constexpr std::size_t max_steps = 256;

  Pass() = default;
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  Pass(Pass&&) noexcept = default;
  Pass& operator=(Pass&&) noexcept = default;
  ~Pass() = default;

  template <class X, class Y, detail::NotOptions Out>
  void mul(X&& x, Y&& y, Out&& out, const Options& modifiers = default_options) {
    static_cast<void>(detail::multiplies<X, Y, Out>);
    add_step(detail::Verb::mul, modifiers,
             {read(std::forward<X>(x)), read(std::forward<Y>(y)), nullptr,
              write(std::forward<Out>(out))});
  }

  template <class X, class Y, detail::NotOptions Out>
  void add(X&& x, Y&& y, Out&& out, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Out>);
    add_step(detail::Verb::add, modifiers,
             {read(std::forward<X>(x)), read(std::forward<Y>(y)), nullptr,
              write(std::forward<Out>(out))});
  }

  template <class X, class Y, detail::NotOptions Out>
  void sub(X&& x, Y&& y, Out&& out, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Out>);
    add_step(detail::Verb::sub, modifiers,
             {read(std::forward<X>(x)), read(std::forward<Y>(y)), nullptr,
              write(std::forward<Out>(out))});
  }

  template <class X, class Y, detail::NotOptions Out>
  void mul_components(X&& x, Y&& y, Out&& out, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Out>);
    add_step(detail::Verb::mul_components, modifiers,
             {read(std::forward<X>(x)), read(std::forward<Y>(y)), nullptr,
              write(std::forward<Out>(out))});
  }

  template <class X, class Scale, class Bias, detail::NotOptions Out>
  void mad(X&& x, Scale&& scale, Bias&& bias, Out&& out,
           const Options& modifiers = default_options) {
    static_cast<void>(detail::scales_and_adds<X, Scale, Bias, Out>);
    add_step(detail::Verb::mad, modifiers,
             {read(std::forward<X>(x)), read(std::forward<Scale>(scale)),
              read(std::forward<Bias>(bias)), write(std::forward<Out>(out))});
  }

  /// With no output, a step gives its result, which later steps of this pass take as an operand.
  template <class X, class Y>
  [[nodiscard]] Input mul(X&& x, Y&& y, const Options& modifiers = default_options) {
    static_cast<void>(detail::multiplies<X, Y, Output>);
    return add_value_step(detail::Verb::mul, modifiers,
                          {read(std::forward<X>(x)), read(std::forward<Y>(y))});
  }

  template <class X, class Y>
  [[nodiscard]] Input add(X&& x, Y&& y, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Output>);
    return add_value_step(detail::Verb::add, modifiers,
                          {read(std::forward<X>(x)), read(std::forward<Y>(y))});
  }

  template <class X, class Y>
  [[nodiscard]] Input sub(X&& x, Y&& y, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Output>);
    return add_value_step(detail::Verb::sub, modifiers,
                          {read(std::forward<X>(x)), read(std::forward<Y>(y))});
  }

  template <class X, class Y>
  [[nodiscard]] Input mul_components(X&& x, Y&& y, const Options& modifiers = default_options) {
    static_cast<void>(detail::adds<X, Y, Output>);
    return add_value_step(detail::Verb::mul_components, modifiers,
                          {read(std::forward<X>(x)), read(std::forward<Y>(y))});
  }

  template <class X, class Scale, class Bias>
  [[nodiscard]] Input mad(X&& x, Scale&& scale, Bias&& bias,
                          const Options& modifiers = default_options) {
    static_cast<void>(detail::scales_and_adds<X, Scale, Bias, Output>);
    return add_value_step(detail::Verb::mad, modifiers,
                          {read(std::forward<X>(x)), read(std::forward<Scale>(scale)),
                           read(std::forward<Bias>(bias))});
  }

  template <class X, class Out>
  void cast(X&& x, Out&& out, const Options& modifiers = default_options) {
    static_cast<void>(detail::casts<X, Out>);
    add_step(detail::Verb::cast, modifiers,
             {read(std::forward<X>(x)), nullptr, nullptr, write(std::forward<Out>(out))});
  }

  template <class X, class Low, class High>
  void bounds(X&& x, Low&& low, High&& high, const Options& modifiers = default_options) {
    static_cast<void>(detail::has_bounds<X, Low, High>);
    add_step(detail::Verb::bounds, modifiers,
             {read(std::forward<X>(x)), nullptr, nullptr,
              write(detail::make_bound_operand<X>(std::forward<Low>(low))),
              write(detail::make_bound_operand<X>(std::forward<High>(high)))});
  }

  /// Runs all steps, on all elements or on a `range` of them. `options` holds the ISA, the threads,
  /// the job system and the resolver. Threads may run one pass at once. On failure nothing is
  /// written.
  Status run(const Options& options = default_options,
             const std::optional<Range>& range = std::nullopt) const;

  /// The plan that `run` follows, as text.
  [[nodiscard]] Result<std::string> explain(const Options& options = default_options) const;

  /// A plan for other memory. Every operand inside one of `buffers` moves with it, and the rest
  /// are read as `run` reads them. The buffers may not be empty or overlap.
  template <detail::NotOptions... Buffers>
  Result<PreparedPass> prepare(Buffers&&... buffers) const {
    return prepare(default_options, buffers...);
  }

  template <class... Buffers>
  Result<PreparedPass> prepare(const Options& options, Buffers&&... buffers) const {
    return prepare_regions(std::array<Region, sizeof...(Buffers)>{region(buffers)...}, options);
  }

  /// The same for a list that is made at run time.
  Result<PreparedPass> prepare_regions(std::span<const Region> regions,
                                       const Options& options) const;

 private:
  // A step calls these from left to right, which is the order that `follow` relies on. They return
  // null if there is no memory.
  template <class X>
  Input* read(X&& x) {
    auto& held = hold(std::forward<X>(x));
    return create<Input>([&]() -> Input { return input(held); });
  }

  template <class X>
  Output* write(X&& x) {
    auto& held = hold(std::forward<X>(x));
    return create<Output>([&]() -> Output { return output(held); });
  }

  template <class T, class Make>
  T* create(const Make& make) {
    if (storage_ == nullptr) create_storage();
    T* const created = out_of_memory_ ? nullptr : storage_->template create<T>(make);
    if (created == nullptr) out_of_memory_ = true;
    return created;
  }

  /// `x` itself, or the copy that the pass keeps of an rvalue.
  template <class X>
  std::remove_reference_t<X>& hold(X&& x) {
    std::remove_reference_t<X>* held = std::addressof(x);
    if constexpr (!std::is_lvalue_reference_v<X> && !detail::RunTimeView<X>) {
      X* const kept = create<X>([&]() -> std::remove_const_t<X> { return std::forward<X>(x); });
      if (kept == nullptr) return *held;
      held = kept;
    }
    buffer_index_ = 0;
    if constexpr (!detail::RunTimeView<X>) follow(*held);
    ++operands_held_;
    return *held;
  }

  /// Registers each container and repeat count in an operand, since those may change between runs.
  template <class X>
  void follow(const X& x) {
    if constexpr (detail::Wrapper<X>) {
      detail::Binding<X>::each_part(x, [this](const auto& part) { this->follow(part); });
    } else if constexpr (detail::RunTimeView<X>) {
      buffer_index_ += detail::count_buffers(x);
    } else {
      if constexpr (detail::OwnsPlanes<X> || detail::Resizable<X>) {
        follow_object(detail::refer_to_batch(x), detail::refer_to_batch(x));
      }
      ++buffer_index_;
    }
  }

  /// The pass keeps a copy of `members`, which may be a local variable that the pass outlives.
  template <class Structs, class Pointer>
  void follow(const MemberBatch<Structs, Pointer>& members) {
    using Members = MemberBatch<Structs, Pointer>;
    if (const Members* kept = create<Members>([&] { return members; })) {
      follow_object(detail::refer_to_batch(*kept), detail::refer_to_batch(members.get_container()));
    }
    ++buffer_index_;
  }

  template <class Integer>
  void follow(const detail::RepeatCount<Integer>& count) {
    const auto read_state = [](const void* address) {
      return detail::ObjectState{nullptr,
                                 static_cast<std::size_t>(*static_cast<const Integer*>(address))};
    };
    const detail::ObjectReference variable{count.variable, read_state};
    if (count.variable != nullptr) follow_object(variable, variable, sizeof(Integer));
    ++buffer_index_;
  }

  void create_storage();
  /// Makes the next buffer follow `object`, which changes only if `source` does.
  /// `repeat_count_bytes` is 0 for a container.
  void follow_object(detail::ObjectReference object, detail::ObjectReference source,
                     std::size_t repeat_count_bytes = 0);
  /// Returns whether the step was added.
  bool add_step(detail::Verb verb, const Options& modifiers, const detail::Operands& operands);
  Input add_value_step(detail::Verb verb, const Options& modifiers,
                       const detail::Operands& operands);

  /// A `detail::PassState`. Prepared passes share it, for the rvalues that it keeps.
  std::shared_ptr<detail::PassStorage> storage_;
  std::size_t operands_held_ = 0;  ///< Of the step that is being added.
  std::size_t buffer_index_ = 0;   ///< Of the next buffer in the operand that is being added.
  bool out_of_memory_ = false;
};

}  // namespace mulcast
