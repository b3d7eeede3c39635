// What happens around a procedure that reads or sets the IEEE flags and modes (F2018 17.3, 17.4).
// fenv.h would take ten times as long, since it stores and loads the whole x87 environment.
#include <stdint.h>
#include <xmmintrin.h>

struct saved {
  uint32_t sse;  // the modes, and the flags of both units
  uint16_t x87_modes;
};

enum { flags = 0x3f };  // in the same bits of each unit's status

// A flag counts if either unit has it, and one that is merely stored in SSE's register never traps.
static uint32_t take_x87_flags(void) {
  uint16_t status;
  __asm__ volatile("fnstsw %0" : "=a"(status));
  if (status & flags) __asm__ volatile("fnclex");
  return status & flags;
}

void ferry_ieee_enter(struct saved *saved) {
  __asm__ volatile("fnstcw %0" : "=m"(saved->x87_modes));
  saved->sse = _mm_getcsr() | take_x87_flags();
  _mm_setcsr(saved->sse & ~flags);
}

void ferry_ieee_leave(const struct saved *saved) {
  _mm_setcsr(saved->sse | (_mm_getcsr() & flags) | take_x87_flags());
  __asm__ volatile("fldcw %0" : : "m"(saved->x87_modes));
}
