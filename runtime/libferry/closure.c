// Entry points for internal procedures that are passed as arguments. Each is a ready-made thunk that
// loads its host's frame into the static chain register, so no memory is both writable and executable.

#include <pthread.h>
#include <stdint.h>

#define CLOSURES 4096
#define THUNK_BYTES 16
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)

void ferry_fail(void *site, char *format, int64_t a, int64_t b, int64_t c);

// A free slot's frame is the next free slot.
struct slot {
	void *frame, *code;
};

__attribute__((visibility("hidden"))) struct slot ferry_slots[CLOSURES];
__attribute__((visibility("hidden"))) extern char ferry_thunks[];

__asm__(".pushsection .text\n"
	".balign " TEXT(THUNK_BYTES) "\n"
	"ferry_thunks:\n"
	".set .Lslot, 0\n"
	".rept " TEXT(CLOSURES) "\n"
	"movq ferry_slots+.Lslot(%rip), %r10\n"
	"jmp *ferry_slots+.Lslot+8(%rip)\n"
	".balign " TEXT(THUNK_BYTES) "\n"
	".set .Lslot, .Lslot+16\n"
	".endr\n"
	".popsection");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot *freed;
static int used;

void *ferry_closure(void *site, void *code, void *frame) {
	pthread_mutex_lock(&lock);
	struct slot *slot = freed;
	if (slot)
		freed = slot->frame;
	else if (used < CLOSURES)
		slot = &ferry_slots[used++];
	pthread_mutex_unlock(&lock);
	if (!slot)
		ferry_fail(site, "more than %d internal procedures are in use as arguments at once", CLOSURES, 0, 0);
	*slot = (struct slot){frame, code};
	return ferry_thunks + (slot - ferry_slots) * THUNK_BYTES;
}

void ferry_closure_free(char *thunk) {
	struct slot *slot = &ferry_slots[(thunk - ferry_thunks) / THUNK_BYTES];
	pthread_mutex_lock(&lock);
	slot->frame = freed;
	freed = slot;
	pthread_mutex_unlock(&lock);
}

int32_t ferry_is_closure(uintptr_t code) { return code - (uintptr_t)ferry_thunks < CLOSURES * THUNK_BYTES; }
