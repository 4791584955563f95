// The limit: loops that read and write as many bytes as a piece of work, and compute nothing.
#include <algorithm>
#include <cstdint>

#include "bench/peers/peers.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace bench {
namespace {

#if defined(__AVX512F__)
using Vector = __m512i;
void store_streaming(Vector* to, Vector value) { _mm512_stream_si512(to, value); }
#elif defined(__AVX__)
using Vector = __m256i;
void store_streaming(Vector* to, Vector value) { _mm256_stream_si256(to, value); }
#elif defined(__SSE2__)
using Vector = __m128i;
void store_streaming(Vector* to, Vector value) { _mm_stream_si128(to, value); }
#else
using Vector [[gnu::vector_size(16), gnu::may_alias]] = std::uint64_t;
void store_streaming(Vector* to, Vector value) { *to = value; }
#endif

constexpr std::size_t unit_vectors = move_unit_bytes / sizeof(Vector);

std::ptrdiff_t units(std::span<const std::byte> bytes) {
  return static_cast<std::ptrdiff_t>((bytes.size() + move_unit_bytes - 1) / move_unit_bytes);
}

/// Spreads the units of one buffer evenly over the steps, as Bresenham's line algorithm does.
class Pace {
 public:
  Pace(std::ptrdiff_t units, std::ptrdiff_t steps) : units_(units), steps_(steps) {}

  bool is_due() {
    credit_ -= units_;
    if (credit_ >= 0) return false;
    credit_ += steps_;
    return true;
  }

 private:
  std::ptrdiff_t units_;
  std::ptrdiff_t steps_;
  std::ptrdiff_t credit_ = 0;
};

template <bool Streaming>
void move_bytes(const Traffic& traffic) {
  const std::ptrdiff_t steps = std::max({units(traffic.x), units(traffic.y), units(traffic.out)});
  Pace x_pace(units(traffic.x), steps);
  Pace y_pace(units(traffic.y), steps);
  Pace out_pace(units(traffic.out), steps);
  const auto* x = reinterpret_cast<const Vector*>(traffic.x.data());
  const auto* y = reinterpret_cast<const Vector*>(traffic.y.data());
  auto* out = reinterpret_cast<Vector*>(traffic.out.data());

  // Everything that is read goes into what is written, so the compiler has to read it.
  Vector seen[4] = {};
  const auto read = [&seen](const Vector*& from) {
    for (std::size_t v = 0; v < unit_vectors; ++v) seen[v % 4] |= *from++;
  };
  for (std::ptrdiff_t step = 0; step < steps; ++step) {
    if (x_pace.is_due()) read(x);
    if (y_pace.is_due()) read(y);
    if (!out_pace.is_due()) continue;
    for (std::size_t v = 0; v < unit_vectors; ++v) {
      if constexpr (Streaming) {
        store_streaming(out++, seen[v % 4]);
      } else {
        *out++ = seen[v % 4];
      }
    }
  }
}

}  // namespace

void move(const Traffic& traffic) { move_bytes<false>(traffic); }

void stream(const Traffic& traffic) {
  move_bytes<true>(traffic);
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace bench
