/* Operands and passes, from C. */
#include "c_api_checks.h"

static mulcast_type* types[64];
static size_t type_count;

/* A type that lasts until the end of the program. */
static const mulcast_type* type(const char* text) {
  CHECK(type_count < sizeof types / sizeof types[0]);
  return types[type_count++] = parse(text, MULCAST_HOST);
}

static mulcast_operand packed(const char* text, const void* data, size_t count) {
  return mulcast_view(type(text), mulcast_packed(data, count));
}

static mulcast_operand uniform(const char* text, const void* data) {
  return mulcast_view(type(text), mulcast_uniform(data));
}

static void add_and_bounds_take_the_structs_of_mul(void) {
  float values[] = {1, 20, 3, -4};
  const float one = 1;
  float box[4] = {0};
  const mulcast_type* const float2 = type("float2");
  const mulcast_input x = {.type = float2, .buffer = mulcast_packed(values, 2)};
  const mulcast_input y = {.type = type("float"), .buffer = mulcast_uniform(&one)};
  const mulcast_output low = {float2, mulcast_packed(box, 1)};
  const mulcast_output high = {float2, mulcast_packed(box + 2, 1)};
  SUCCEEDS(mulcast_add(&x, &y, &(mulcast_output){float2, x.buffer}, nullptr, &message));
  SUCCEEDS(mulcast_bounds(&x, &low, &high, nullptr, &message));
  HOLDS(box, float, 2, -3, 4, 21);
  FAILS(mulcast_bounds(&x, &low, nullptr, nullptr, &message), MULCAST_ERROR_NULL, "high is null");
}

static void a_blend_takes_sixteen_signed_indices_and_an_implied_weight(void) {
  const float table[] = {1, 10, 100};
  const int8_t indices[16] = {1, -1, [15] = 2};
  const float weights[15] = {0.25F};
  float result[1] = {0};
  const mulcast_operand parts[] = {packed("float", table, 3), packed("int8_t[16]", indices, 1),
                                   packed("float[15]", weights, 1)};
  const mulcast_operand x = mulcast_blend(&parts[0], &parts[1], &parts[2]);
  const mulcast_operand out = packed("float", result, 1);
  SUCCEEDS(mulcast_cast_operands(&x, &out, nullptr, &message));
  HOLDS(result, float, 77.5F);

  const uint8_t unsigned_indices[16] = {1, 255, [15] = 2};
  const mulcast_lookup lookup = {mulcast_packed(unsigned_indices, 1), 1, 16, parts[2].type,
                                 parts[2].buffer};
  const mulcast_input same = {parts[0].type, parts[0].buffer, MULCAST_NO_EXTENSION, &lookup, 1};
  result[0] = 0;
  SUCCEEDS(mulcast_cast(&same, &(mulcast_output){out.type, out.buffer}, nullptr, &message));
  HOLDS(result, float, 77.5F);
}

static void repeated_values_are_added_to_an_indexed_write_mask(void) {
  const int32_t table[] = {1, 10};
  const uint16_t counts[] = {3, 1};
  const int16_t where[] = {1, 0, 1, 1};
  int32_t result[] = {0, 0, 0, 0};
  const mulcast_operand views[] = {packed("int", table, 2), packed("uint16_t", counts, 2),
                                   packed("int2", result, 2), packed("int16_t", where, 4)};
  const mulcast_operand unevenly = mulcast_repeated(&views[0], &views[1]);
  const mulcast_operand evenly = mulcast_repeated_evenly(&views[0], 2);
  const mulcast_operand entries = mulcast_indexed(&views[2], &views[3]);
  const mulcast_operand x = mulcast_swizzle(&entries, "x");
  const mulcast_operand y = mulcast_swizzle(&entries, "g");
  SUCCEEDS(mulcast_add_operands(&x, &unevenly, &x, nullptr, &message));
  SUCCEEDS(mulcast_add_operands(&y, &evenly, &y, nullptr, &message));
  HOLDS(result, int32_t, 1, 1, 12, 21);

  int32_t ends[2] = {0};
  const mulcast_operand low = packed("int", ends, 1);
  const mulcast_operand high = packed("int", ends + 1, 1);
  SUCCEEDS(mulcast_bounds_operands(&y, &low, &high, nullptr, &message));
  HOLDS(ends, int32_t, 1, 21);
}

static void poses_go_through_a_hierarchy(void) {
  const float moves[] = {1, 2, 3, 10, 20, 30};
  const float no_turn[] = {0, 0, 0, 1};
  const float two = 2;
  const int32_t parents[] = {-1, 0};
  float worlds[24] = {0};
  float columns[12] = {0};
  const mulcast_operand views[] = {packed("float3", moves, 2), uniform("float4", no_turn),
                                   uniform("float", &two),     packed("float4x3", worlds, 2),
                                   packed("int", parents, 2),  packed("float3x4", columns, 1)};
  const mulcast_operand locals = mulcast_trs(&views[0], &views[1], &views[2]);
  const mulcast_operand above = mulcast_parent(&views[3], &views[4]);
  const mulcast_operand x = mulcast_affine(&locals);
  const mulcast_operand y = mulcast_affine(&above);
  SUCCEEDS(mulcast_mul_operands(&x, &y, &views[3], nullptr, &message));

  const mulcast_operand child = uniform("float4x3", worlds + 12);
  const mulcast_operand out = mulcast_transposed(&views[5]);
  SUCCEEDS(mulcast_cast_operands(&child, &out, nullptr, &message));
  HOLDS(columns, float, 4, 0, 0, 21, 0, 4, 0, 42, 0, 0, 4, 63);
}

typedef struct Particle {
  float position[3];
  float velocity[3];
  float heading[3];
} Particle;

/* Moves particles by their velocity and by (10, 0, 0), and finds their headings and their box. */
static mulcast_pass* make_pass(Particle* particles, size_t count, float* box) {
  static const float dt = 0.5F;
  static const float shift[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 0, 0};
  const mulcast_type* const float3 = type("float3");
  const mulcast_operand positions =
      mulcast_view(float3, mulcast_strided(particles->position, count, sizeof(Particle)));
  const mulcast_operand velocities =
      mulcast_view(float3, mulcast_strided(particles->velocity, count, sizeof(Particle)));
  const mulcast_operand headings =
      mulcast_view(float3, mulcast_strided(particles->heading, count, sizeof(Particle)));
  const mulcast_operand directions = mulcast_direction(&velocities);
  const mulcast_operand time = uniform("float", &dt);
  const mulcast_operand world = uniform("float4x3", shift);
  const mulcast_operand low = mulcast_view(float3, mulcast_packed(box, 1));
  const mulcast_operand high = mulcast_view(float3, mulcast_packed(box + 3, 1));

  mulcast_pass* pass = nullptr;
  SUCCEEDS(mulcast_pass_create(&pass, &message));
  const mulcast_operand* const step = mulcast_pass_mul(pass, &velocities, &time, nullptr, nullptr);
  const mulcast_operand moved =
      mulcast_point(mulcast_pass_add(pass, &positions, step, nullptr, nullptr));
  CHECK(mulcast_pass_mul(pass, &moved, &world, &positions, nullptr) == nullptr);
  mulcast_pass_cast(pass, &directions, &headings, &(mulcast_options){.normalize = 1});
  mulcast_pass_bounds(pass, &positions, &low, &high);
  return pass;
}

static void a_pass_runs_whole_or_on_a_range_and_explains_itself(void) {
  Particle particles[] = {{{0, 0, 0}, {0, 6, 8}, {0}}, {{1, 1, 1}, {2, 0, 0}, {0}}};
  float box[6] = {0};
  mulcast_pass* const pass = make_pass(particles, 2, box);
  SUCCEEDS(mulcast_pass_run(pass, nullptr, nullptr, &message));
  HOLDS(&particles[0], float, 10, 3, 4, 0, 6, 8, 0, 0.6F, 0.8F);
  HOLDS(box, float, 10, 1, 1, 12, 3, 4);
  SUCCEEDS(mulcast_pass_run(pass, &(mulcast_options){.isa = MULCAST_ISA_SCALAR},
                            &(mulcast_range){1, 1}, &message));
  HOLDS(box, float, 23, 1, 1, 23, 1, 1);
  CHECK(particles[0].position[0] == 10);

  size_t length = 0;
  char start[4];
  SUCCEEDS(mulcast_pass_explain(pass, nullptr, nullptr, 0, &length, &message));
  char* const text = malloc(length + 1);
  SUCCEEDS(mulcast_pass_explain(pass, nullptr, text, length + 1, nullptr, &message));
  SUCCEEDS(mulcast_pass_explain(pass, nullptr, start, sizeof start, nullptr, &message));
  CHECK(strlen(text) == length && strstr(text, "multiply") != nullptr);
  CHECK(strlen(start) == 3 && strncmp(start, text, 3) == 0);
  free(text);
  mulcast_pass_free(pass);
}

static void run_in_turn(void* context, size_t count, mulcast_job job, void* data) {
  *(size_t*)context += count;
  for (size_t i = 0; i < count; ++i) job(data, i);
}

static void a_prepared_pass_runs_on_other_memory_and_keeps_its_job_system(void) {
  Particle model = {{0}, {0}, {0}};
  float box[6] = {0};
  size_t jobs = 0;
  mulcast_options options = {.threads = 4, .run_jobs = run_in_turn, .jobs_context = &jobs};
  mulcast_region region = {mulcast_packed(&model, 1), sizeof model, 1};
  mulcast_pass* const pass = make_pass(&model, 1, box);
  mulcast_prepared_pass* prepared = nullptr;
  SUCCEEDS(mulcast_pass_prepare(pass, &region, 1, &options, &prepared, &message));
  mulcast_pass_free(pass);
  memset(&options, 0, sizeof options);

  const size_t count = 200000;
  Particle* const particles = calloc(count, sizeof(Particle));
  CHECK(particles != nullptr);
  region.buffer = mulcast_packed(particles, count);
  SUCCEEDS(mulcast_prepared_pass_run(prepared, &region, 1, &(mulcast_range){7, 1}, &message));
  SUCCEEDS(mulcast_prepared_pass_run(prepared, &region, 1, nullptr, &message));
  HOLDS(box, float, 10, 0, 0, 20, 0, 0);
  CHECK(particles[7].position[0] == 20 && model.position[0] == 0 && jobs > 1);

  region.writable = 0;
  CHECK(mulcast_prepared_pass_run(prepared, &region, 1, nullptr, nullptr) ==
        MULCAST_ERROR_NOT_PREPARED);
  FAILS(mulcast_prepared_pass_run(prepared, nullptr, 1, nullptr, &message), MULCAST_ERROR_NULL,
        "regions");
  region.buffer.layout = 9;
  FAILS(mulcast_prepared_pass_run(prepared, &region, 1, nullptr, &message), MULCAST_ERROR_OPTION,
        "layout cannot be 9");
  mulcast_prepared_pass_free(prepared);
  free(particles);
}

static void bad_operands_are_named_and_nothing_is_written(void) {
  const float one = 1;
  float result[] = {42};
  const mulcast_operand good = uniform("float", &one);
  const mulcast_operand out = packed("float", result, 1);
  mulcast_operand loop = good;
  loop = mulcast_transposed(&loop);
  const struct {
    mulcast_operand x;
    mulcast_operand out;
    mulcast_error error;
    const char* words;
  } cases[] = {
      {mulcast_view(nullptr, good.buffer), out, MULCAST_ERROR_NULL, "x.type is null"},
      {mulcast_indexed(&good, nullptr), out, MULCAST_ERROR_NULL, "a part of x is null"},
      {mulcast_swizzle(&good, nullptr), out, MULCAST_ERROR_NULL, "x.letters is null"},
      {{.kind = 99}, out, MULCAST_ERROR_OPTION, "x.kind cannot be 99"},
      {{.kind = MULCAST_OPERAND_VALUE}, out, MULCAST_ERROR_NULL, "x.buffer.data"},
      {loop, out, MULCAST_ERROR_LIMIT, "wraps itself"},
      {good, mulcast_point(&out), MULCAST_ERROR_TYPE, "out must be a view"},
      {good, mulcast_swizzle(&good, "x"), MULCAST_ERROR_OPTION, "out.buffer.layout"},
      {mulcast_swizzle(&good, "q"), out, MULCAST_ERROR_TYPE, "letters"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
    FAILS(mulcast_cast_operands(&cases[i].x, &cases[i].out, nullptr, &message), cases[i].error,
          cases[i].words);

    /* A pass keeps its first fault, whatever steps follow. */
    mulcast_pass* pass = nullptr;
    mulcast_prepared_pass* prepared = nullptr;
    SUCCEEDS(mulcast_pass_create(&pass, &message));
    mulcast_pass_cast(pass, &good, &out, nullptr);
    mulcast_pass_cast(pass, &cases[i].x, &cases[i].out, nullptr);
    mulcast_pass_cast(pass, mulcast_pass_add(pass, &good, &good, nullptr, nullptr), &out, nullptr);
    FAILS(mulcast_pass_run(pass, nullptr, nullptr, &message), cases[i].error, "step 2: ");
    FAILS(mulcast_pass_prepare(pass, nullptr, 0, nullptr, &prepared, &message), cases[i].error,
          cases[i].words);
    CHECK(prepared == nullptr);
    mulcast_pass_free(pass);
  }
  CHECK(mulcast_pass_mul(nullptr, &good, &good, nullptr, nullptr) == nullptr);
  FAILS(mulcast_pass_run(nullptr, nullptr, nullptr, &message), MULCAST_ERROR_NULL, "pass is null");
  CHECK(result[0] == 42);
  mulcast_pass_free(nullptr);
  mulcast_prepared_pass_free(nullptr);
}

int main(void) {
  add_and_bounds_take_the_structs_of_mul();
  a_blend_takes_sixteen_signed_indices_and_an_implied_weight();
  repeated_values_are_added_to_an_indexed_write_mask();
  poses_go_through_a_hierarchy();
  a_pass_runs_whole_or_on_a_range_and_explains_itself();
  a_prepared_pass_runs_on_other_memory_and_keeps_its_job_system();
  bad_operands_are_named_and_nothing_is_written();

  while (type_count > 0) mulcast_type_free(types[--type_count]);
  puts("The operands and passes of the C API passed.");
  return EXIT_SUCCESS;
}
