// The options of a main program that act on the whole run. See abi.Settings.
#define _GNU_SOURCE
#include <fenv.h>

#include "_cgo_export.h"
#include "backtrace.h"
#include "shim.h"

static int32_t configure_runtime(int32_t settings) {
  FERRY_KEEP_FP;
  return goConfigure(settings);
}

void ferry_configure(int32_t settings) {
  int32_t traps = configure_runtime(settings);
  feenableexcept(traps);
#ifdef __x86_64__
  if (traps & _MM_EXCEPT_DENORM) { // fenv.h leaves this one out
    _mm_setcsr(_mm_getcsr() & ~_MM_MASK_DENORM);
  }
#endif
}
