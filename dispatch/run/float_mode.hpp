// The floating-point environment of a thread: its rounding mode, its exception masks and its flags.
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace mulcast::dispatch {

/// The environment as it was when this was made.
class FloatMode {
#if defined(__x86_64__) || defined(_M_X64)
  // MinGW's `fesetenv` leaves the SSE mode as it is. Writing MXCSR costs more than reading it.
 public:
  void apply() const {
    if (_mm_getcsr() != mode_) _mm_setcsr(mode_);
  }
  void mask_exceptions() const {
    if ((mode_ & _MM_MASK_MASK) != _MM_MASK_MASK) _mm_setcsr(mode_ | _MM_MASK_MASK);
  }
  [[nodiscard]] bool is_rounding_directed() const { return (mode_ & _MM_ROUND_MASK) != 0; }

 private:
  unsigned mode_ = _mm_getcsr();
#else
 public:
  FloatMode() { std::fegetenv(&mode_); }
  void apply() const { std::fesetenv(&mode_); }
  void mask_exceptions() const {
    std::fenv_t unused;
    std::feholdexcept(&unused);
  }
  [[nodiscard]] bool is_rounding_directed() const { return rounding_ != FE_TONEAREST; }

 private:
  std::fenv_t mode_{};
  int rounding_ = std::fegetround();
#endif
};

/// Masks floating-point exceptions while it lives, since a spare lane may compute 0 / 0. Afterwards
/// the thread has its masks and its flags as they were.
class MaskedExceptions {
 public:
  MaskedExceptions() { saved_.mask_exceptions(); }
  MaskedExceptions(const MaskedExceptions&) = delete;
  MaskedExceptions& operator=(const MaskedExceptions&) = delete;
  ~MaskedExceptions() { saved_.apply(); }

  [[nodiscard]] bool is_rounding_directed() const { return saved_.is_rounding_directed(); }

 private:
  FloatMode saved_;
};

}  // namespace mulcast::dispatch
