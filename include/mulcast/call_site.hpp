// The short path of calls whose operands have types, layouts and strides that the compiler knows.
// Such a call builds no view and no key: its template arguments identify its plan.
#pragma once

#include <mulcast/options.hpp>
#include <mulcast/status.hpp>
#include <mulcast/wrappers.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace mulcast::dispatch {
struct Plan;
}  // namespace mulcast::dispatch

namespace mulcast::detail {

enum class Verb : std::uint8_t { cast, mul, add, bounds, sub, mul_components, mad };

/// All that a plan depends on of one operand, whose stride is `sizeof(T)`.
template <class T, Layout L, Extension E>
struct OperandForm {
  static constexpr Layout layout = L;

  static std::uintptr_t get_begin(const Buffer& buffer) {
    return reinterpret_cast<std::uintptr_t>(L == Layout::planes ? buffer.plane(0) : buffer.data);
  }
  /// The planes of an `Soa` ascend.
  static std::uintptr_t get_end(const Buffer& buffer) {
    if constexpr (L == Layout::planes) {
      return reinterpret_cast<std::uintptr_t>(buffer.plane(buffer.plane_count - 1)) +
             buffer.count * size_bytes(Describe<T>::shape.component);
    } else {
      return get_begin(buffer) + buffer.count * sizeof(T);
    }
  }
  /// Whether `buffer` is, element by element, the memory of an output that starts where it does.
  template <class OutElement, Layout OutLayout>
  static constexpr bool is_in_place_with(
      OperandForm<OutElement, OutLayout, Extension::none> /*out*/) {
    return L == OutLayout &&
           (L == Layout::planes ? std::is_same_v<T, OutElement> : sizeof(T) == sizeof(OutElement));
  }
};

/// Has a `Form` and `get_buffer` if `X` is a contiguous range, an `Soa` or a single value of
/// scalars, vectors or matrices, in `point`, `direction`, `affine` or no wrapper.
template <class X, bool IsOutput = false, Extension E = Extension::none>
struct StaticOperand {};

template <class X, bool IsOutput, Extension E>
  requires(!Wrapper<X> && !RunTimeView<X> && !VectorMdspan<X> &&
           (OwnsPlanes<X> || !HasBuffer<const X>) && Described<Element<X>> &&
           Describe<Known<X>>::shape.is_numeric() && sizeof(Element<X>) <= 256)
struct StaticOperand<X, IsOutput, E> {
  static constexpr bool is_single = !OwnsPlanes<X> && !Contiguous<const X>;
  using Form = OperandForm<std::remove_cv_t<Element<X>>,
                           OwnsPlanes<X>            ? Layout::planes
                           : is_single && !IsOutput ? Layout::uniform
                                                    : Layout::strided,
                           E>;

  static Buffer get_buffer(const X& x) {
    return is_single && IsOutput ? Buffer::strided(std::addressof(x), 1, sizeof(X)) : buffer_of(x);
  }
};

template <class Source, Extension E>
  requires requires { typename StaticOperand<std::remove_cvref_t<Source>, false, E>::Form; }
struct StaticOperand<Extended<Source, E>, false, Extension::none> {
  using Stored = StaticOperand<std::remove_cvref_t<Source>, false, E>;
  using Form = Stored::Form;

  static Buffer get_buffer(const Extended<Source, E>& x) { return Stored::get_buffer(x.source); }
};

template <class Out, class... Inputs>
concept StaticOperands = requires {
  typename StaticOperand<std::remove_cvref_t<Out>, true>::Form;
} && (requires { typename StaticOperand<Inputs>::Form; } && ...);

/// The plans of one kind of call with no modifiers, by whether it works in place. Each is null
/// until it is known to be permanent in the plan cache.
using CallSite = std::array<std::atomic<const dispatch::Plan*>, 2>;

template <Verb V, class... Forms>
inline constinit CallSite call_site{};

/// Runs `plan` on `buffers`: the output, then the inputs. They have been checked.
Status run_plan(const dispatch::Plan& plan, const Buffer* buffers, const Options& options);

/// Makes the call. If `site` is not null, it first gets the plans that the cache holds by now.
Status call_views(Verb verb, const Input& x, const Input* y, const Output& out,
                  const Options& options, CallSite* site);

/// The buffers of a call on `StaticOperands`, and their check.
template <class Out, class... Inputs>
class StaticCall {
  using OutOperand = StaticOperand<std::remove_cvref_t<Out>, true>;
  using OutForm = OutOperand::Form;

 public:
  /// Its address also identifies these forms of operands.
  template <Verb V>
  static constexpr CallSite& site = call_site<V, OutForm, typename StaticOperand<Inputs>::Form...>;

  explicit StaticCall(const std::remove_reference_t<Out>& out, const Inputs&... inputs)
      : buffers_{OutOperand::get_buffer(out), StaticOperand<Inputs>::get_buffer(inputs)...} {}

  /// Whether the call is short, and each input is valid and is the output or lies apart from it. If
  /// not, it needs the full check.
  [[nodiscard]] bool is_valid() {
    constexpr std::size_t max_count = std::size_t{1} << 16U;  // so that no size overflows
    std::size_t i = 0;
    return buffers_[0].count - 1 < max_count && has_memory<OutForm>(buffers_[0]) &&
           (may_read<typename StaticOperand<Inputs>::Form>(buffers_[++i]) && ...);
  }
  /// Requires `is_valid`.
  [[nodiscard]] bool is_in_place() const { return is_in_place_; }
  [[nodiscard]] const Buffer* get_buffers() const { return buffers_; }

 private:
  /// False if `buffer` is null or wraps around.
  template <class Form>
  static bool has_memory(const Buffer& buffer) {
    return Form::get_begin(buffer) - 1 < Form::get_end(buffer);
  }

  template <class Form>
  bool may_read(const Buffer& buffer) {
    const Buffer& out = buffers_[0];
    if (Form::layout != Layout::uniform && buffer.count != out.count) return false;
    if (!has_memory<Form>(buffer)) return false;
    if (Form::get_end(buffer) <= OutForm::get_begin(out) ||
        OutForm::get_end(out) <= Form::get_begin(buffer))
      return true;
    is_in_place_ = true;
    return Form::is_in_place_with(OutForm()) && Form::get_begin(buffer) == OutForm::get_begin(out);
  }

  /// A cast leaves the last one empty.
  Buffer buffers_[3];
  bool is_in_place_ = false;
};

/// Whether `options` has the plan that `default_options` has.
constexpr bool has_default_plan(const Options& options) {
  return options.isa == Isa::best && !options.project && !options.normalize && !options.allow_fma &&
         options.rounding == Rounding::toward_zero && options.to_unit.is_none();
}

inline const Input* get_address() { return nullptr; }
inline const Input* get_address(const Input& view MULCAST_LIFETIMEBOUND) { return &view; }

/// The general case of `call_typed`. Its views stay out of the frame of the short path.
template <class Out, class X, class... Y>
MULCAST_NEVER_INLINE Status make_views_and_call(Verb verb, CallSite* site, Out& out,
                                                const Options& options, const X& x, const Y&... y) {
  return call_views(verb, input(x), get_address(input(y)...), output(out), options, site);
}

/// Calls a verb with one output and the inputs `x` and, unless it is a cast, `y`.
template <Verb V, class Out, class X, class... Y>
MULCAST_FORCE_INLINE Status call_typed(Out& out, const Options& options, const X& x,
                                       const Y&... y) {
  CallSite* site = nullptr;
  if constexpr (StaticOperands<Out, X, Y...>) {
    if (StaticCall<Out, X, Y...> call(out, x, y...); has_default_plan(options) && call.is_valid()) {
      site = &call.template site<V>;
      if (const dispatch::Plan* plan = (*site)[call.is_in_place()].load(std::memory_order_acquire))
          [[likely]] {
        return run_plan(*plan, call.get_buffers(), options);
      }
    }
  }
  return make_views_and_call(V, site, out, options, x, y...);
}

}  // namespace mulcast::detail
