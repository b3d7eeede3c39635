// The entry points for starting and stopping, and for the command line.
#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "_cgo_export.h"
#include "backtrace.h"
#include "shim.h"

void ferry_catch_signals(void);
void ferry_flush_all(void);

static int argument_count;
static char **arguments;

// The loader passes these whatever language main is in.
__attribute__((constructor(101))) static void keep_arguments(int argc, char **argv) { argument_count = argc, arguments = argv; }

int32_t ferry_argument_count(void) { return argument_count > 0 ? argument_count - 1 : 0; }

char *ferry_argument(int32_t n) { return n >= 0 && n < argument_count ? arguments[n] : NULL; }

void ferry_start(int argc, char **argv) {
  (void)argc, (void)argv;
  ferry_catch_signals();
}

void ferry_stop(int32_t is_error, int32_t has_code, int64_t code, char *text, int64_t length, int32_t quiet) {
  int raised = fetestexcept(FE_ALL_EXCEPT);
  FERRY_KEEP_FP;
  goStop(is_error, has_code, code, text, length, quiet, raised);
}

void ferry_fail(void *site, char *format, int64_t a, int64_t b, int64_t c) {
  FERRY_KEEP_FP;
  ferry_backtrace_at_exit();
  goFail(site, format, a, b, c);
}

void ferry_exit(int32_t status) {
  FERRY_KEEP_FP;
  goExit(status);
}

void ferry_abort(void) {
  ferry_flush_all();
  abort();
}

// Entering Go would double the cost of this.
void ferry_date_and_time(int32_t values[8]) {
  struct timespec now;
  struct tm t;
  clock_gettime(CLOCK_REALTIME, &now);
  localtime_r(&now.tv_sec, &t);
  int32_t fields[] = {t.tm_year + 1900, t.tm_mon + 1, t.tm_mday, t.tm_gmtoff / 60, t.tm_hour, t.tm_min, t.tm_sec, now.tv_nsec / 1000000};
  memcpy(values, fields, sizeof fields);
}

int32_t ferry_execute(char *command, int64_t length, int32_t wait, int32_t *exit_status) {
  ferry_flush_all();
  FERRY_KEEP_FP;
  return goExecute(command, length, wait, exit_status);
}
