// Operations of every width, on awkward values. The host and the interpreter must agree on them.
typedef unsigned long u64;
typedef unsigned u32;
enum { threads = 1024, results = 160 };

static const u64 edges[] = {0, 1, -1, 0x7f, 0x80, 0x7fffffff, 0x80000000, -1ul / 2, 1ul << 63, 0x123456789abcdef1, -77};
static const double reals[] = {0, 1, -2.5, 3.5, 1e-310, 1e-40, 16777217, -0.1, 1e9, 1 / 0., 0 / 0.};

static u64 scramble(u64 x) { return (x ^ x >> 29) * 0xbf58476d1ce4e5b9 + 1; }
static u64 pick(u32 i) { return i < 11 ? edges[i] : scramble(scramble(i)) >> i % 60; }
static double pick_real(u32 i) { return i < 11 ? reals[i] : (long)scramble(scramble(i)) / 0x1p45; }
static u64 bits(double x) { return x == x ? __builtin_bit_cast(u64, x + 0) : 1; }

struct pair { char tag; double x; short n[3]; };
__attribute__((noinline)) static struct pair swap(struct pair p, int k) { return (struct pair){p.n[k], -p.x, {p.tag}}; }
__attribute__((noinline)) static u64 fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static u64 twice(u64 x) { return 2 * x; }
static u64 (*volatile table[])(u64) = {twice, scramble};
static const volatile struct __attribute__((packed)) { char c; const u64 *p; } packed = {1, edges + 2};

#define INTEGER(T, width)                                                                     \
  {                                                                                           \
    T x = a, y = b;                                                                           \
    *out++ = (T)(x + y), *out++ = (T)(x * y - x), *out++ = x < y ? x : y, *out++ = x >= y;    \
    *out++ = y > 0 ? x / y : 0, *out++ = y > 0 ? x % y : 0, *out++ = x / 7;                   \
    *out++ = x >> b % width, *out++ = (T)((u64)x << b % width), *out++ = x >> 3 & 15;         \
    *out++ = bits((float)x), *out++ = bits((double)x), *out++ = (T)(x < 0 ? -x : x);          \
  }

#define REAL(T, f)                                                                                  \
  {                                                                                                 \
    T x = pick_real(i % 32), y = pick_real(i / 32);                                                 \
    *out++ = bits(x + y), *out++ = bits(x - y), *out++ = bits(x * y), *out++ = bits(x / y);         \
    *out++ = bits(__builtin_fma##f(x, y, x)), *out++ = bits(__builtin_sqrt##f(x));                  \
    *out++ = bits(__builtin_fmin##f(x, y)), *out++ = bits(__builtin_copysign##f(x, y == y ? y : 1)); \
    *out++ = bits(__builtin_floor##f(x)), *out++ = bits(__builtin_rint##f(x));                      \
    *out++ = (x < y) + 2 * !(x > y) + 4 * (x != y), *out++ = __builtin_fabs(x) < 2e9 ? (int)x : 0;  \
  }

static void compute(u32 i, u64 *out) {
  u64 a = pick(i % 32), b = pick(i / 32);
  INTEGER(signed char, 8) INTEGER(unsigned char, 8) INTEGER(short, 16) INTEGER(unsigned short, 16)
  INTEGER(int, 32) INTEGER(u32, 32) INTEGER(long, 64) INTEGER(u64, 64)
  REAL(float, f) REAL(double, )
  *out++ = __builtin_popcountl(a), *out++ = __builtin_clz(a | 1), *out++ = __builtin_ctzl(a | 1ul << 40);
  *out++ = __builtin_bswap64(a), *out++ = __builtin_bitreverse32(a);
  *out++ = __builtin_rotateleft32(a, b), *out++ = __builtin_rotateright64(a, b);
  *out++ = (__int128)(long)a * (long)b >> 64, *out++ = ((unsigned __int128)a * b + ((unsigned __int128)b << 7) - a) >> 64;
  struct pair p = swap((struct pair){a, 1.5, {b, b >> 16, 3}}, i % 3);
  *out++ = p.tag + p.n[0] + bits(p.x), *out++ = fibonacci(i % 8), *out++ = table[i % 2](a), *out++ = *packed.p;
  volatile u64 *automatic = __builtin_alloca(8 + i % 5 * 8);
  automatic[i % 5] = a;
  *out++ = automatic[i % 5];
}

#ifdef __NVPTX__
__attribute__((nvptx_kernel)) void scalar(u64 *out) {
  u32 i = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  compute(i, out + i * results);
}
#else
#include <stdio.h>
int main(void) {
  static u64 out[threads][results];
  for (u32 i = 0; i < threads; i++) compute(i, out[i]);
  return fwrite(out, sizeof out, 1, stdout) != 1;
}
#endif
