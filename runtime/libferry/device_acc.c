// The routines of the openacc module, under their Fortran names, and the
// entry points of the set, init and shutdown directives.
//
// The compiler puts calls of queue.c around a routine that waits or names a queue.
// So one whose last argument names a queue is an alias of the one without it.
#include <stdbool.h>

#include "_cgo_export.h"
#include "device.h"
#include "shim.h"

#define THREAD ferry_this_thread(ferry_default_acc_device)

enum { async_noval = -1, async_default = -3 };

// Choosing a device.

void ferry_acc_set_device_type(void *site, int32_t type) {
  FERRY_KEEP_FP;
  struct ferry_thread thread = THREAD;
  ferry_go_acc_set_device_type(&thread, site, type);
  ferry_keep_acc_choice(&thread);
}

void ferry_acc_set_device_num(void *site, int32_t number, int32_t type) {
  FERRY_KEEP_FP;
  struct ferry_thread thread = THREAD;
  ferry_go_acc_set_device_num(&thread, site, number, type);
  ferry_keep_acc_choice(&thread);
}

void ferry_acc_shutdown_device(void *site, int32_t number, int32_t type) {
  FERRY_KEEP_FP;
  ferry_go_acc_shutdown(THREAD, site, number, type);
}

void ferry_acc_init(void *site, int32_t type) { ferry_acc_set_device_type(site, type); }
void ferry_acc_shutdown(void *site, int32_t type) { ferry_acc_shutdown_device(site, -1, type); }

void acc_set_device_type_(int32_t *type) { ferry_acc_set_device_type(NULL, *type); }
void acc_set_device_num_(int32_t *number, int32_t *type) { ferry_acc_set_device_num(NULL, *number, *type); }
void acc_shutdown_(int32_t *type) { ferry_acc_shutdown(NULL, *type); }
void acc_shutdown_device_(int32_t *number, int32_t *type) { ferry_acc_shutdown_device(NULL, *number, *type); }
ALIAS(acc_init_, acc_set_device_type_);
ALIAS(acc_init_device_, acc_set_device_num_);

int32_t acc_get_num_devices_(int32_t *type) {
  FERRY_KEEP_FP;
  return ferry_go_acc_get_num_devices(THREAD, *type);
}

int32_t acc_get_device_type_(void) {
  FERRY_KEEP_FP;
  return ferry_go_acc_get_device_type(THREAD);
}

int32_t acc_get_device_num_(int32_t *type) {
  FERRY_KEEP_FP;
  return ferry_go_acc_get_device_num(THREAD, *type);
}

int64_t acc_get_property_(int32_t *number, int32_t *type, int32_t *property) {
  FERRY_KEEP_FP;
  return ferry_go_acc_get_property(THREAD, *number, *type, *property, NULL, 0);
}

void acc_get_property_string_(int32_t *number, int32_t *type, int32_t *property, unsigned char *out, size_t length) {
  FERRY_KEEP_FP;
  ferry_go_acc_get_property(THREAD, *number, *type, *property, out, length);
}

int32_t acc_on_device_(int32_t *type) {
  if (ferry_space == 0) return *type == ferry_acc_host;
  return *type == ferry_acc_not_host || *type == ferry_acc_sim;
}

// Queues.

static __thread int32_t default_queue = async_noval;

void ferry_acc_set_default_async(int32_t queue) {
  if (queue != async_noval) default_queue = queue == async_default ? async_noval : queue;
}

void acc_set_default_async_(int32_t *queue) { ferry_acc_set_default_async(*queue); }
int32_t acc_get_default_async_(void) { return default_queue; }

void acc_wait_all_(void) {}
ALIAS(acc_wait_, acc_wait_all_);
ALIAS(acc_wait_device_, acc_wait_all_);
ALIAS(acc_wait_async_, acc_wait_all_);
ALIAS(acc_wait_device_async_, acc_wait_all_);
ALIAS(acc_wait_all_device_, acc_wait_all_);
ALIAS(acc_wait_all_async_, acc_wait_all_);
ALIAS(acc_wait_all_device_async_, acc_wait_all_);
ALIAS(acc_async_wait_, acc_wait_all_);
ALIAS(acc_async_wait_all_, acc_wait_all_);

// Data. Each routine has a form for a whole variable and two for a length in bytes.

static void data_routine(const char *name, const struct ferry_data *data) {
  if (!ferry_separate_memory) return;
  FERRY_KEEP_FP;
  ferry_go_acc_data(THREAD, (unsigned char *)name, (void *)data);
}

#define BYTES_AT(data, length) (&(struct ferry_data){.base = (data)->base, .elem_len = (length)})

#define DATA_ROUTINE(name)                                                                                      \
  void ferry_##name##_0_(struct ferry_data *a) { data_routine(#name, a); }                                      \
  void ferry_##name##_4_(struct ferry_data *a, int32_t *length) { data_routine(#name, BYTES_AT(a, *length)); } \
  void ferry_##name##_8_(struct ferry_data *a, int64_t *length) { data_routine(#name, BYTES_AT(a, *length)); } \
  ALIAS(ferry_##name##_0a_, ferry_##name##_0_);                                                                 \
  ALIAS(ferry_##name##_4a_, ferry_##name##_4_);                                                                 \
  ALIAS(ferry_##name##_8a_, ferry_##name##_8_)

DATA_ROUTINE(acc_copyin);
DATA_ROUTINE(acc_create);
DATA_ROUTINE(acc_copyout);
DATA_ROUTINE(acc_copyout_finalize);
DATA_ROUTINE(acc_delete);
DATA_ROUTINE(acc_delete_finalize);
DATA_ROUTINE(acc_update_device);
DATA_ROUTINE(acc_update_self);

int32_t ferry_acc_is_present_0_(struct ferry_data *a) {
  if (!ferry_separate_memory) return true;
  FERRY_KEEP_FP;
  return ferry_go_acc_is_present(THREAD, a);
}

// A length of zero asks about the address alone.
int32_t ferry_acc_is_present_8_(struct ferry_data *a, int64_t *length) {
  return ferry_acc_is_present_0_(BYTES_AT(a, *length > 0 ? *length : 1));
}

int32_t ferry_acc_is_present_4_(struct ferry_data *a, int32_t *length) {
  return ferry_acc_is_present_8_(a, &(int64_t){*length});
}

// The compiler passes the address and size of the actual argument's own descriptor.
#define POINTER_ROUTINE(name)                                             \
  void ferry_##name(void *pointer, int64_t bytes) {                       \
    if (!ferry_separate_memory) return;                                   \
    FERRY_KEEP_FP;                                                        \
    ferry_go_acc_pointer(THREAD, (unsigned char *)#name, pointer, bytes); \
  }                                                                       \
  ALIAS(ferry_##name##_async, ferry_##name)

POINTER_ROUTINE(acc_attach);
POINTER_ROUTINE(acc_detach);
POINTER_ROUTINE(acc_detach_finalize);

// Device memory.

uintptr_t acc_malloc_(size_t bytes) {
  FERRY_KEEP_FP;
  return ferry_go_acc_malloc(THREAD, bytes);
}

void acc_free_(uintptr_t address) {
  FERRY_KEEP_FP;
  ferry_go_acc_free(THREAD, address);
}

void acc_map_data_(struct ferry_data *a, uintptr_t address, size_t bytes) {
  FERRY_KEEP_FP;
  ferry_go_acc_map_data(THREAD, (uintptr_t)a->base, address, bytes);
}

void acc_unmap_data_(struct ferry_data *a) {
  FERRY_KEEP_FP;
  ferry_go_acc_unmap_data(THREAD, (uintptr_t)a->base);
}

uintptr_t acc_deviceptr_(struct ferry_data *a) {
  FERRY_KEEP_FP;
  return ferry_go_acc_deviceptr(THREAD, (uintptr_t)a->base);
}

uintptr_t acc_hostptr_(uintptr_t address) {
  FERRY_KEEP_FP;
  return ferry_go_acc_hostptr(THREAD, address);
}

void acc_memcpy_to_device_(uintptr_t to, struct ferry_data *from, size_t bytes) {
  FERRY_KEEP_FP;
  ferry_go_acc_memcpy(THREAD, to, true, (uintptr_t)from->base, false, bytes);
}

void acc_memcpy_from_device_(struct ferry_data *to, uintptr_t from, size_t bytes) {
  FERRY_KEEP_FP;
  ferry_go_acc_memcpy(THREAD, (uintptr_t)to->base, false, from, true, bytes);
}

void acc_memcpy_device_(uintptr_t to, uintptr_t from, size_t bytes) {
  FERRY_KEEP_FP;
  ferry_go_acc_memcpy(THREAD, to, true, from, true, bytes);
}

void acc_memcpy_d2d_(struct ferry_data *to, struct ferry_data *from, size_t bytes, int32_t *to_number,
                     int32_t *from_number) {
  FERRY_KEEP_FP;
  ferry_go_acc_memcpy_d2d(THREAD, (uintptr_t)to->base, (uintptr_t)from->base, bytes, *to_number, *from_number);
}

ALIAS(acc_memcpy_to_device_async_, acc_memcpy_to_device_);
ALIAS(acc_memcpy_from_device_async_, acc_memcpy_from_device_);
ALIAS(acc_memcpy_device_async_, acc_memcpy_device_);
ALIAS(acc_memcpy_d2d_async_, acc_memcpy_d2d_);
