// Backtraces. addr2line reads the line tables, in a process of its own, since this one may be damaged.
#define _GNU_SOURCE
#include "backtrace.h"

#include <ctype.h>
#include <execinfo.h>
#include <link.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void ferry_flush_all(void);

enum { max_frames = 48 };

struct trace {
  void *frames[max_frames];
  int count;
};

// A frame's object file, and its address within that.
struct origin {
  uintptr_t address;
  const char *file;
};

static bool enabled;

static int find_origin(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct origin *o = data;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && o->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      *o = (struct origin){o->address - object->dlpi_addr, object->dlpi_name};
      return 1;
    }
  }
  return 0;
}

// Fills text with lines of "PROCEDURE at FILE:LINE", one for each call that was inlined at the place.
static void look_up(const char *file, char *address, char *text, size_t room) {
  char *command[] = {"addr2line", "-fpi", "-e", (char *)file, address, NULL};
  size_t length = 0;
  int ends[2];
  if (pipe(ends) == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    bool started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    close(ends[1]);
    for (ssize_t n; (n = read(ends[0], text + length, room - 1 - length)) > 0;) length += n;
    close(ends[0]);
    if (started) waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
  }
  text[length] = 0;
}

// Prints a line of look_up's with the procedure's name as the source has it: "__m_MOD_f.g" becomes "m::f::g".
static void print_call(char *line) {
  char *place = strstr(line, " at ");
  if (!place) return;
  *place = 0;
  char *name = strrchr(line, ' ') ? strrchr(line, ' ') + 1 : line;
  dprintf(STDERR_FILENO, "%.*s", (int)(name - line), line);
  char *in_module = strncmp(name, "__", 2) == 0 ? strstr(name + 2, "_MOD_") : NULL;
  if (in_module) {
    dprintf(STDERR_FILENO, "%.*s::", (int)(in_module - name - 2), name + 2);
    name = in_module + strlen("_MOD_");
  }
  int length = strcspn(name, ".");
  if (strncmp(name, "MAIN__", length) == 0 && length == strlen("MAIN__"))
    dprintf(STDERR_FILENO, "main program");
  else
    dprintf(STDERR_FILENO, "%.*s", length - (!in_module && length > 0 && name[length - 1] == '_'), name);
  for (name += length; *name; name += length) {
    length = strcspn(++name, ".");
    if (isalpha(*name)) dprintf(STDERR_FILENO, "::%.*s", length, name);
  }
  dprintf(STDERR_FILENO, " %s\n", place + 1);
}

// Prints the frames from first on that have a source line. Each is the address after a call, or one that faulted.
static void print_trace(const struct trace *t, int first, bool faulted) {
  char program[4096] = "", address[24], text[4096];
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  dprintf(STDERR_FILENO, "Backtrace:\n");
  for (int i = first, shown = 0; i < t->count; i++) {
    struct origin o = {(uintptr_t)t->frames[i] - (i > first || !faulted), NULL};
    if (!dl_iterate_phdr(find_origin, &o) || strstr(o.file, "/libc.so")) continue;
    const char *file = *o.file ? o.file : program;
    snprintf(address, sizeof address, "%#lx", (unsigned long)o.address);
    look_up(file, address, text, sizeof text);
    if (!*text) {
      dprintf(STDERR_FILENO, "  #%d %s in %s\n", shown++, address, file);
    } else if (!strstr(text, ":?") && !strstr(text, ":0\n")) {
      dprintf(STDERR_FILENO, "  #%d ", shown++);
      for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) print_call(line);
    }
  }
}

void ferry_enable_backtraces(void) {
  void *frame;
  backtrace(&frame, 1);  // loads the unwinder, which a signal handler could not do safely
  enabled = true;
}

void ferry_backtrace_of_signal(void) {
  enum { own_frames = 3 };  // this function, the handler, and the return from the signal
  struct trace t;
  if (!enabled) return;
  t.count = backtrace(t.frames, max_frames);
  print_trace(&t, own_frames, true);
}

static struct trace noted;

static void print_noted(void) { print_trace(&noted, 1, false); }

void ferry_backtrace_at_exit(void) {
  if (!__atomic_exchange_n(&enabled, false, __ATOMIC_SEQ_CST)) return;
  noted.count = backtrace(noted.frames, max_frames);
  atexit(print_noted);
}

// GNU's BACKTRACE.
void ferry_backtrace_(void) {
  struct trace t;
  ferry_flush_all();
  t.count = backtrace(t.frames, max_frames);
  print_trace(&t, 1, false);
}
