// A signal that ends the program does so as in C, after saving its output.
// None of this can be Go, which must not run in a signal handler.
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "backtrace.h"
#include "check.h"
#include "stream.h"

static struct stream **streams;

static const struct {
  int number;
  const char *message; // null for a signal that is no fault of the program
} fatal[] = {
    {SIGSEGV, "ferry: error: invalid memory reference or stack overflow (SIGSEGV); -g -fcheck=all may find the cause\n"},
    {SIGBUS, "ferry: error: invalid memory access (SIGBUS)\n"},
    {SIGFPE, "ferry: error: integer division by zero or floating-point trap (SIGFPE)\n"},
    {SIGILL, "ferry: error: illegal instruction (SIGILL)\n"},
    {SIGABRT, NULL},
    {SIGTERM, NULL},
    {SIGINT, NULL},
    {SIGHUP, NULL},
    {SIGXCPU, NULL},
};
enum { fatal_count = sizeof fatal / sizeof *fatal, seconds_to_save = 5, seconds_to_trace = 30 };

static void write_all(int fd, const char *data, int64_t length) {
  for (ssize_t n; length > 0 && (n = write(fd, data, length)) > 0; length -= n) data += n;
}

static void save_stream(const struct stream *s) {
  if (s->start != s->physical) lseek(s->fd, s->start, SEEK_SET);
  write_all(s->fd, s->data, s->length);
  if (s->overhang) (void)!ftruncate(s->fd, s->start + s->length);
}

static void die(int number) {
  static bool dying;
  alarm(seconds_to_save); // in case a pipe is full
  if (__atomic_exchange_n(&dying, true, __ATOMIC_SEQ_CST))
    for (;;) pause();
  for (struct stream *s = streams ? *streams : NULL; s; s = s->next)
    if (s->writing) save_stream(s);
  ferry_check_last_words();
  bool is_fault = false;
  for (int i = 0; i < fatal_count; i++)
    if (fatal[i].number == number && fatal[i].message) {
      write_all(STDERR_FILENO, fatal[i].message, strlen(fatal[i].message));
      is_fault = true;
    }
  if (is_fault || number == SIGABRT) {
    alarm(seconds_to_trace);
    ferry_backtrace_of_signal();
  }
  signal(number, SIG_DFL);
  raise(number);
}

static void forget_streams(void) { streams = NULL; }

// Go's constructor takes SIGPIPE over, and would hide a broken pipe. The
// priority puts the first of these before it; the second follows it by link order.
static struct sigaction inherited_pipe_action;

__attribute__((constructor(101))) static void save_pipe_action(void) {
  sigaction(SIGPIPE, NULL, &inherited_pipe_action);
  pthread_atfork(NULL, NULL, forget_streams);
}

__attribute__((constructor)) static void restore_pipe_action(void) { sigaction(SIGPIPE, &inherited_pipe_action, NULL); }

void ferry_watch_streams(uintptr_t chain) { streams = (struct stream **)chain; }

// Called only for a Fortran main program: one in C keeps its own handlers.
void ferry_catch_signals(void) {
  restore_pipe_action(); // in case a static link ordered the constructors otherwise
  static char stack[1 << 16];
  stack_t alternate;
  if (sigaltstack(NULL, &alternate) == 0 && (alternate.ss_flags & SS_DISABLE))
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_handler = die, .sa_flags = SA_ONSTACK}, old;
  for (int i = 0; i < fatal_count; i++) sigaddset(&action.sa_mask, fatal[i].number);
  for (int i = 0; i < fatal_count; i++)
    if (fatal[i].message || (sigaction(fatal[i].number, NULL, &old) == 0 && old.sa_handler == SIG_DFL))
      sigaction(fatal[i].number, &action, NULL);
}

// GNU's SIGNAL. The handler may run on one of Go's threads, whose ordinary stacks are too small for it.
int32_t ferry_set_handler(int32_t number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART}, old;
  return sigaction(number, &action, &old) == 0 ? (int32_t)(intptr_t)old.sa_handler : -1;
}
