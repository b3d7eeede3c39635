// What Go cannot express: a variable for each thread, a call through a pointer, and a handler for faults in C code.
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static __thread uintptr_t current_context;

uintptr_t fake_current_context(void) { return current_context; }
void fake_set_current_context(uintptr_t context) { current_context = context; }

void fake_call(void *function, void *argument) { ((void (*)(void *))function)(argument); }

static uintptr_t device_first, device_bytes;
static struct sigaction earlier;

static void explain_fault(int number, siginfo_t *info, void *context) {
  static const char text[] = "libcuda stand-in: the host used a device address\n";
  if ((uintptr_t)info->si_addr - device_first < device_bytes) (void)!write(STDERR_FILENO, text, sizeof text - 1);
  earlier.sa_sigaction(number, info, context);  // Go's, which passes on what is not its own.
}

// Reserves addresses that the host cannot use, as a GPU's are. Returns 0 on failure.
uintptr_t fake_reserve_addresses(uintptr_t bytes) {
  void *first = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return 0;
  device_first = (uintptr_t)first;
  device_bytes = bytes;
  sigaction(SIGSEGV, NULL, &earlier);
  if (earlier.sa_flags & SA_SIGINFO) {
    struct sigaction action = earlier;
    action.sa_sigaction = explain_fault;
    sigaction(SIGSEGV, &action, NULL);
  }
  return device_first;
}
