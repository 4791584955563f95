// Calls on the small stacks of an engine's fibers.
#include "tests/support/sanitizers.hpp"

// Sanitizers and unoptimized builds have far larger frames.
#if defined(__linux__) && defined(MULCAST_TEST_OPTIMIZED) && !defined(MULCAST_TEST_ASAN) && \
    !defined(MULCAST_TEST_TSAN)

#include "tests/passes/examples.hpp"
#include "tests/support/child.hpp"
#include "tests/support/guarded.hpp"

#include <mulcast/mulcast.h>

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <span>

namespace mulcast::test {
namespace {

constexpr std::size_t promised_bytes = std::size_t{32} << 10U;

/// A stack with one guard page below it, and below that a neighbour's memory. A child process
/// shares it all.
class Fiber {
 public:
  explicit Fiber(std::size_t stack_bytes)
      : size_bytes_(neighbour_bytes + page_bytes() + stack_bytes) {
    void* const start =
        mmap(nullptr, size_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(start != MAP_FAILED);
    start_ = static_cast<std::byte*>(start);
    std::fill_n(start_, neighbour_bytes, sentinel);
    REQUIRE(mprotect(start_ + neighbour_bytes, page_bytes(), PROT_NONE) == 0);
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(start_, size_bytes_); }

  /// In a child process. Gives 0 if `body` returned true, and minus the signal if it died.
  int run(const std::function<bool()>& body) const {
    return in_child([&] {
      static const std::function<bool()>* work = nullptr;
      static bool succeeded = false;
      work = &body;
      ucontext_t caller;
      ucontext_t fiber;
      getcontext(&fiber);
      fiber.uc_stack.ss_sp = start_ + neighbour_bytes + page_bytes();
      fiber.uc_stack.ss_size = size_bytes_ - neighbour_bytes - page_bytes();
      fiber.uc_link = &caller;
      makecontext(&fiber, [] { succeeded = (*work)(); }, 0);
      swapcontext(&caller, &fiber);
      return succeeded ? 0 : 1;
    });
  }

  [[nodiscard]] bool neighbour_untouched() const {
    return std::ranges::count(std::span(start_, neighbour_bytes), sentinel) == neighbour_bytes;
  }

 private:
  static constexpr std::size_t neighbour_bytes = std::size_t{128} << 10U;
  static constexpr std::byte sentinel{0xA5};

  std::size_t size_bytes_;
  std::byte* start_ = nullptr;
};

/// `body` succeeds on the promised stack. On any smaller one it succeeds or dies at the guard.
void check_on_fibers(const std::function<bool(const Options&)>& body) {
  on_each_isa([&](const Options& chosen) {
    const auto serial = [&] { return body({.isa = chosen.isa, .threads = 1}); };
    const Fiber promised(promised_bytes);
    CHECK(promised.run(serial) == 0);
    CHECK(promised.neighbour_untouched());
  });
  for (const std::size_t stack_bytes : {512, 2048, 4096, 8192, 12288, 16384}) {
    const Fiber small(stack_bytes);
    const int end = small.run([&] { return body({.threads = 1}); });
    INFO(stack_bytes, " bytes of stack");
    CHECK((end == -SIGSEGV || (end == 0 && stack_bytes > 512)));
    CHECK(small.neighbour_untouched());
  }
}

TEST_CASE("a transform to half runs on a fiber") {
  const std::vector<float3> positions(10'000, {1, 2, 3});
  const float4x4 world = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 20, 30, 1};
  std::vector<half3> out(positions.size());
  check_on_fibers([&](const Options& options) {
    return mul(point(positions), world, out, options).ok() &&
           cast<float3>(out.back()) == float3{12, 24, 36};
  });
}

TEST_CASE("a call that a job system splits runs on a fiber, jobs and all") {
  const std::vector<float3> positions(300'000, {1, 2, 3});
  std::vector<half3> out(positions.size());
  static std::size_t jobs_run = 0;
  const JobSystem in_turn = {[](void* /*context*/, const Jobs& jobs) {
    for (std::size_t i = 0; i < jobs.count; ++i, ++jobs_run) jobs(i);
  }};
  const Fiber fiber(promised_bytes);
  CHECK(fiber.run([&] {
    return mul(point(positions), moving_by(1, 1, 1), out, {.job_system = in_turn}).ok() &&
           jobs_run > 1 && cast<float3>(out.back()) == float3{2, 3, 4};
  }) == 0);
  CHECK(fiber.neighbour_untouched());
}

TEST_CASE("a skinning pass is planned and run on a fiber") {
  Mesh mesh(1000);
  const Pass pass = mesh.pass();
  check_on_fibers(
      [&](const Options& options) { return pass.run(options).ok() && mesh.right() == 1000; });
}

TEST_CASE("a prepared C pass with bounds and a long array runs on a fiber") {
  mulcast_type* scalar = nullptr;
  mulcast_type* floats = nullptr;
  mulcast_type* ints = nullptr;
  REQUIRE(mulcast_type_parse("float", MULCAST_HOST, &scalar, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_type_parse("float[300]", MULCAST_HOST, &floats, nullptr) == MULCAST_OK);
  REQUIRE(mulcast_type_parse("int[300]", MULCAST_HOST, &ints, nullptr) == MULCAST_OK);
  const Floats in(300 * few, 7);
  Ints out(in.size());
  Floats values(few, 2);
  float2 box{};
  const mulcast_region regions[] = {{mulcast_packed(in.data(), few), 1200, 0},
                                    {mulcast_packed(out.data(), few), 1200, 1},
                                    {mulcast_packed(values.data(), few), 4, 1}};
  const mulcast_operand x = mulcast_view(floats, regions[0].buffer);
  const mulcast_operand cast_out = mulcast_view(ints, regions[1].buffer);
  const mulcast_operand batch = mulcast_view(scalar, regions[2].buffer);
  const mulcast_operand first = mulcast_view(scalar, mulcast_uniform(values.data()));
  const mulcast_operand low = mulcast_view(scalar, mulcast_packed(&box.x, 1));
  const mulcast_operand high = mulcast_view(scalar, mulcast_packed(&box.y, 1));
  mulcast_pass* pass = nullptr;
  REQUIRE(mulcast_pass_create(&pass, nullptr) == MULCAST_OK);
  mulcast_pass_cast(pass, &x, &cast_out, nullptr);
  mulcast_pass_mul(pass, &batch, &first, &batch, nullptr);  // It overwrites its own uniform.
  mulcast_pass_bounds(pass, &batch, &low, &high);

  check_on_fibers([&](const Options& options) {
    mulcast_options c_options = {};
    c_options.isa = options.isa == Isa::best ? MULCAST_ISA_BEST
                                             : MULCAST_ISA_SCALAR + static_cast<int>(options.isa);
    c_options.threads = 1;
    mulcast_prepared_pass* prepared = nullptr;
    const bool ok =
        mulcast_pass_prepare(pass, regions, 3, &c_options, &prepared, nullptr) == MULCAST_OK &&
        mulcast_prepared_pass_run(prepared, regions, 3, nullptr, nullptr) == MULCAST_OK;
    mulcast_prepared_pass_free(prepared);
    return ok && out.back() == 7 && box == float2{4, 4};
  });
  mulcast_pass_free(pass);
  for (mulcast_type* type : {scalar, floats, ints}) mulcast_type_free(type);
}

TEST_CASE("a prepared pass plans again on a fiber") {
  Mesh mesh(100);
  const PreparedPass prepared = *mesh.pass().prepare({.threads = 1}, mesh.in, mesh.out);
  mesh.palette.resize(1000);
  const Fiber fiber(promised_bytes);
  CHECK(fiber.run([&] { return prepared.run(mesh.in, mesh.out).ok() && mesh.right() == 100; }) ==
        0);
  CHECK(fiber.neighbour_untouched());
}

TEST_CASE("a hierarchy of poses runs on a fiber") {
  const std::vector<float3> moves(300, {1, 0, 0});
  Ints parents(moves.size());
  parents[0] = -1;
  std::vector<float4x3> worlds(moves.size());
  const auto locals = affine(trs(moves, float4{0, 0, 0, 1}, 1.F));
  check_on_fibers([&](const Options& options) {
    return mul(locals, affine(parent(worlds, parents)), worlds, options).ok() &&
           worlds.back() == moving_by(2, 0, 0);
  });
}

TEST_CASE("text at every limit of nesting is read, and its struct is set, on a fiber") {
  const auto nest = [](const std::string& open, std::string inside, const std::string& close,
                       std::size_t depth) {
    for (; depth > 0; --depth) inside.insert(0, open).append(close);
    return inside;
  };
  const std::size_t depth = limits::nesting;
  const std::string length = nest("I(", nest("(", "1", ")", depth), ")", depth / 2 - 1);
  const std::string text =
      "#define I(x) x\n" + nest("namespace n {",
                                nest("struct {", "float a[" + length + "];", "} m;", depth - 2),
                                "}", depth);
  const Fiber fiber(promised_bytes);
  CHECK(fiber.run([&] {
    return Type::parse(nest("struct {", "float a;", "} m;", depth)).ok() &&
           Effect::parse(text).ok();
  }) == 0);

  const Type from = *Type::parse(nest("struct {", "float unused, a;", "} m;", depth - 1));
  const Effect effect = *Effect::parse(nest("struct {", "float a;", "} m;", depth - 1));
  const float values[] = {1, 2};
  float out = 9;
  const BufferWriter writer =
      *effect.bind(Effect::globals, std::as_writable_bytes(std::span(&out, 1)));
  CHECK(fiber.run([&] {
    return writer.write_defaults().ok() && out == 0 &&
           writer.set("m", Input::uniform(from, values)).ok() && out == 2;
  }) == 0);
  CHECK(fiber.neighbour_untouched());
}

TEST_CASE("casts of deeply nested arrays run on a fiber") {
  for (const std::size_t depth : {std::size_t{8}, limits::nesting}) {
    // The eight innermost levels have two entries, and a gap that keeps them from being merged.
    const auto nested = [&](Type type) {
      for (std::size_t level = 0; level < depth; ++level) {
        type = *Type::array(type, level < 8 ? 2 : 1, level < 8 ? type.size_bytes() + 4 : 0);
      }
      return type;
    };
    const Type floats = nested(type_of<float>());
    const Type ints = nested(type_of<int>());
    const Floats in(2 * floats.stride_bytes() / sizeof(float), 7);
    Ints out(in.size());
    check_on_fibers([&](const Options& options) {
      return cast(Input::packed(floats, in.data(), 2), Output::packed(ints, out.data(), 2), options)
                 .ok() &&
             std::ranges::count(out, 7) == 2 * 256;
    });
  }
}

}  // namespace
}  // namespace mulcast::test

#endif
