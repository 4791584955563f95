#include <mulcast/prepared.hpp>

#include "dispatch/api/call.hpp"
#include "dispatch/api/match_members.hpp"
#include "dispatch/api/no_throw.hpp"
#include "dispatch/run/cache.hpp"

#include <algorithm>
#include <vector>

namespace mulcast::detail {

using namespace dispatch;

namespace {

struct PreparedCall : Prepared {
  std::string effect_file;
  PlainCallKey plain_key;  ///< All zero, which matches no call, unless the call is plain.
  /// The key words of x, y and out.
  std::array<std::vector<std::uint64_t>, 3> operand_keys;
  /// Those of x and of out, for structs whose members the key cannot list.
  std::array<Type, 2> types;
  /// With `match_members`, the type of x that `types[0]` was derived from.
  std::optional<Type> unpaired_type;
  std::array<cache::PlanReference, 3> plans;  ///< By `Aliasing`.
};

Step step_of(const Input& x, const Input* y, const Output& out, const Options& options) {
  return {{y != nullptr ? Verb::mul : Verb::cast}, &x, y, &out, nullptr, &options};
}

/// Makes `key` that of x, y or out, for a `position` of 0, 1 or 2.
void encode_operand(const Step& step, std::size_t position, KeyBuilder& key) {
  key.truncate(0);
  if (position == 2) {
    key.add_output(*step.out);
  } else if (const Input* input = step.get_inputs()[position]) {
    key.add_input(*input);
  }
}

/// The name of an operand that is not as it was prepared, or null.
HWY_NOINLINE const char* find_changed_operand(const PreparedCall& prepared, const Step& step) {
  constexpr const char* names[] = {"x", "y", "out"};
  KeyBuilder key;
  for (std::size_t position = 0; position < std::size(names); ++position) {
    encode_operand(step, position, key);
    if (!std::ranges::equal(key.get_words(), prepared.operand_keys[position]))
      return names[position];
  }
  if (key.is_exact()) return nullptr;
  if (step.x->type() != prepared.types[0]) return "x";
  return step.out->type() != prepared.types[1] ? "out" : nullptr;
}

HWY_NOINLINE Status not_prepared(const Step& step, std::string_view name) {
  return step.fail(
      Error::not_prepared,
      std::string(name) +
          " differs from the prepared operand in its type, layout, stride or wrappers");
}

HWY_INLINE Status check_and_run(const PreparedCall& prepared, const Input& x, const Input* y,
                                const Output& out, const Range* range) {
  const Step step = step_of(x, y, out, prepared.options);
  const bool is_plain = PlainCallKey::is_plain(step);
  if (HWY_UNLIKELY(
          !is_plain ||
          !PlainCallKey(step, Aliasing::none).matches(prepared.plain_key.get().words.data()))) {
    if (const char* name = find_changed_operand(prepared, step)) return not_prepared(step, name);
  }
  if (range != nullptr) {
    if (Status status = check_range(step, *range, out.count()); !status.ok()) return status;
  }
  Call call;
  if (std::optional<Status> fault = call.check(step, is_plain)) return std::move(*fault);
  return call.run(step, prepared.plans[static_cast<std::size_t>(call.sharing.aliasing)]->plan,
                  range != nullptr ? *range : Range{0, call.count}, prepared.options);
}

/// The pairing depends on the names of members, so it is reused only for copies of the prepared
/// types.
HWY_NOINLINE Status run_matched(const PreparedCall& prepared, const Input& x, const Input* y,
                                const Output& out, const Range* range) {
  Input source = x;
  if (prepared.unpaired_type &&
      TypeMaker::parts(x.type()) == TypeMaker::parts(*prepared.unpaired_type) &&
      TypeMaker::parts(out.type()) == TypeMaker::parts(prepared.types[1])) {
    set_paired_type(source, prepared.types[0]);
  } else if (Status status = match_input_members(source, out, {Verb::cast}); !status) {
    return status;
  }
  return check_and_run(prepared, source, y, out, range);
}

}  // namespace

Result<PreparedPtr> prepare(const Input& x, const Input* y, const Output& out,
                            const Options& options, const CallSite* site) {
  return no_throw([&]() -> Result<PreparedPtr> {
    const auto prepared = std::make_shared<PreparedCall>();
    prepared->effect_file = options.effect_file;
    prepared->options = options;
    prepared->options.effect_file = prepared->effect_file;
    Input source = x;
    if (options.match_members && y == nullptr && has_members_to_match(x, out)) {
      if (Status status = match_input_members(source, out, {Verb::cast}); !status) return status;
      prepared->unpaired_type = x.type();
    }
    const Step step = step_of(source, y, out, prepared->options);
    for (const Aliasing aliasing : {Aliasing::none, Aliasing::in_place, Aliasing::planes_swapped}) {
      cache::PlanReference& plan = prepared->plans[static_cast<std::size_t>(aliasing)];
      if (Status status = acquire_call_plan(step, aliasing, cache::Lifetime::retained, plan);
          !status)
        return status;
    }
    prepared->site = site;
    prepared->site_plans = {&prepared->plans[0]->plan, &prepared->plans[1]->plan};
    if (PlainCallKey::is_plain(step)) prepared->plain_key = {step, Aliasing::none};
    const auto key = std::make_unique<KeyBuilder>();
    for (std::size_t position = 0; auto& words : prepared->operand_keys) {
      encode_operand(step, position++, *key);
      words.assign_range(key->get_words());
    }
    prepared->types = {source.type(), out.type()};
    return PreparedPtr(prepared);
  });
}

HWY_FLATTEN Status run(const Prepared& prepared, const Input& x, const Input* y, const Output& out,
                       const Range* range) {
  const auto& call = static_cast<const PreparedCall&>(prepared);
  return no_throw([&]() MULCAST_ALWAYS_INLINE {
    if (HWY_UNLIKELY(call.unpaired_type.has_value())) return run_matched(call, x, y, out, range);
    return check_and_run(call, x, y, out, range);
  });
}

}  // namespace mulcast::detail
