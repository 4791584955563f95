// Each way for a pass to fail. None may write anything, not even for a step that is valid.
#include "tests/passes/examples.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/job_system.hpp"

#include <initializer_list>
#include <string_view>

namespace mulcast::test {
namespace {

/// Run-time views, whose faults the compiler cannot see.
struct Faults {
  static constexpr std::size_t count = 300;
  static constexpr std::size_t slot_floats = 16 * count + 16;
  using Words = std::initializer_list<std::string_view>;

  /// A packed batch in one of six parts of `memory`.
  Output at(std::size_t slot, const TypeText& type = "float", std::size_t size = count,
            std::size_t skipped_floats = 0) {
    return Output::packed(type.type, &memory[slot * slot_floats + skipped_floats], size);
  }

  /// Checks the pass as it is, and starts another with one valid step.
  void expect(Error error, Words words = {}, Options options = {},
              const std::optional<Range>& range = std::nullopt) {
    for (const Isa isa : tested_isas()) {
      options.isa = isa;
      check_error(pass.run(options, range), error, words);
    }
    CHECK(memory == Floats(memory.size(), 1));
    pass = started();
  }

  Pass started() {
    Pass first;
    first.cast(2.F, at(5));
    return first;
  }

  Floats memory = Floats(6 * slot_floats, 1);
  Ints zeros = Ints(count);
  Ints roots = Ints(count, -1);
  Pass pass = started();
};

TEST_CASE_FIXTURE(Faults, "a message names the step and its verb") {
  pass.mul(at(0, "float3"), at(1, "float2"), at(2));
  CHECK(pass.run().message().starts_with("step 2: mul: "));
  CHECK(pass.explain().status().message() == pass.run().message());
  CHECK(pass.prepare().status().message() == pass.run().message());
  expect(Error::type, {"inner sizes"});

  pass.cast(pass.add(at(0), at(1)), at(2));
  pass.add(at(0, "float3"), at(1, "float2"), at(2, "float2"));
  expect(Error::type, {"step 4: add: ", "equal shapes"});
}

TEST_CASE_FIXTURE(Faults, "a value serves only its own pass") {
  Pass other;
  const Input value = other.add(at(0), at(1));
  pass.cast(value, at(2));
  check_error(cast(value, at(2)), Error::type, {});
  expect(Error::type, {"step 2"});
}

TEST_CASE_FIXTURE(Faults, "the fault of a value is reported, and not those that follow from it") {
  pass.add(pass.mul(at(0, "float3"), at(1, "float2")), at(2), at(2));
  expect(Error::type, {"step 2: mul: "});
}

TEST_CASE_FIXTURE(Faults, "all steps have one count, which a range stays within") {
  pass.cast(at(0, "float", 299), at(1, "float", 299));
  expect(Error::count, {"299", "300"});
  pass.cast(pass.add(at(0, "float", 299), 1.F), at(1));
  expect(Error::count);
  expect(Error::count, {}, {}, Range{299, 2});
  expect(Error::count, {}, {}, Range{2, SIZE_MAX});
}

TEST_CASE_FIXTURE(Faults, "a step's memory is checked as a call's is") {
  pass.cast(Input::packed(Type(), nullptr, count), at(0));
  expect(Error::null, {"step 2"});
  pass.cast(Input::strided(type_of<float3>(), memory.data(), count, 8), at(1));
  expect(Error::stride, {"step 2"});
  pass.cast(Input::strided(Type(), memory.data(), count, SIZE_MAX / 100), at(1));
  expect(Error::overflow, {"step 2"});
  // The output starts within its own step's input.
  pass.cast(at(0, "float4"), Output::strided(type_of<float2>(), &memory[1], count, 16));
  expect(Error::overlap, {"step 2"});
}

TEST_CASE_FIXTURE(Faults, "modifiers belong to steps, and all other options to run") {
  ThreadJobs jobs;
  for (const Options& options :
       {Options{.isa = Isa::scalar}, Options{.threads = 1}, Options{.job_system = jobs.hook()},
        Options{.effect_file = "a.fx"}, Options{.defer_index_check = true}}) {
    pass.cast(at(0), at(1), options);
    expect(Error::option, {"step 2"});
  }
  for (const Options& options :
       {Options{.project = true}, Options{.normalize = true}, units("m", "cm")}) {
    expect(Error::option, {}, options);
    pass.bounds(at(0, "float3"), at(1, "float3", 1), at(2, "float3", 1), options);
    check_error(bounds(at(0, "float3"), at(1, "float3", 1), at(2, "float3", 1), options),
                Error::option, {});
    expect(Error::option, {"step 2: bounds: "});
  }
}

TEST_CASE_FIXTURE(Faults, "rounding and match_members belong to a step") {
  expect(Error::option, {"rounding"}, {.rounding = Rounding::nearest_even});
  expect(Error::option, {"match_members"}, {.match_members = true});
}

TEST_CASE_FIXTURE(Faults, "steps may not overlap across elements") {
  pass.cast(at(5, "float", count, 1), at(0));
  expect(Error::overlap);
  pass.cast(at(0), at(5, "float", count, 299));
  expect(Error::overlap);
  pass.cast(at(5, "half"), at(0));
  expect(Error::overlap);
  pass.cast(at(0), at(1));
  pass.cast(at(2), at(0, "float", count, 1));
  expect(Error::overlap);
}

TEST_CASE_FIXTURE(Faults, "no step may write a table, or the counts of repeated") {
  pass.cast(indexed(at(5), zeros), at(0));
  expect(Error::overlap);
  pass.cast(repeated(at(0), 1), at(1));
  pass.cast(3.F, at(0));
  expect(Error::overlap);
  Ints counts(count, 1);
  pass.cast(repeated(at(0), counts), at(1));
  pass.cast(1, counts);
  expect(Error::overlap);
}

TEST_CASE_FIXTURE(Faults, "the table of an indexed output meets only itself, in its own step") {
  pass.cast(at(0), indexed(at(5), zeros));
  expect(Error::overlap);
  pass.cast(at(0), indexed(at(1), zeros));
  pass.cast(indexed(at(1), zeros), at(2));
  expect(Error::overlap);
  pass.cast(at(1), indexed(at(1), zeros));
  expect(Error::overlap);
  pass.cast(indexed(at(1), Ints(count, 1)), indexed(at(1), zeros));
  expect(Error::overlap);
  pass.cast(1, indexed(zeros, zeros));
  expect(Error::overlap);
}

TEST_CASE_FIXTURE(Faults, "a bad index in the last element is found first") {
  for (const int bad : {-1, 4}) {
    zeros.back() = bad;
    pass.cast(indexed(at(0, "float", 4), zeros), at(1));
    expect(Error::index, {"step 2", "299"});
    pass.cast(at(0), indexed(at(1, "float", 4), zeros));
    expect(Error::index, {"step 2", "299"});
    pass.cast(blend(at(0, "float", 4), zeros, at(2)), at(1));
    expect(Error::index, {"step 2", "299"});
  }
}

TEST_CASE_FIXTURE(Faults, "indices and weights that a step computes are checked first too") {
  Ints next(count);
  next.back() = 3;
  pass.add(next, 1, zeros);
  pass.cast(indexed(at(0, "float", 4), zeros), at(1));
  expect(Error::index, {"step 3"});
  CHECK(zeros == Ints(count));

  Floats weights(count);
  pass.cast(next, weights);
  pass.cast(blend(at(0, "float", 4), roots, weights), at(1));
  expect(Error::index, {"step 3"});
  CHECK(weights == Floats(count));
}

TEST_CASE_FIXTURE(Faults, "the counts of repeated add up to the count") {
  const Output table = at(0, "float", 3);
  for (const Ints& counts :
       {Ints{100, 100, 99}, Ints{100, 100, 101}, Ints{150, 150}, Ints{301, -1, 0}}) {
    pass.cast(repeated(table, counts), at(1));
    expect(Error::count);
  }
  // These three add up to 300 in 32 bits.
  pass.cast(repeated(table, std::vector<std::uint32_t>{UINT32_MAX, 1, 300}), at(1));
  expect(Error::count);
  for (const std::size_t times : {std::size_t{0}, std::size_t{99}, std::size_t{101}}) {
    pass.cast(repeated(table, times), at(1));
    expect(Error::count);
  }
  pass.cast(repeated(at(0, "float", 2), SIZE_MAX / 2 + 151), at(1));
  expect(Error::count);
}

TEST_CASE_FIXTURE(Faults, "a parent is another element of the step's own output") {
  for (const int bad : {200, 300}) {
    Ints parents = roots;
    parents[200] = bad;
    pass.add(at(0), parent(at(1), parents), at(1));
    expect(Error::index, {"200"});
  }
  pass.add(at(0), parent(at(2), roots), at(1));
  expect(Error::overlap);
  pass.add(at(0), parent(at(5), roots), at(5));
  expect(Error::overlap);
  pass.cast(parent(at(1), roots), at(1));
  expect(Error::type);
  pass.mul(at(0), parent(at(1, "float3"), roots), at(1, "float3"));
  expect(Error::type);
  pass.add(parent(at(1), roots), parent(at(1), roots), at(1));
  expect(Error::type);
}

TEST_CASE_FIXTURE(Faults, "wrappers that do not fit their operand or each other are refused") {
  const Output vectors = at(0, "float3");
  for (const Input& x : std::initializer_list<Input>{
           swizzle(vectors, ""), swizzle(vectors, "xg"), swizzle(vectors, "xxxxx"),
           swizzle(vectors, "w"), swizzle(swizzle(vectors, "xy"), "z"),
           swizzle(at(0, "float2x2"), "x"), swizzle(point(vectors), "x"), transposed(vectors),
           trs(vectors, vectors, vectors), trs(vectors, at(2, "float4"), at(3, "float2")),
           indexed(repeated(vectors, 1), zeros), indexed(parent(vectors, roots), zeros),
           indexed(vectors, at(2)), blend(vectors, at(2, "uint8_t[17]"), at(3, "float[16]")),
           blend(vectors, at(2, "uint8_t4"), at(3, "float2"))}) {
    pass.cast(x, at(1));
    expect(Error::type, {"step 2"});
  }
  for (const Output& out : std::initializer_list<Output>{swizzle(vectors, "xx"),
                                                         swizzle(vectors, "w"), transposed(vectors),
                                                         indexed(indexed(vectors, zeros), zeros)}) {
    pass.cast(2.F, out);
    expect(Error::type, {"step 2"});
  }
}

TEST_CASE_FIXTURE(Faults, "a packed word must be written whole") {
  const Output words = at(0, word_of(Component::snorm10_10_10_2));
  check_error(cast(0.F, swizzle(words, "xyz")), Error::type, {"whole"});
  pass.cast(0.F, swizzle(words, "xy"));
  pass.cast(0.F, swizzle(words, "w"));
  expect(Error::type, {"whole"});
}

TEST_CASE_FIXTURE(Faults, "bounds go to one value each, of the class of the batch") {
  const Output vectors = at(0, "float3");
  pass.bounds(vectors, at(1, "float3", 2), at(2, "float3", 1));
  expect(Error::count);
  pass.bounds(vectors, at(1, "float3", 1), at(2, "float", 1));
  expect(Error::type);
  pass.bounds(at(0, "float[3]"), at(1, "float[3]", 1), at(2, "float[3]", 1));
  expect(Error::type);
  pass.bounds(vectors, at(1, "float3", 1), at(1, "float3", 1, 2));
  expect(Error::overlap);
  pass.bounds(vectors, at(1, "float3", 1), Output::packed(type_of<float3>(), nullptr, 1));
  expect(Error::null);
}

}  // namespace
}  // namespace mulcast::test
