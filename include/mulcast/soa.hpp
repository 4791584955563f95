// A batch that owns one plane for each component.
#pragma once

#include <mulcast/values.hpp>
#include <mulcast/views.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace mulcast {

/// `size()` values of a scalar, vector or matrix type, zero at first. Each plane starts on a cache
/// line, and holds one component of every value. A packed format has one plane, of whole words.
template <Plain T>
class Soa {
 public:
  using value_type = T;
  using scalar = typename detail::Value<T>::scalar;
  static constexpr std::size_t plane_count =
      Number<scalar> ? detail::Value<T>::shape.components : 1;

  Soa() = default;
  explicit Soa(std::size_t count) : lines_(lines_for(count)), count_(count) { find_planes(); }

  Soa(const Soa& other) : lines_(other.lines_), count_(other.count_) { find_planes(); }
  Soa(Soa&& other) noexcept { swap(other); }
  Soa& operator=(Soa other) noexcept {
    swap(other);
    return *this;
  }
  ~Soa() = default;

  void swap(Soa& other) noexcept {
    lines_.swap(other.lines_);
    planes_.swap(other.planes_);
    std::swap(count_, other.count_);
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// Components are numbered row by row, whatever the storage order of `T`.
  [[nodiscard]] std::span<scalar> plane(std::size_t component) MULCAST_LIFETIMEBOUND {
    return {static_cast<scalar*>(planes_[component]), count_};
  }
  [[nodiscard]] std::span<const scalar> plane(std::size_t component) const MULCAST_LIFETIMEBOUND {
    return {static_cast<const scalar*>(planes_[component]), count_};
  }

  [[nodiscard]] T get(std::size_t index) const {
    T value{};
    for (std::size_t c = 0; c < plane_count; ++c) detail::Value<T>::at(value, c) = plane(c)[index];
    return value;
  }
  void set(std::size_t index, const T& value) {
    for (std::size_t c = 0; c < plane_count; ++c) plane(c)[index] = detail::Value<T>::at(value, c);
  }

  /// Valid until this object is moved, assigned to or destroyed.
  [[nodiscard]] Buffer buffer() const { return Buffer::planes(planes_, count_); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  static constexpr std::size_t per_line = sizeof(Line) / sizeof(scalar);

  /// Planes a multiple of 4 KB apart would fight over cache sets. An odd number of lines to a plane
  /// gives each a set of its own.
  static constexpr std::size_t lines_for(std::size_t count) {
    const std::size_t plane_lines = (count / per_line + (count % per_line == 0 ? 0 : 1)) | 1U;
    const bool overflows = plane_lines > ~std::size_t{0} / plane_count;
    return overflows ? ~std::size_t{0} : plane_lines * plane_count;  // which the vector refuses
  }

  void find_planes() {
    for (std::size_t c = 0; c < plane_count; ++c) {
      planes_[c] = lines_.data() + c * (lines_.size() / plane_count);
    }
  }

  std::vector<Line> lines_;
  std::array<void*, plane_count> planes_{};
  std::size_t count_ = 0;
};

}  // namespace mulcast
