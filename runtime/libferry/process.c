// The entry points for starting and stopping, and for the command line.
#include <fenv.h>
#include <stdlib.h>

#include "_cgo_export.h"
#include "backtrace.h"
#include "shim.h"

void ferry_catch_signals(void);
void ferry_flush_all(void);

// Go's runtime gets the same arguments from the loader, whatever language main is in.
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

int32_t ferry_argument_count(void) {
  FERRY_KEEP_FP;
  return goArgumentCount();
}

int64_t ferry_argument(int32_t n, char *buffer, int64_t length) {
  FERRY_KEEP_FP;
  return goArgument(n, buffer, length);
}

int64_t ferry_command(char *buffer, int64_t length) {
  FERRY_KEEP_FP;
  return goCommand(buffer, length);
}

int64_t ferry_environment(char *name, int64_t name_length, char *buffer, int64_t length) {
  FERRY_KEEP_FP;
  return goEnvironment(name, name_length, buffer, length);
}

void ferry_date_and_time(int32_t values[8]) {
  FERRY_KEEP_FP;
  goDateAndTime(values);
}

int32_t ferry_execute(char *command, int64_t length, int32_t wait, int32_t *exit_status) {
  ferry_flush_all();
  FERRY_KEEP_FP;
  return goExecute(command, length, wait, exit_status);
}
