// Every entry point is a C function that calls Go inside FERRY_KEEP_FP.
// Go expects the default floating-point modes and raises flags of its own,
// neither of which the Fortran program may notice.
#ifndef FERRY_SHIM_H
#define FERRY_SHIM_H

#include <stdint.h>

#ifdef __x86_64__
#include <xmmintrin.h>

typedef unsigned ferry_fp_state;
enum { ferry_fp_flags = 0x3f, ferry_fp_default = 0x1f80 };

static inline ferry_fp_state ferry_fp_enter(void) {
  ferry_fp_state saved = _mm_getcsr();
  if ((saved & ~ferry_fp_flags) != ferry_fp_default) _mm_setcsr(ferry_fp_default);
  return saved;
}

static inline void ferry_fp_leave(const ferry_fp_state *saved) {
  if (_mm_getcsr() != *saved) _mm_setcsr(*saved);
}
#else
#include <fenv.h>

typedef fenv_t ferry_fp_state;

static inline ferry_fp_state ferry_fp_enter(void) {
  ferry_fp_state saved;
  fegetenv(&saved);
  fesetenv(FE_DFL_ENV);
  return saved;
}

static inline void ferry_fp_leave(const ferry_fp_state *saved) { fesetenv(saved); }
#endif

// FERRY_KEEP_FP restores the caller's state when the enclosing block is left.
#define FERRY_KEEP_FP \
  __attribute__((cleanup(ferry_fp_leave))) const ferry_fp_state ferry_saved_fp = ferry_fp_enter()

#endif
