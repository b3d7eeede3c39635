// The entry points of GPU code.
#include <stdint.h>

int32_t ferry_gpu_spaces;

void ferry_fail(void *site, const char *format, int64_t a, int64_t b, int64_t c);

void ferry_gpu_register(const void *image) {}

void ferry_gpu_launch(void *site, void *region, void *launch) {
  ferry_fail(site, "CUDA devices are not supported yet", 0, 0, 0);
}
