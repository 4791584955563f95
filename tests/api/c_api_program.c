/* The C API, from C. */
#include "c_api_checks.h"

static mulcast_type* float1;
static mulcast_type* float2;
static mulcast_type* float3;
static mulcast_type* float4x3;
static const float shift[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 20, 30};

static void types_are_parsed_inspected_and_built(void) {
  mulcast_type* parsed = parse("struct { float3 dir; float w[2]; }", MULCAST_CBUFFER);
  mulcast_type_info info;
  SUCCEEDS(mulcast_type_get_info(parsed, &info, &message));
  CHECK(info.shape.kind == MULCAST_STRUCT && info.components == 5 && info.member_count == 2);
  CHECK(info.size_bytes == 36 && info.stride_bytes == 48 && info.element == nullptr);

  mulcast_member w;
  SUCCEEDS(mulcast_type_get_member(parsed, 1, &w, &message));
  CHECK(strcmp(w.name, "w") == 0 && w.offset_bytes == 16);
  SUCCEEDS(mulcast_type_get_info(w.type, &info, &message));
  CHECK(info.length == 2 && info.shape.line_bytes == 16);
  SUCCEEDS(mulcast_type_get_info(info.element, &info, &message));
  CHECK(info.shape.kind == MULCAST_SCALAR && info.shape.component == MULCAST_FLOAT);
  FAILS(mulcast_type_get_member(parsed, 2, &w, &message), MULCAST_ERROR_INDEX, "no member 2");

  mulcast_type* array = nullptr;
  mulcast_type* built = nullptr;
  SUCCEEDS(mulcast_type_array(float1, 2, 16, &array, &message));
  const mulcast_member members[] = {{nullptr, float3, 0}, {"w", array, 16}};
  SUCCEEDS(mulcast_type_struct(members, 2, 48, &built, &message));
  mulcast_type_free(array);
  CHECK(mulcast_type_equal(built, parsed) && !mulcast_type_equal(built, float3));
  mulcast_type_free(built);
  mulcast_type_free(parsed);

  const mulcast_shape shape = {MULCAST_MATRIX, MULCAST_HALF, 3, 4, MULCAST_COLUMN_MAJOR, 0};
  mulcast_message name;
  SUCCEEDS(mulcast_type_basic(&shape, &built, &message));
  mulcast_type_name(built, &name);
  CHECK(strcmp(name.text, "column_major half3x4") == 0);
  mulcast_type_free(built);
}

static void layouts_mix_on_every_isa(void) {
  int32_t isas[8];
  const size_t isa_count = mulcast_supported_isas(isas, 8);
  CHECK(isa_count == mulcast_supported_isas(nullptr, 0));
  CHECK(strcmp(mulcast_isa_name(isas[0]), "scalar") == 0 && mulcast_isa_name(99) == nullptr);
  for (size_t i = 0; i < isa_count; ++i) {
    const float xs[] = {1, 4};
    const float ys[] = {2, 5};
    const float zs[] = {3, 6};
    const void* planes[] = {xs, ys, zs};
    float result[] = {0, 0, 0, 42, 0, 0, 0, 42};
    const mulcast_input x = {
        .type = float3, .buffer = mulcast_planes(planes, 3, 2), .extension = MULCAST_POINT};
    const mulcast_input y = {.type = float4x3, .buffer = mulcast_uniform(shift)};
    const mulcast_output out = {float3, mulcast_strided(result, 2, 16)};
    const mulcast_options options = {.isa = isas[i], .threads = 1};
    SUCCEEDS(mulcast_mul(&x, &y, &out, &options, &message));
    HOLDS(result, float, 11, 22, 33, 42, 14, 25, 36, 42);
  }
}

static void lookups_index_and_blend(void) {
  const float table[] = {1, 10, 100};
  const uint16_t reversed[] = {2, 1, 0};
  uint8_t pairs[] = {0, 1, 2, 0};
  const float weights[] = {1, 2, 3, 4};
  float result[2] = {0};
  const mulcast_lookup lookups[] = {
      {.indices = mulcast_packed(reversed, 3), .index_bytes = 2, .width = 1},
      {mulcast_packed(pairs, 2), 1, 2, float2, mulcast_packed(weights, 2)}};
  const mulcast_input x = {float1, mulcast_packed(table, 3), MULCAST_NO_EXTENSION, lookups, 2};
  const mulcast_output out = {float1, mulcast_packed(result, 2)};
  SUCCEEDS(mulcast_cast(&x, &out, nullptr, &message));
  HOLDS(result, float, 120, 403);

  pairs[3] = 3;
  FAILS(mulcast_cast(&x, &out, nullptr, &message), MULCAST_ERROR_INDEX, "3");
}

static void options_modify_the_result(void) {
  const float in[] = {6, 8, 2};
  float result[2] = {0};
  const mulcast_input x = {.type = float3, .buffer = mulcast_uniform(in)};
  const mulcast_output out = {float2, mulcast_packed(result, 1)};
  mulcast_options options = {.project = 1};
  SUCCEEDS(mulcast_unit_parse("m", &options.from_unit, &message));
  SUCCEEDS(mulcast_unit_parse("CM", &options.to_unit, &message));
  SUCCEEDS(mulcast_cast(&x, &out, &options, &message));
  HOLDS(result, float, 300, 400);

  SUCCEEDS(mulcast_cast(&x, &out, &(mulcast_options){.normalize = 1}, &message));
  HOLDS(result, float, 0.6F, 0.8F);
  FAILS(mulcast_unit_parse("cubit", &options.to_unit, &message), MULCAST_ERROR_UNIT, "cubit");
}

static void a_parameter_applies_its_annotations(void) {
  mulcast_parameter* parameter = nullptr;
  SUCCEEDS(mulcast_parameter_parse("float2 Size : EXTENT < string SasUnits = \"cm\"; >;",
                                   MULCAST_CBUFFER, &parameter, &message));
  mulcast_parameter_info info;
  SUCCEEDS(mulcast_parameter_get_info(parameter, &info, &message));
  CHECK(strcmp(info.name, "Size") == 0 && strcmp(info.semantic, "EXTENT") == 0 && !info.normalize);

  const float size[] = {1, 2, 3};
  float result[2] = {0};
  const mulcast_input value = {.type = float3, .buffer = mulcast_uniform(size)};
  mulcast_unit meters = 0;
  SUCCEEDS(mulcast_unit_parse("m", &meters, &message));
  SUCCEEDS(mulcast_parameter_assign(parameter, &value, result, meters, nullptr, &message));
  HOLDS(result, float, 100, 200);
  FAILS(mulcast_parameter_assign(parameter, &value, result, 0, nullptr, &message),
        MULCAST_ERROR_UNIT, "cm");
  mulcast_parameter_free(parameter);
}

static void run_backwards(void* context, size_t count, mulcast_job job, void* data) {
  *(size_t*)context += count;
  while (count > 0) job(data, --count);
}

static void a_prepared_call_runs_ranges_and_keeps_its_job_system(void) {
  const size_t count = (size_t)1 << 21U;
  float* values = malloc(count * sizeof(float));
  CHECK(values != nullptr);
  for (size_t i = 0; i < count; ++i) values[i] = 1;
  const float two = 2;
  const mulcast_input x = {.type = float1, .buffer = mulcast_packed(values, count)};
  const mulcast_input y = {.type = float1, .buffer = mulcast_uniform(&two)};
  const mulcast_output out = {float1, x.buffer};

  size_t jobs = 0;
  mulcast_options options = {.threads = 4, .run_jobs = run_backwards, .jobs_context = &jobs};
  mulcast_prepared* prepared = nullptr;
  SUCCEEDS(mulcast_prepare(&x, &y, &out, &options, &prepared, &message));
  memset(&options, 0, sizeof options);
  SUCCEEDS(mulcast_run(prepared, &x, &y, &out, &(mulcast_range){1, 2}, &message));
  SUCCEEDS(mulcast_run(prepared, &x, &y, &out, nullptr, &message));
  HOLDS(values, float, 2, 4, 4, 2);
  CHECK(values[count - 1] == 2 && jobs > 1);

  CHECK(mulcast_run(prepared, &x, nullptr, &out, nullptr, nullptr) == MULCAST_ERROR_NOT_PREPARED);
  mulcast_prepared_free(prepared);
  free(values);
}

static mulcast_error find_sky(void* context, const char* address, mulcast_texture* texture,
                              mulcast_message* cause) {
  if (strcmp(address, "sky") != 0) {
    *cause = (mulcast_message){"not in the archive"};
    return MULCAST_ERROR_RESOURCE;
  }
  *texture = (mulcast_texture){MULCAST_KIND_CUBE, address, *(uint64_t*)context};
  return MULCAST_OK;
}

static void a_resolver_turns_strings_into_textures(void) {
  mulcast_type* string = parse("string", MULCAST_HOST);
  mulcast_type* cube = parse("textureCUBE", MULCAST_HOST);
  const char* address = "sky";
  uint64_t handle = 7;
  mulcast_texture texture = {0};
  const mulcast_input x = {.type = string, .buffer = mulcast_uniform(&address)};
  const mulcast_output out = {cube, mulcast_packed(&texture, 1)};
  const mulcast_options options = {.resolve = find_sky, .resolve_context = &handle};
  SUCCEEDS(mulcast_cast(&x, &out, &options, &message));
  CHECK(texture.kind == MULCAST_KIND_CUBE && texture.handle == 7);

  address = "sea";
  FAILS(mulcast_cast(&x, &out, &options, &message), MULCAST_ERROR_RESOURCE, "not in the archive");
  mulcast_type_free(string);
  mulcast_type_free(cube);
}

static void bad_arguments_are_named_and_nothing_is_written(void) {
  mulcast_type* type = nullptr;
  FAILS(mulcast_type_parse("flaot", MULCAST_HOST, &type, &message), MULCAST_ERROR_SYNTAX, "flaot");
  FAILS(mulcast_type_parse(nullptr, 0, &type, &message), MULCAST_ERROR_NULL, "text is null");
  FAILS(mulcast_type_parse("int", 9, &type, &message), MULCAST_ERROR_OPTION, "packing cannot be 9");
  const mulcast_shape tall = {.kind = MULCAST_MATRIX, .rows = 257, .columns = 1};
  FAILS(mulcast_type_basic(&tall, &type, &message), MULCAST_ERROR_OPTION, "rows cannot be 257");
  CHECK(type == nullptr);
  mulcast_type_free(nullptr);
  mulcast_prepared_free(nullptr);

  float result[] = {42};
  const mulcast_input good = {.type = float1, .buffer = mulcast_uniform(shift)};
  const mulcast_output out = {float1, mulcast_packed(result, 1)};
  FAILS(mulcast_mul(&good, nullptr, &out, nullptr, &message), MULCAST_ERROR_NULL,
        "mulcast_mul: y is");
  FAILS(mulcast_cast(&good, &out, &(mulcast_options){.isa = -1}, &message), MULCAST_ERROR_OPTION,
        "options.isa");
  FAILS(mulcast_cast(&good, &(mulcast_output){float1, mulcast_uniform(result)}, nullptr, &message),
        MULCAST_ERROR_OPTION, "out.buffer.layout");

  const mulcast_lookup no_width = {.indices = mulcast_uniform(shift), .index_bytes = 4};
  const struct {
    mulcast_input x;
    mulcast_error error;
    const char* words;
  } cases[] = {
      {{nullptr, good.buffer, 0, nullptr, 0}, MULCAST_ERROR_NULL, "x.type is null"},
      {{float1, {7, shift, 1, 0, 0}, 0, nullptr, 0}, MULCAST_ERROR_OPTION, "x.buffer.layout"},
      {{float1, good.buffer, 4, nullptr, 0}, MULCAST_ERROR_OPTION, "x.extension"},
      {{float1, good.buffer, 0, nullptr, 1}, MULCAST_ERROR_NULL, "x.lookups"},
      {{float1, good.buffer, 0, &no_width, 3}, MULCAST_ERROR_TYPE, "x.lookup_count"},
      {{float1, good.buffer, 0, &no_width, 1}, MULCAST_ERROR_TYPE, "ind"},
      {{float1, mulcast_packed(nullptr, 1), 0, nullptr, 0}, MULCAST_ERROR_NULL, "null"},
      {{float3, mulcast_planes(nullptr, 2, 1), 0, nullptr, 0}, MULCAST_ERROR_COUNT, "planes"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
    FAILS(mulcast_cast(&cases[i].x, &out, nullptr, &message), cases[i].error, cases[i].words);
  }
  CHECK(result[0] == 42);
}

int main(void) {
  float1 = parse("float", MULCAST_HOST);
  float2 = parse("float2", MULCAST_HOST);
  float3 = parse("float3", MULCAST_HOST);
  float4x3 = parse("float4x3", MULCAST_HOST);

  types_are_parsed_inspected_and_built();
  layouts_mix_on_every_isa();
  lookups_index_and_blend();
  options_modify_the_result();
  a_parameter_applies_its_annotations();
  a_prepared_call_runs_ranges_and_keeps_its_job_system();
  a_resolver_turns_strings_into_textures();
  bad_arguments_are_named_and_nothing_is_written();

  mulcast_type_free(float1);
  mulcast_type_free(float2);
  mulcast_type_free(float3);
  mulcast_type_free(float4x3);
  puts("The C API passed.");
  return EXIT_SUCCESS;
}
