// OpenACC's routines under their C names, which BIND(C) interfaces and a program's C files use.
// They are weak, since a program that never needed them may have its own.
#include "_cgo_export.h"
#include "device.h"
#include "queue.h"

#define WEAK __attribute__((weak))
#define BYTES(address, length) (&(struct ferry_data){.base = (address), .elem_len = (length)})

// The compiler does this for the calls of the Fortran routines.
#define ON_QUEUE(queue, call) ferry_queue_use(queue), call, ferry_queue_use(ferry_no_queue)

// Devices.

void acc_set_device_type_(int32_t *), acc_set_device_num_(int32_t *, int32_t *), acc_shutdown_(int32_t *);
void acc_shutdown_device_(int32_t *, int32_t *), acc_get_property_string_(int32_t *, int32_t *, int32_t *, unsigned char *, size_t);
int32_t acc_get_num_devices_(int32_t *), acc_get_device_type_(void), acc_get_device_num_(int32_t *), acc_on_device_(int32_t *);
int64_t acc_get_property_(int32_t *, int32_t *, int32_t *);

WEAK void acc_init(int type) { acc_set_device_type_(&type); }
WEAK void acc_init_device(int number, int type) { acc_set_device_num_(&number, &type); }
WEAK void acc_set_device_type(int type) { acc_set_device_type_(&type); }
WEAK void acc_set_device_num(int number, int type) { acc_set_device_num_(&number, &type); }
WEAK void acc_shutdown(int type) { acc_shutdown_(&type); }
WEAK void acc_shutdown_device(int number, int type) { acc_shutdown_device_(&number, &type); }
WEAK int acc_get_num_devices(int type) { return acc_get_num_devices_(&type); }
WEAK int acc_get_device_type(void) { return acc_get_device_type_(); }
WEAK int acc_get_device_num(int type) { return acc_get_device_num_(&type); }
WEAK int acc_on_device(int type) { return acc_on_device_(&type); }
WEAK size_t acc_get_property(int number, int type, int property) { return acc_get_property_(&number, &type, &property); }

// The text lasts until the thread asks for the same property again.
WEAK const char *acc_get_property_string(int number, int type, int property) {
  enum { properties = 4, room = 128 };
  static __thread unsigned char texts[properties][room];
  unsigned char *text = texts[(unsigned)property % properties];
  size_t length = room - 1;
  acc_get_property_string_(&number, &type, &property, text, length);
  while (length > 0 && text[length - 1] == ' ') length--;
  text[length] = 0;
  return length ? (char *)text : NULL;
}

// Queues.

void ferry_acc_set_default_async(int32_t);
int32_t acc_get_default_async_(void), acc_async_test_(int32_t *), acc_async_test_device_(int32_t *, int32_t *);
int32_t acc_async_test_all_(void), acc_async_test_all_device_(int32_t *);
int32_t acc_wait_any_(int32_t *, int32_t *), acc_wait_any_device_(int32_t *, int32_t *, int32_t *);

static int from_zero(int32_t position) { return position < 0 ? position : position - 1; }

WEAK void acc_set_default_async(int queue) { ferry_acc_set_default_async(queue); }
WEAK int acc_get_default_async(void) { return acc_get_default_async_(); }
WEAK int acc_async_test(int queue) { return acc_async_test_(&queue); }
WEAK int acc_async_test_device(int queue, int number) { return acc_async_test_device_(&queue, &number); }
WEAK int acc_async_test_all(void) { return acc_async_test_all_(); }
WEAK int acc_async_test_all_device(int number) { return acc_async_test_all_device_(&number); }
WEAK int acc_wait_any(int count, int *queues) { return from_zero(acc_wait_any_(&count, queues)); }
WEAK int acc_wait_any_device(int count, int *queues, int number) { return from_zero(acc_wait_any_device_(&count, queues, &number)); }
WEAK void acc_wait(int queue) { ferry_queue_wait(NULL, queue, ferry_no_queue); }
WEAK void acc_wait_async(int queue, int waiter) { ferry_queue_wait(NULL, queue, waiter); }
WEAK void acc_wait_all(void) { ferry_queue_wait(NULL, ferry_all_queues, ferry_no_queue); }
WEAK void acc_wait_all_async(int waiter) { ferry_queue_wait(NULL, ferry_all_queues, waiter); }

// Device memory.

uintptr_t acc_malloc_(size_t), acc_deviceptr_(struct ferry_data *), acc_hostptr_(uintptr_t);
void acc_free_(uintptr_t), acc_map_data_(struct ferry_data *, uintptr_t, size_t), acc_unmap_data_(struct ferry_data *);
void acc_memcpy_to_device_(uintptr_t, struct ferry_data *, size_t), acc_memcpy_from_device_(struct ferry_data *, uintptr_t, size_t);
void acc_memcpy_device_(uintptr_t, uintptr_t, size_t);
void acc_memcpy_d2d_(struct ferry_data *, struct ferry_data *, size_t, int32_t *, int32_t *);

WEAK uintptr_t acc_malloc(size_t bytes) { return acc_malloc_(bytes); }
WEAK void acc_free(uintptr_t address) { acc_free_(address); }
WEAK uintptr_t acc_deviceptr(void *data) { return acc_deviceptr_(BYTES(data, 0)); }
WEAK uintptr_t acc_hostptr(uintptr_t address) { return acc_hostptr_(address); }
WEAK void acc_map_data(void *data, uintptr_t address, size_t bytes) { acc_map_data_(BYTES(data, 0), address, bytes); }
WEAK void acc_unmap_data(void *data) { acc_unmap_data_(BYTES(data, 0)); }

#define COPY_ROUTINE(name, To, From, to_argument, from_argument)                            \
  WEAK void name(To to, From from, size_t bytes) { name##_(to_argument, from_argument, bytes); } \
  WEAK void name##_async(To to, From from, size_t bytes, int queue) { ON_QUEUE(queue, name##_(to_argument, from_argument, bytes)); }

COPY_ROUTINE(acc_memcpy_to_device, uintptr_t, void *, to, BYTES(from, 0))
COPY_ROUTINE(acc_memcpy_from_device, void *, uintptr_t, BYTES(to, 0), from)
COPY_ROUTINE(acc_memcpy_device, uintptr_t, uintptr_t, to, from)

WEAK void acc_memcpy_d2d(void *to, void *from, size_t bytes, int to_number, int from_number) {
  acc_memcpy_d2d_(BYTES(to, 0), BYTES(from, 0), bytes, &to_number, &from_number);
}

// Data.

#define QUEUED_FORM(name)                        \
  void ferry_##name##_0_(struct ferry_data *); \
  WEAK void name##_async(void *data, size_t bytes, int queue) { ON_QUEUE(queue, ferry_##name##_0_(BYTES(data, bytes))); }
#define DATA_ROUTINE(name) \
  QUEUED_FORM(name) WEAK void name(void *data, size_t bytes) { ferry_##name##_0_(BYTES(data, bytes)); }
#define ENTERING_ROUTINE(name, action) \
  WEAK uintptr_t name(void *data, size_t bytes) { return ferry_##action##_0_(BYTES(data, bytes)), acc_deviceptr_(BYTES(data, 0)); }
#define POINTER_ROUTINE(name)                                        \
  void ferry_##name(void *, int64_t);                                \
  WEAK void name(void **pointer) { ferry_##name(pointer, sizeof *pointer); } \
  WEAK void name##_async(void **pointer, int queue) { ON_QUEUE(queue, ferry_##name(pointer, sizeof *pointer)); }

QUEUED_FORM(acc_copyin)
QUEUED_FORM(acc_create)
ENTERING_ROUTINE(acc_copyin, acc_copyin)
ENTERING_ROUTINE(acc_pcopyin, acc_copyin)
ENTERING_ROUTINE(acc_present_or_copyin, acc_copyin)
ENTERING_ROUTINE(acc_create, acc_create)
ENTERING_ROUTINE(acc_pcreate, acc_create)
ENTERING_ROUTINE(acc_present_or_create, acc_create)
DATA_ROUTINE(acc_copyout)
DATA_ROUTINE(acc_copyout_finalize)
DATA_ROUTINE(acc_delete)
DATA_ROUTINE(acc_delete_finalize)
DATA_ROUTINE(acc_update_device)
DATA_ROUTINE(acc_update_self)
POINTER_ROUTINE(acc_attach)
POINTER_ROUTINE(acc_detach)
POINTER_ROUTINE(acc_detach_finalize)

int32_t ferry_acc_is_present_8_(struct ferry_data *, int64_t *);

WEAK int acc_is_present(void *data, int64_t bytes) { return ferry_acc_is_present_8_(BYTES(data, 0), &bytes); }
