/* The run-time API of mulcast for C99, for older C++ and for foreign-function interfaces.
 *
 * Structs hold only fixed-width integers, sizes and pointers, and a member that is zero has its
 * default. A function that can fail returns MULCAST_OK or an error, and then has written nothing
 * but the cause to `message`, which may be null. All functions are thread-safe. */
#ifndef MULCAST_MULCAST_H
#define MULCAST_MULCAST_H

#include <mulcast/version.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The MULCAST_VERSION that the library was compiled with. */
uint32_t mulcast_get_version(void);

/* ---- Errors ---- */

typedef int32_t mulcast_error;
enum {
  MULCAST_OK,
  MULCAST_ERROR_TYPE,      /* The types break a rule, or are not a valid type. */
  MULCAST_ERROR_COUNT,     /* Operands have different numbers of elements or planes. */
  MULCAST_ERROR_NULL,      /* A pointer that is needed is null. */
  MULCAST_ERROR_ALIGNMENT, /* A string or a texture is not aligned like a pointer. */
  MULCAST_ERROR_STRIDE,    /* A stride is less than an element's size, or contradicts the layout. */
  MULCAST_ERROR_OVERLAP,   /* The output overlaps an input, other than in place. */
  MULCAST_ERROR_OVERFLOW,  /* A buffer would pass the end of the address space. */
  MULCAST_ERROR_INDEX,     /* An index is past the end of its table. */
  MULCAST_ERROR_ISA,       /* This CPU or this build lacks the chosen ISA. */
  MULCAST_ERROR_OPTION,    /* An option does not apply, or a constant is none of this file's. */
  MULCAST_ERROR_UNIT,      /* A unit is unknown, missing, or measures something else. */
  MULCAST_ERROR_SYNTAX,    /* Text does not parse. */
  MULCAST_ERROR_LIMIT,     /* A type or a text is past a stated limit. */
  MULCAST_ERROR_RESOURCE,  /* An address does not lead to a texture of the right kind. */
  MULCAST_ERROR_NOT_PREPARED, /* A prepared call got operands that it was not prepared for. */
  MULCAST_ERROR_MEMORY        /* There is no memory left. */
};

/* UTF-8 with a terminator. Longer text is cut between two characters. */
typedef struct mulcast_message {
  char text[512];
} mulcast_message;

/* ---- Types ---- */

/* Immutable. Free each one that a function makes; a type made from it does not depend on it. */
typedef struct mulcast_type mulcast_type;

/* packings */
enum {
  MULCAST_HOST,
  MULCAST_STRUCTURED,
  MULCAST_CBUFFER,
  MULCAST_STD140,
  MULCAST_STD430,
  MULCAST_VULKAN_CBUFFER,
  MULCAST_VULKAN_STRUCTURED
};

enum { MULCAST_ROW_MAJOR, MULCAST_COLUMN_MAJOR }; /* orders */

/* classes */
enum {
  MULCAST_SCALAR,
  MULCAST_VECTOR,
  MULCAST_MATRIX,
  MULCAST_STRUCT,
  MULCAST_ARRAY,
  MULCAST_OBJECT
};

/* components */
enum {
  MULCAST_FLOAT,
  MULCAST_INT,
  MULCAST_UINT,
  MULCAST_BOOL,
  MULCAST_HALF,
  MULCAST_DOUBLE,
  MULCAST_BOOL8,
  MULCAST_UNORM8,
  MULCAST_SNORM8,
  MULCAST_UNORM16,
  MULCAST_SNORM16,
  MULCAST_STRING,
  MULCAST_TEXTURE,
  MULCAST_TEXTURE_1D,
  MULCAST_TEXTURE_2D,
  MULCAST_TEXTURE_3D,
  MULCAST_TEXTURE_CUBE,
  MULCAST_INT8,
  MULCAST_UINT8,
  MULCAST_INT16,
  MULCAST_UINT16,
  MULCAST_INT64,
  MULCAST_UINT64,
  /* Packed formats: vectors whose components share one word. */
  MULCAST_UNORM10_10_10_2,
  MULCAST_SNORM10_10_10_2,
  MULCAST_UINT10_10_10_2,
  MULCAST_INT10_10_10_2,
  MULCAST_UNORM10_10_10,
  MULCAST_SNORM10_10_10,
  MULCAST_UNORM5_5_5_1,
  MULCAST_UNORM1_5_5_5,
  MULCAST_UNORM4_4_4_4,
  MULCAST_UNORM5_6_5,
  MULCAST_FLOAT11_11_10,
  MULCAST_SRGB8X4,
  MULCAST_OCTAHEDRAL8,
  MULCAST_OCTAHEDRAL16
};

typedef struct mulcast_shape {
  int32_t kind;      /* A class. */
  int32_t component; /* In a struct or an array, the first. */
  int32_t rows;      /* 1 in all but a matrix. */
  int32_t columns;
  int32_t order;
  size_t line_bytes; /* Between a matrix's stored rows or columns, or an array's elements. */
} mulcast_shape;

typedef struct mulcast_member {
  const char* name; /* May be null. */
  const mulcast_type* type;
  size_t offset_bytes;
} mulcast_member;

typedef struct mulcast_type_info {
  mulcast_shape shape;
  size_t components;
  size_t size_bytes;   /* To the end of the last component. */
  size_t stride_bytes; /* Between packed values. */
  size_t alignment_bytes;
  size_t member_count;         /* Of a struct. */
  size_t length;               /* Of an array. */
  const mulcast_type* element; /* Of an array, which owns it. */
} mulcast_type_info;

/* Reads HLSL text: "float3", "column_major half3x4", "struct { int a; float b[2]; }". */
mulcast_error mulcast_type_parse(const char* text, int32_t packing, mulcast_type** type,
                                 mulcast_message* message);
/* The vertex format with this number in DXGI_FORMAT or in VkFormat, with its components in RGBA
 * order. */
mulcast_error mulcast_type_from_dxgi(uint32_t format, mulcast_type** type,
                                     mulcast_message* message);
mulcast_error mulcast_type_from_vulkan(uint32_t format, mulcast_type** type,
                                       mulcast_message* message);
/* The element of a glTF accessor, from its componentType, type ("VEC3") and normalized. */
mulcast_error mulcast_type_from_gltf(uint32_t component_type, const char* accessor_type,
                                     int32_t normalized, mulcast_type** type,
                                     mulcast_message* message);
/* A scalar, vector, matrix or object. A `line_bytes` of 0 packs a matrix tightly. */
mulcast_error mulcast_type_basic(const mulcast_shape* shape, mulcast_type** type,
                                 mulcast_message* message);
/* A `stride_bytes` of 0 takes the element's own stride. */
mulcast_error mulcast_type_array(const mulcast_type* element, size_t length, size_t stride_bytes,
                                 mulcast_type** type, mulcast_message* message);
/* Members are in component order. A `stride_bytes` of 0 rounds the size up as C does. */
mulcast_error mulcast_type_struct(const mulcast_member* members, size_t member_count,
                                  size_t stride_bytes, mulcast_type** type,
                                  mulcast_message* message);
void mulcast_type_free(mulcast_type* type);

mulcast_error mulcast_type_get_info(const mulcast_type* type, mulcast_type_info* info,
                                    mulcast_message* message);
/* The struct owns the member's name and type. */
mulcast_error mulcast_type_get_member(const mulcast_type* type, size_t index,
                                      mulcast_member* member, mulcast_message* message);
/* The member or element that a path such as "lights[2].dir" leads to, with its offset from the
 * start of `type`, which owns the member's type. Its name is `path`. */
mulcast_error mulcast_type_find(const mulcast_type* type, const char* path, mulcast_member* member,
                                mulcast_message* message);
/* Writes HLSL's spelling of `type`. Null, or a lack of memory, gives the empty string. */
void mulcast_type_name(const mulcast_type* type, mulcast_message* name);
/* 1 if both have the same classes and components in the same places, else 0. */
int32_t mulcast_type_equal(const mulcast_type* a, const mulcast_type* b);

/* ---- Operands ---- */

enum { MULCAST_PACKED, MULCAST_STRIDED, MULCAST_PLANES, MULCAST_UNIFORM };       /* layouts */
enum { MULCAST_NO_EXTENSION, MULCAST_POINT, MULCAST_DIRECTION, MULCAST_AFFINE }; /* extensions */

/* Where a batch is. It owns nothing. */
typedef struct mulcast_buffer {
  int32_t layout;
  const void* data;    /* For planes, the array of their addresses, in component order. */
  size_t count;        /* Ignored if uniform. */
  size_t stride_bytes; /* Needed if strided. If packed or in planes, 0 or the implied stride. */
  size_t plane_count;  /* Needed for planes. 0 if packed. */
} mulcast_buffer;

/* Makes an input a table: table[indices[i]], or with weights the sum of weight * entry. */
typedef struct mulcast_lookup {
  mulcast_buffer indices;
  size_t index_bytes;              /* 1, 2 or 4. Indices are unsigned. */
  size_t width;                    /* Indices an element: 1, or with weights 1 to 16. */
  const mulcast_type* weight_type; /* Null if there are no weights. */
  mulcast_buffer weights;
} mulcast_lookup;

typedef struct mulcast_input {
  const mulcast_type* type;
  mulcast_buffer buffer;
  int32_t extension;
  const mulcast_lookup* lookups; /* Innermost first. */
  size_t lookup_count;           /* At most 2. */
} mulcast_input;

typedef struct mulcast_output {
  const mulcast_type* type;
  mulcast_buffer buffer; /* Writable, and not uniform. */
} mulcast_output;

static inline mulcast_buffer mulcast_packed(const void* data, size_t count) {
  const mulcast_buffer buffer = {MULCAST_PACKED, data, count, 0, 0};
  return buffer;
}
static inline mulcast_buffer mulcast_strided(const void* data, size_t count, size_t stride_bytes) {
  const mulcast_buffer buffer = {MULCAST_STRIDED, data, count, stride_bytes, 0};
  return buffer;
}
/* `planes` is an array of `plane_count` pointers. */
static inline mulcast_buffer mulcast_planes(const void* planes, size_t plane_count, size_t count) {
  const mulcast_buffer buffer = {MULCAST_PLANES, planes, count, 0, plane_count};
  return buffer;
}
static inline mulcast_buffer mulcast_uniform(const void* data) {
  const mulcast_buffer buffer = {MULCAST_UNIFORM, data, 1, 0, 0};
  return buffer;
}

/* kinds of operands */
enum {
  MULCAST_OPERAND_VIEW,
  MULCAST_OPERAND_POINT,
  MULCAST_OPERAND_DIRECTION,
  MULCAST_OPERAND_AFFINE,
  MULCAST_OPERAND_SWIZZLE,
  MULCAST_OPERAND_TRANSPOSED,
  MULCAST_OPERAND_INDEXED,
  MULCAST_OPERAND_BLEND,
  MULCAST_OPERAND_REPEATED,
  MULCAST_OPERAND_REPEATED_EVENLY,
  MULCAST_OPERAND_PARENT,
  MULCAST_OPERAND_TRS,
  MULCAST_OPERAND_VALUE, /* Of a step with no output. Only a pass makes one. */
  MULCAST_OPERAND_SEGMENTED
};

/* Any input or output: a view, or a wrapper that points to other operands, at most 12 deep. It owns
 * nothing, and its parts must last until the function that takes it returns. An output is a view
 * that is not uniform, in any of the wrappers swizzle, transposed and indexed. */
typedef struct mulcast_operand {
  int32_t kind;
  const struct mulcast_operand* parts[3]; /* In the order of the arguments below. */
  const mulcast_type* type;               /* Only for a view. */
  mulcast_buffer buffer;                  /* Only for a view. */
  const char* letters;                    /* Only for a swizzle. */
  size_t times;                           /* Only if repeated evenly. */
} mulcast_operand;

/* These only fill in an operand. The function that takes it reports any fault. */
mulcast_operand mulcast_view(const mulcast_type* type, mulcast_buffer buffer);
/* A vector with a 1, or with a 0, after its last component. */
mulcast_operand mulcast_point(const mulcast_operand* vectors);
mulcast_operand mulcast_direction(const mulcast_operand* vectors);
/* A 4x3 matrix with the column, or a 3x4 with the row, 0 0 0 1. */
mulcast_operand mulcast_affine(const mulcast_operand* matrices);
/* The components that 1 to 4 letters of "xyzw" or "rgba" name. As an output it is a write mask. */
mulcast_operand mulcast_swizzle(const mulcast_operand* vectors, const char* letters);
mulcast_operand mulcast_transposed(const mulcast_operand* matrices);
/* table[indices[i]]. Indices and counts are views of integers of 8, 16 or 32 bits, signed or not.
 * As an output, the elements are written in order, so the last of equal indices wins. */
mulcast_operand mulcast_indexed(const mulcast_operand* table, const mulcast_operand* indices);
/* The sum of weights[i][k] * table[indices[i][k]], for a vector or an array of 1 to 16 indices.
 * With one weight fewer, the last is 1 minus the sum of the others. */
mulcast_operand mulcast_blend(const mulcast_operand* table, const mulcast_operand* indices,
                              const mulcast_operand* weights);
/* Entry k of the table serves the next counts[k] elements, or the next `times`. */
mulcast_operand mulcast_repeated(const mulcast_operand* table, const mulcast_operand* counts);
mulcast_operand mulcast_repeated_evenly(const mulcast_operand* table, size_t times);
/* Entry k of the table serves the elements from offsets[k] up to offsets[k + 1]. The offsets are a
 * view of integers that do not decrease, start at 0 and end at the element count. */
mulcast_operand mulcast_segmented(const mulcast_operand* table, const mulcast_operand* offsets);
/* table[indices[i]] after it was computed, where the table is the call's own output. A negative
 * index is a root, whose result is the other operand. */
mulcast_operand mulcast_parent(const mulcast_operand* table, const mulcast_operand* indices);
/* The 4x3 matrix that scales, then rotates by a unit quaternion (x, y, z, w), then translates. */
mulcast_operand mulcast_trs(const mulcast_operand* translations, const mulcast_operand* rotations,
                            const mulcast_operand* scales);

/* ---- Options ---- */

enum {
  MULCAST_ISA_BEST,
  MULCAST_ISA_SCALAR,
  MULCAST_ISA_SSE,
  MULCAST_ISA_AVX2,
  MULCAST_ISA_AVX512,
  MULCAST_ISA_NEON
};

/* Writes up to `capacity` of the ISAs that run here, narrowest first. Returns how many run. */
size_t mulcast_supported_isas(int32_t* isas, size_t capacity);
/* "avx2" and the like. Null if `isa` is none of the constants. */
const char* mulcast_isa_name(int32_t isa);

/* 0 is no unit. Any other value must come from mulcast_unit_parse in this version. */
typedef uint32_t mulcast_unit;

/* Reads "cm", "km/hr", "m/sec^2" and the like. */
mulcast_error mulcast_unit_parse(const char* text, mulcast_unit* unit, mulcast_message* message);

/* texture kinds */
enum {
  MULCAST_KIND_NONE,
  MULCAST_KIND_1D,
  MULCAST_KIND_2D,
  MULCAST_KIND_3D,
  MULCAST_KIND_CUBE,
  MULCAST_KIND_1D_ARRAY,
  MULCAST_KIND_2D_ARRAY,
  MULCAST_KIND_CUBE_ARRAY
};

/* How a texture of any type lies in memory. */
typedef struct mulcast_texture {
  uint8_t kind;
  const char* address; /* The string that it was cast from. Not owned. */
  uint64_t handle;     /* The engine's own; the library only copies it. */
} mulcast_texture;

enum { MULCAST_ROUND_TOWARD_ZERO, MULCAST_ROUND_NEAREST_EVEN }; /* rounding modes */

typedef void (*mulcast_job)(void* data, size_t index);

typedef struct mulcast_options {
  int32_t isa;
  uint32_t threads;  /* At most this many. 0 uses as many as pay off. */
  int32_t project;   /* Divide a vector by its last component. */
  int32_t normalize; /* Give an output vector the length 1. */
  int32_t allow_fma; /* Fuse where that is clearly faster; the last bits may then vary. */
  mulcast_unit from_unit;
  mulcast_unit to_unit;

  /* Takes the place of TBB. Calls job(data, i) once for each i below `count`, on any threads, and
   * returns when all have ended. */
  void (*run_jobs)(void* context, size_t count, mulcast_job job, void* data);
  void* jobs_context;

  /* Takes the place of the search on disk. Fills `texture`, or `message` and returns an error. */
  mulcast_error (*resolve)(void* context, const char* address, mulcast_texture* texture,
                           mulcast_message* message);
  void* resolve_context;
  const char* effect_file; /* The file beside which that search looks. */

  int32_t rounding;      /* For floating-point values that are stored in integers. */
  int32_t match_members; /* Cast structs member by member instead of flattening them. */
  /* Check indices as they are used. After MULCAST_ERROR_INDEX the outputs are then unspecified. */
  int32_t defer_index_check;
} mulcast_options;

/* ---- Calls. `options` may be null. ---- */

/* out[i] = mul(x[i], y[i]). `out` may be exactly `x` or `y`. */
mulcast_error mulcast_mul(const mulcast_input* x, const mulcast_input* y, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message);
/* out[i] = x[i], by the DXSAS cast rules. `out` may be exactly `x`. */
mulcast_error mulcast_cast(const mulcast_input* x, const mulcast_output* out,
                           const mulcast_options* options, mulcast_message* message);
/* out[i] = x[i] + y[i], component by component. The shapes are equal, or one is a scalar. */
mulcast_error mulcast_add(const mulcast_input* x, const mulcast_input* y, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message);
/* x[i] - y[i], x[i] * y[i] and x[i] * scale[i] + bias[i], by the rules of mulcast_add. */
mulcast_error mulcast_sub(const mulcast_input* x, const mulcast_input* y, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message);
mulcast_error mulcast_mul_components(const mulcast_input* x, const mulcast_input* y,
                                     const mulcast_output* out, const mulcast_options* options,
                                     mulcast_message* message);
mulcast_error mulcast_mad(const mulcast_input* x, const mulcast_input* scale,
                          const mulcast_input* bias, const mulcast_output* out,
                          const mulcast_options* options, mulcast_message* message);
/* The least and the greatest of each component of `x`, into one value each. NaN is skipped. */
mulcast_error mulcast_bounds(const mulcast_input* x, const mulcast_output* low,
                             const mulcast_output* high, const mulcast_options* options,
                             mulcast_message* message);

/* The same calls on operands of any kind. */
mulcast_error mulcast_mul_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message);
mulcast_error mulcast_cast_operands(const mulcast_operand* x, const mulcast_operand* out,
                                    const mulcast_options* options, mulcast_message* message);
mulcast_error mulcast_add_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message);
mulcast_error mulcast_sub_operands(const mulcast_operand* x, const mulcast_operand* y,
                                   const mulcast_operand* out, const mulcast_options* options,
                                   mulcast_message* message);
mulcast_error mulcast_mul_components_operands(const mulcast_operand* x, const mulcast_operand* y,
                                              const mulcast_operand* out,
                                              const mulcast_options* options,
                                              mulcast_message* message);
mulcast_error mulcast_mad_operands(const mulcast_operand* x, const mulcast_operand* scale,
                                   const mulcast_operand* bias, const mulcast_operand* out,
                                   const mulcast_options* options, mulcast_message* message);
mulcast_error mulcast_bounds_operands(const mulcast_operand* x, const mulcast_operand* low,
                                      const mulcast_operand* high, const mulcast_options* options,
                                      mulcast_message* message);

/* A call whose types, layouts, strides and options are fixed. It borrows only the two contexts. */
typedef struct mulcast_prepared mulcast_prepared;

typedef struct mulcast_range {
  size_t first;
  size_t count;
} mulcast_range;

/* Checks and plans a product, or a cast if `y` is null. Ignores addresses and counts. */
mulcast_error mulcast_prepare(const mulcast_input* x, const mulcast_input* y,
                              const mulcast_output* out, const mulcast_options* options,
                              mulcast_prepared** prepared, mulcast_message* message);
/* Runs on operands like those it was prepared for: on all elements, if `range` is null. */
mulcast_error mulcast_run(const mulcast_prepared* prepared, const mulcast_input* x,
                          const mulcast_input* y, const mulcast_output* out,
                          const mulcast_range* range, mulcast_message* message);
void mulcast_prepared_free(mulcast_prepared* prepared);

/* ---- Passes. `modifiers` and `options` may be null. ---- */

/* A list of steps that gives the bytes they would give as separate calls, in order, in one walk
 * through memory. It copies operands and their types, and borrows all that their buffers point to.
 * Threads may run one pass at once, but not while a step is added. */
typedef struct mulcast_pass mulcast_pass;

mulcast_error mulcast_pass_create(mulcast_pass** pass, mulcast_message* message);
void mulcast_pass_free(mulcast_pass* pass);

/* These add a step. Its faults are reported when the pass is run, explained or prepared.
 * `modifiers` holds only project, normalize, allow_fma, rounding, match_members and the units.
 *
 * If `out` is null, arithmetic steps return their result, an operand that the pass owns.
 * Otherwise they return null, as they may after a fault; later steps can be given that safely. */
const mulcast_operand* mulcast_pass_mul(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers);
const mulcast_operand* mulcast_pass_add(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers);
const mulcast_operand* mulcast_pass_sub(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* y, const mulcast_operand* out,
                                        const mulcast_options* modifiers);
const mulcast_operand* mulcast_pass_mul_components(mulcast_pass* pass, const mulcast_operand* x,
                                                   const mulcast_operand* y,
                                                   const mulcast_operand* out,
                                                   const mulcast_options* modifiers);
const mulcast_operand* mulcast_pass_mad(mulcast_pass* pass, const mulcast_operand* x,
                                        const mulcast_operand* scale, const mulcast_operand* bias,
                                        const mulcast_operand* out,
                                        const mulcast_options* modifiers);
void mulcast_pass_cast(mulcast_pass* pass, const mulcast_operand* x, const mulcast_operand* out,
                       const mulcast_options* modifiers);
void mulcast_pass_bounds(mulcast_pass* pass, const mulcast_operand* x, const mulcast_operand* low,
                         const mulcast_operand* high);

/* Runs all steps: on all elements, if `range` is null. Of the modifiers, `options` may hold only
 * allow_fma. The first run plans, and so does one after a step was added. */
mulcast_error mulcast_pass_run(const mulcast_pass* pass, const mulcast_options* options,
                               const mulcast_range* range, mulcast_message* message);
/* Writes the plan as text with a terminator, cut to `capacity` bytes. `text` may be null if that is
 * 0. Unless `length` is null, it gets the length of the whole text, without the terminator. */
mulcast_error mulcast_pass_explain(const mulcast_pass* pass, const mulcast_options* options,
                                   char* text, size_t capacity, size_t* length,
                                   mulcast_message* message);

/* Memory that the operands of a pass lie in, such as a vertex buffer. Its elements need no type. */
typedef struct mulcast_region {
  mulcast_buffer buffer;
  size_t element_bytes; /* Of one element, or in planes of one component. Not 0. */
  int32_t writable;
} mulcast_region;

/* A plan for other memory. It does not depend on its pass, and borrows the two contexts and the
 * operands that lie in no region. */
typedef struct mulcast_prepared_pass mulcast_prepared_pass;

/* Every operand inside one of the regions moves with it. Each holds one, and none overlap. */
mulcast_error mulcast_pass_prepare(const mulcast_pass* pass, const mulcast_region* regions,
                                   size_t region_count, const mulcast_options* options,
                                   mulcast_prepared_pass** prepared, mulcast_message* message);
/* Takes a region in the place of each one that was listed, with the same kind of elements but any
 * address and count. With up to 16 regions and 48 views, a serial run allocates nothing. */
mulcast_error mulcast_prepared_pass_run(const mulcast_prepared_pass* prepared,
                                        const mulcast_region* regions, size_t region_count,
                                        const mulcast_range* range, mulcast_message* message);
void mulcast_prepared_pass_free(mulcast_prepared_pass* prepared);

/* ---- Shader parameters ---- */

typedef struct mulcast_parameter mulcast_parameter;

/* The parameter owns all that this points to. A string that the declaration lacks is empty. */
typedef struct mulcast_parameter_info {
  const char* name;
  const char* semantic;
  const char* resource_address; /* SasResourceAddress */
  const mulcast_type* type;
  mulcast_unit unit; /* SasUnits */
  int32_t normalize; /* SasNormalize */
} mulcast_parameter_info;

typedef struct mulcast_parameter_place {
  const char* buffer;  /* The buffer of its effect that holds it. Empty if there is none. */
  size_t offset_bytes; /* From the start of that buffer. */
  uint32_t first_bit;  /* Of a bit field, in the integer at that offset. */
  uint32_t bit_count;  /* 0 for all but a bit field. */
} mulcast_parameter_place;

/* Where a shader expects a resource. A number that the text leaves to the compiler is -1. */
typedef struct mulcast_binding {
  int64_t register_index;
  int64_t register_space;
  int64_t vulkan_set;
  int64_t vulkan_binding;
  uint32_t descriptor_count; /* The length of an array, and 0 if it has no bound. */
  int32_t register_class;    /* 'b', 't', 'u', 's' or 0. */
} mulcast_binding;

typedef struct mulcast_annotation {
  const char* name;
  const char* value; /* The contents of a string, or else the value as it was typed. */
} mulcast_annotation;

/* Reads one declaration of an effect file, with its annotations. */
mulcast_error mulcast_parameter_parse(const char* declaration, int32_t packing,
                                      mulcast_parameter** parameter, mulcast_message* message);
mulcast_error mulcast_parameter_get_info(const mulcast_parameter* parameter,
                                         mulcast_parameter_info* info, mulcast_message* message);
mulcast_error mulcast_parameter_get_place(const mulcast_parameter* parameter,
                                          mulcast_parameter_place* place, mulcast_message* message);
/* 0 for null. */
size_t mulcast_parameter_annotation_count(const mulcast_parameter* parameter);
mulcast_error mulcast_parameter_get_annotation(const mulcast_parameter* parameter, size_t index,
                                               mulcast_annotation* annotation,
                                               mulcast_message* message);
/* Casts `value`, which is in `host_unit`, to the parameter at `destination`, with its modifiers. */
mulcast_error mulcast_parameter_assign(const mulcast_parameter* parameter,
                                       const mulcast_input* value, void* destination,
                                       mulcast_unit host_unit, const mulcast_options* options,
                                       mulcast_message* message);
/* Of a texture or a ConstantBuffer<T> in an effect. */
mulcast_error mulcast_parameter_get_binding(const mulcast_parameter* parameter,
                                            mulcast_binding* binding, mulcast_message* message);
void mulcast_parameter_free(mulcast_parameter* parameter);

/* ---- Effects ---- */

/* The parameters, structs and buffers of a whole shader. It owns the names and types it gives. */
typedef struct mulcast_effect mulcast_effect;

typedef struct mulcast_define {
  const char* name;
  const char* value; /* Null is "1". */
} mulcast_define;

/* shader stages */
enum {
  MULCAST_STAGE_ANY,
  MULCAST_STAGE_VERTEX,
  MULCAST_STAGE_HULL,
  MULCAST_STAGE_DOMAIN,
  MULCAST_STAGE_GEOMETRY,
  MULCAST_STAGE_PIXEL,
  MULCAST_STAGE_COMPUTE,
  MULCAST_STAGE_AMPLIFICATION,
  MULCAST_STAGE_MESH
};

typedef struct mulcast_effect_options {
  const mulcast_define* defines;
  size_t define_count;
  int32_t enable_16bit_types; /* half and min16float have 16 bits. */
  int32_t row_major;          /* Matrices are row-major unless the text says otherwise. */
  const char* const* include_directories; /* UTF-8. */
  size_t include_directory_count;
  /* If set, it provides all files, and the disk is not read. It returns MULCAST_OK and the contents
   * of `path`, which must stay valid until it is called again or the load ends, or else any error.
   */
  mulcast_error (*read_include)(void* context, const char* path, const char** text,
                                size_t* text_bytes, mulcast_message* message);
  void* include_context;
  int32_t stage; /* Selects among registers for single stages, as in register(vs, c16). */
} mulcast_effect_options;

typedef struct mulcast_effect_info {
  size_t parameter_count;
  size_t buffer_count;
  size_t struct_count;
  size_t resource_count;
} mulcast_effect_info;

/* buffer kinds */
enum {
  MULCAST_CONSTANT_BUFFER,
  MULCAST_TEXTURE_BUFFER,
  MULCAST_STRUCTURED_BUFFER,
  MULCAST_PUSH_CONSTANT_BUFFER
};

typedef struct mulcast_effect_buffer {
  const char* name; /* The loose globals are "$Globals". */
  int32_t kind;
  const mulcast_type* type; /* Of a structured buffer, one element. */
  mulcast_binding binding;
} mulcast_effect_buffer;

/* A texture, a sampler, or a buffer that has no type. */
typedef struct mulcast_effect_resource {
  const char* name;
  const char* type_name; /* Without template arguments: "RWTexture2D". */
  mulcast_binding binding;
} mulcast_effect_resource;

typedef struct mulcast_effect_struct {
  const char* name;
  const mulcast_type* type;
} mulcast_effect_struct;

/* Reads a whole .fx or .hlsl text. `packing` picks a pair for constant and structured buffers:
 * CBUFFER and STRUCTURED, STD140 and STD430, or the two VULKAN ones. `options` may be null. */
mulcast_error mulcast_effect_parse(const char* text, int32_t packing,
                                   const mulcast_effect_options* options, mulcast_effect** effect,
                                   mulcast_message* message);
/* The same for a file. `path` is UTF-8. */
mulcast_error mulcast_effect_load(const char* path, int32_t packing,
                                  const mulcast_effect_options* options, mulcast_effect** effect,
                                  mulcast_message* message);
void mulcast_effect_free(mulcast_effect* effect);

mulcast_error mulcast_effect_get_info(const mulcast_effect* effect, mulcast_effect_info* info,
                                      mulcast_message* message);
mulcast_error mulcast_effect_get_buffer(const mulcast_effect* effect, size_t index,
                                        mulcast_effect_buffer* buffer, mulcast_message* message);
mulcast_error mulcast_effect_get_resource(const mulcast_effect* effect, size_t index,
                                          mulcast_effect_resource* resource,
                                          mulcast_message* message);
mulcast_error mulcast_effect_get_struct(const mulcast_effect* effect, size_t index,
                                        mulcast_effect_struct* structure, mulcast_message* message);
/* An unknown name is MULCAST_ERROR_INDEX, with the nearest names in the message. */
mulcast_error mulcast_effect_find_buffer(const mulcast_effect* effect, const char* name,
                                         mulcast_effect_buffer* buffer, mulcast_message* message);
mulcast_error mulcast_effect_find_struct(const mulcast_effect* effect, const char* name,
                                         mulcast_effect_struct* structure,
                                         mulcast_message* message);

/* These two make a parameter that does not depend on the effect, and that the caller frees. `path`
 * is a parameter or a part of one: "World", "lights[2].dir". */
mulcast_error mulcast_effect_get_parameter(const mulcast_effect* effect, size_t index,
                                           mulcast_parameter** parameter, mulcast_message* message);
mulcast_error mulcast_effect_find(const mulcast_effect* effect, const char* path,
                                  mulcast_parameter** parameter, mulcast_message* message);

/* ---- Writing a buffer of an effect ---- */

/* It borrows the bytes that it is bound to, never writes outside them, and outlives its effect. */
typedef struct mulcast_buffer_writer mulcast_buffer_writer;

/* Fails if `size_bytes` is less than the size of the buffer `name`. */
mulcast_error mulcast_effect_bind(const mulcast_effect* effect, const char* name, void* bytes,
                                  size_t size_bytes, mulcast_buffer_writer** writer,
                                  mulcast_message* message);
/* Writes each member's initializer, and zero where there is none. */
mulcast_error mulcast_buffer_writer_write_defaults(const mulcast_buffer_writer* writer,
                                                   mulcast_message* message);
/* These two cast `value`, which is in `host_unit`, member by member and with the annotations
 * applied. A path or a parameter of another buffer is MULCAST_ERROR_INDEX. */
mulcast_error mulcast_buffer_writer_set(const mulcast_buffer_writer* writer, const char* path,
                                        const mulcast_input* value, mulcast_unit host_unit,
                                        const mulcast_options* options, mulcast_message* message);
mulcast_error mulcast_buffer_writer_set_parameter(const mulcast_buffer_writer* writer,
                                                  const mulcast_parameter* parameter,
                                                  const mulcast_input* value,
                                                  mulcast_unit host_unit,
                                                  const mulcast_options* options,
                                                  mulcast_message* message);
void mulcast_buffer_writer_free(mulcast_buffer_writer* writer);

#ifdef __cplusplus
}
#endif

#endif /* MULCAST_MULCAST_H */
