// Turns the profile and the trace on, and writes the profile at the end.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "observe.h"
#include "shim.h"

static pid_t profiled;

// Go's call of this is also what brings the file into a static link.
bool ferry_is_profiled(void) { return profiled; }

// The priority puts this after ferry_separate_memory gets its first value, and before the constructors of generated code.
__attribute__((constructor(102))) static void start_profile(void) {
  const char *profile = getenv("FERRY_PROFILE"), *trace = getenv("FERRY_TRACE");
  if (profile && *profile) profiled = getpid();
  if (profiled || (trace && *trace && strcmp(trace, "0"))) ferry_start_observing();
}

// This comes after the closing of files, and before the checker's failure. Go does not survive a fork.
__attribute__((destructor(102))) static void finish_profile(void) {
  FERRY_KEEP_FP;
  if (profiled == getpid()) ferry_go_finish_profile();
}
