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

void ferry_configure(int32_t settings) { feenableexcept(configure_runtime(settings)); }
