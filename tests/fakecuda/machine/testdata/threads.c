// Kernels in which threads work together, rightly or wrongly.
typedef unsigned long u64;
#define KERNEL __attribute__((nvptx_kernel)) void
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
void *malloc(u64);
void free(void *);

static __attribute__((address_space(3), loader_uninitialized)) int partial[4];
static u64 *volatile published;

static int block_sum(int x, int with_barrier) {
  for (int step = 16; step; step /= 2) x += __nvvm_shfl_sync_down_i32(-1, x, step, 31);
  if (THREAD % 32 == 0) partial[THREAD / 32] = x;
  if (with_barrier) __syncthreads();
  return partial[0] + partial[1] + partial[2] + partial[3];
}

KERNEL sum(u64 *out) {
  int total = block_sum(THREAD, 1);
  if (THREAD == 0) __atomic_fetch_add(out, total, __ATOMIC_RELAXED);
}

KERNEL sum_without_barrier(u64 *out) {
  int total = block_sum(THREAD, 0);
  if (THREAD == 0) *out = total == 127 * 64;
}

KERNEL prefix(u64 *out) {
  int x = 1;
  for (int step = 1; step < 32; step *= 2) {
    int below = __nvvm_shfl_sync_up_i32(-1, x, step, 0);
    if (THREAD % 32 >= step) x += below;
  }
  *out = __nvvm_shfl_sync_idx_i32(-1, x, 9, 31) + 100 * __nvvm_shfl_sync_bfly_i32(-1, x, 3, 31);
}

KERNEL ballot(u64 *out) { *out = __nvvm_vote_ballot_sync(-1, THREAD % 4 == 0); }

KERNEL look_back(volatile u64 *out) {
  if (THREAD) return;
  u64 turn = __atomic_fetch_add(out + 1, 1, __ATOMIC_RELAXED);
  while (*out != turn) {}
  *out = turn + 1;
}

KERNEL last_to_finish(u64 *out) { *out = BLOCK < 4; }

KERNEL lock(u64 *out) {
  while (!__sync_bool_compare_and_swap(out + 1, 0, 1)) {}
  ++*(volatile u64 *)out;
  *(volatile u64 *)(out + 1) = 0;
}

KERNEL host_address(u64 *out) { *out = *(u64 *)0x7ffc00000000; }
KERNEL out_of_bounds(u64 *out) { out[THREAD] = 0; }
KERNEL misaligned(u64 *out) { *(u64 *)((char *)out + 4 * THREAD) = 0; }
KERNEL shared_overrun(u64 *out) { *out = partial[THREAD]; }

KERNEL stack_of_another(u64 *out) {
  u64 mine = THREAD;
  if (THREAD == 0) published = &mine;
  __syncthreads();
  *out = *published;
}

KERNEL use_after_free(u64 *out) {
  published = malloc(8);
  free(published);
  *out = *published;
}

KERNEL deadlock(u64 *out) {
  if (THREAD % 2) __syncthreads();
  else *out = __nvvm_vote_ballot_sync(-1, 1);
}

__attribute__((noinline)) static u64 deep(volatile u64 *p) {
  volatile u64 next = *p + 1;
  return next < 1000 ? deep(&next) + next : 0;
}
KERNEL overflow(u64 *out) { *out = deep(out); }
