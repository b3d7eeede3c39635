// OpenMP's memory allocators, for the allocate directives and clauses. The allocators themselves are libomp's.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device.h"
#include "libomp.h"

struct trait {
  int32_t key;
  uintptr_t value;
};
enum { trait_alignment = 2 };

// The alignment of each allocator that the program has made, which libomp does not tell. A reused handle reuses its entry.
static struct known {
  struct known *next;
  uintptr_t allocator;
  size_t alignment;
} *known;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct known *find(uintptr_t allocator) {
  struct known *entry = known;
  while (entry && entry->allocator != allocator) entry = entry->next;
  return entry;
}

uintptr_t ferry_omp_init_allocator(uintptr_t space, int32_t count, struct trait *traits) {
  // The default space is 0 in omp_lib and libomp 19, but not in libomp 22.
  uintptr_t allocator = omp_init_allocator(space ? space : *omp_default_mem_space, count, traits);
  pthread_mutex_lock(&lock);
  struct known *entry = find(allocator);
  if (!entry) {
    entry = ferry_resize(NULL, sizeof *entry);
    *entry = (struct known){known, allocator, 0};
    known = entry;
  }
  entry->alignment = 0;
  for (int32_t i = 0; i < count; i++) {
    if (traits[i].key == trait_alignment && (intptr_t)traits[i].value > 0) entry->alignment = traits[i].value;
  }
  pthread_mutex_unlock(&lock);
  return allocator;
}

static size_t alignment_for(size_t least, uintptr_t allocator) {
  if (!allocator && omp_get_default_allocator) allocator = omp_get_default_allocator();
  pthread_mutex_lock(&lock);
  struct known *entry = find(allocator);
  if (entry && entry->alignment > least) least = entry->alignment;
  pthread_mutex_unlock(&lock);
  return least > 16 ? least : 16;
}

// Moves what ALLOCATE has just made to an address with the alignment wanted.
void ferry_omp_align(void *site, void **cell, size_t bytes, size_t least, uintptr_t allocator) {
  size_t alignment = alignment_for(least, allocator);
  if ((uintptr_t)*cell % alignment == 0) return;
  void *memory;
  if (posix_memalign(&memory, alignment, bytes + 1)) ferry_fail(site, "out of memory: cannot allocate %d bytes", bytes, 0, 0);
  memcpy(memory, *cell, bytes);
  free(*cell);
  *cell = memory;
}

void *ferry_omp_move_in(void *site, void *home, size_t bytes, size_t least, uintptr_t allocator) {
  if (bytes == 0) return home;
  size_t alignment = alignment_for(least, allocator), rounded = (bytes + alignment - 1) / alignment * alignment;
  void *place = omp_aligned_alloc(alignment, rounded, allocator);
  if (!place) ferry_fail(site, "the allocator cannot provide %d bytes", bytes, 0, 0);
  return memcpy(place, home, bytes);
}

void ferry_omp_move_out(void *home, void *place, size_t bytes, uintptr_t allocator) {
  if (bytes == 0) return;
  memcpy(home, place, bytes);
  omp_free(place, allocator);
}

void *ferry_resize(void *memory, size_t bytes) {
  if ((memory = realloc(memory, bytes + 1))) return memory;
  fprintf(stderr, "ferry: error: out of memory: cannot allocate %zu bytes\n", bytes);
  _exit(2);
}
