// What the device shims share. The structs mirror package abi and device.Thread.
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include <stddef.h>
#include <stdint.h>

enum {
  ferry_default_acc_device = INT32_MIN,
  ferry_default_omp_device = INT32_MIN + 1,
  ferry_initial_device = -1,
  ferry_map_to = 1,
  ferry_acc_current = -1,
  ferry_acc_none = 0,
  ferry_acc_default = 1,
  ferry_acc_host = 2,
  ferry_acc_not_host = 4,
  ferry_acc_sim = 16,
};

struct ferry_data {
  void *base;
  int64_t elem_len;
  int32_t version;
  int8_t rank, attribute;
  int16_t type;
  struct {
    int64_t lower, extent, stride;
  } dim[];
};

struct ferry_item {
  struct ferry_data *data;
  void *origin, *pointer;
  int64_t pointer_bytes;
  void *type;
  char *name;
  int64_t flags;
  void *device;
};

struct ferry_thread {
  int32_t space, omp_device, acc_type, acc_number;
};

// A call to ferry_declare that Go has not seen yet.
struct ferry_declaration {
  struct ferry_declaration *next;
  void *site;
  struct ferry_item item;
  void *address, *initial, *copies;
  size_t bytes;
};

extern int32_t ferry_separate_memory, ferry_requirements;
extern __thread int32_t ferry_space, ferry_team, ferry_teams, ferry_outer_levels;
extern struct ferry_declaration *ferry_declarations;

// The calling thread's choice of device. The OpenMP one is read only for ferry_default_omp_device.
struct ferry_thread ferry_this_thread(int32_t device);
void ferry_keep_acc_choice(const struct ferry_thread *thread);

void ferry_fail(void *site, char *format, int64_t a, int64_t b, int64_t c);

void ferry_task_depend(int64_t word);
void ferry_task_await(void);

// realloc, but it ends the program if there is no memory.
void *ferry_resize(void *memory, size_t bytes);

#define ALIAS(name, target) extern __typeof__(target) name __attribute__((alias(#target)))

// WEAK_ALIAS gives way to another definition in a static link.
#define WEAK_ALIAS(name, target) extern __typeof__(target) name __attribute__((weak, alias(#target)))

int64_t ferry_call_mapper(uintptr_t mapper, uintptr_t object, uintptr_t out, int64_t room);

#endif
