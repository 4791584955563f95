// Mistakes with single values. A compiler reports each rule once, so no two break the same one.
#include <mulcast/arithmetic.hpp>
#include <mulcast/mulcast.hpp>

#include <vector>

#ifdef MAKE_MISTAKES
namespace mc = mulcast;

// expect: the inner sizes differ by one
mc::float4 short_vector(mc::float3 v, mc::float4x4 m) { return mc::mul(v, m); }

// expect: component-wise arithmetic takes equal shapes, or scalars
mc::float3 short_bias(mc::float3 v, mc::float2 bias) { return mc::mad(v, 2.F, bias); }

// expect: with no output, add, sub, mul_components and mad take mulcast's own scalars
mc::float3 batch_difference(const std::vector<mc::float3>& v) { return mc::sub(v, 1.F); }

// expect: a 64-bit integer can only be cast
mc::float3 long_factor(mc::float3 v) { return v * 2LL; }

// expect: point and direction take a vector of 1 to 3 components
mc::float4 long_point(mc::float4 v, mc::float4x4 m) { return mc::mul(mc::point(v), m); }

// expect: affine takes a 4x3 or a 3x4 matrix
mc::float4x4 square_affine(mc::float3x3 m) { return mc::cast<mc::float4x4>(mc::affine(m)); }

// expect: the destination has more components than the source
mc::float4 widening(mc::float3 v) { return mc::cast<mc::float4>(v); }

// expect: the source matrix has no upper-left block of the destination's size
mc::float3x2 no_block(mc::float2x4 m) { return mc::cast<mc::float3x2>(m); }

// expect: a full matrix needs the same number of components on each side
mc::float3 flattening(mc::float2x2 m) { return mc::cast<mc::float3>(m); }

// expect: mul(x, y) takes mulcast's own scalars, vectors and matrices
mc::float3 no_output(const std::vector<mc::float3>& v, mc::float3x3 m) { return mc::mul(v, m); }

// expect: cast<To>(x) takes mulcast's own scalars, vectors and matrices
mc::float3 from_a_long_double(long double x) { return mc::cast<mc::float3>(x); }
#endif
