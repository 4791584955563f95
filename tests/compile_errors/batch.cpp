// Mistakes in batch calls. A compiler reports each rule once, so no two break the same one.
#include <mulcast/mulcast.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#ifdef MAKE_MISTAKES
namespace mc = mulcast;
using Points = std::vector<mc::float3>;

struct Unknown {
  float x, y, z;
};
struct Pair {
  float a, b;
};
struct Short {
  float x, y;
};
template <>
struct mulcast::Describe<Pair> : Members<&Pair::a, &Pair::b> {};
template <>
struct mulcast::Describe<Short> : Like<float3> {};

// expect: the inner sizes differ by one
mc::Status short_vector(Points& v, mc::float4x4 m) { return mc::mul(v, m, v); }

// expect: the inner sizes differ
mc::Status long_vector(Points& v, mc::float2x2 m) { return mc::mul(v, m, v); }

// expect: the output must have the class of the result, and mul of two vectors is their dot product
mc::Status scale_by_axis(Points& v, mc::float3 scale) { return mc::mul(v, scale, v); }

// expect: component-wise arithmetic takes equal shapes, or scalars
mc::Status short_bias(Points& v, mc::float2 bias) { return mc::mad(v, 2.F, bias, v); }

// expect: the output must have the class of the result
mc::Status into_a_scalar(Points& v, float& out) { return mc::mul(v, 2.F, out); }

// expect: the output is larger than the result
mc::Status too_large(Points& v, mc::Soa<mc::float4>& out) { return mc::mul(v, 2.F, out); }

// expect: a 64-bit integer can only be cast
mc::Status long_factor(Points& v) { return mc::mul(v, std::int64_t{2}, v); }

// expect: arithmetic takes and gives only scalars, vectors and matrices
mc::Status of_a_struct(Pair pair, Points& v) { return mc::mul(pair, v, v); }

// expect: affine takes a 4x3 or a 3x4 matrix
mc::Status affine_view(Points& v, const mc::Input& y) { return mc::mul(mc::affine(v), y, v); }

// expect: an object casts only to and from an object
mc::Status from_a_texture(mc::Texture texture, Points& v) { return mc::cast(texture, v); }

// expect: a component has no type cast to its destination
mc::Status wrong_kind(mc::Texture2D flat, mc::Texture3D& out) { return mc::cast(flat, out); }

// expect: the destination has more components than the source
bool widening(Pair pair, Points& v) { return mc::prepare_cast(pair, v).ok(); }

// expect: an operand must be a value, a contiguous range of values, an Soa or a view
mc::Status undescribed(std::vector<Unknown>& x, Points& v) { return mc::cast(mc::point(x), v); }

// expect: an operand must be a value, a contiguous range of values, an Soa or a view
mc::Status scattered(std::deque<mc::float3>& x, Points& v) { return mc::cast(x, v); }

// expect: an operand must be a value, a contiguous range of values, an Soa or a view
mc::Status raw_bytes(std::vector<std::byte>& x, Points& v) { return mc::cast(x, v); }

// expect: an output must be a writable value, range, Soa or view
mc::Status constant(const Points& v) { return mc::cast(v, v); }

// expect: an output must be a writable value, range, Soa or view
mc::Status constant_planes(const mc::Soa<mc::float3>& v) { return mc::cast(v, v); }

// expect: an output must be a writable value, range, Soa or view
mc::Status undescribed_output(Points& v, Unknown& out) { return mc::cast(v, out); }

// expect: a type is smaller than the value that it is described to be like
mc::Status misdescribed(Short x, Points& v) { return mc::cast(x, v); }

// expect: indices are integers of 8, 16 or 32 bits
mc::Status packed_indices(Points& v, std::vector<mc::uint10_10_10_2>& joints) {
  return mc::cast(mc::blend(v, joints, mc::float4{}), v);
}

// expect: indexed takes one index an element, and blend 1 to 16
mc::Status many_joints(Points& v, std::vector<std::array<std::uint8_t, 17>>& joints) {
  return mc::cast(mc::blend(v, joints, mc::float4{}), v);
}
#endif
