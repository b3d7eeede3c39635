// Small unformatted statements that fit in a buffer which Go has lent (see fio's window.go).
// Anything unusual, and every error, is left to Go: the stream changes only once all has gone well.
#include <stdatomic.h>
#include <string.h>

#include "stream.h"

#define INLINE static inline __attribute__((always_inline))

enum { window_busy = 1, window_writing = 2, window_open = 4, window_key_unit = 8 };

struct window {
  _Atomic int64_t state;
  struct stream *stream;
  int64_t marker, padding[5];
};

static struct window *_Atomic windows;

void ferry_watch_windows(uintptr_t first) { windows = (struct window *)first; }

// A descriptor of rank 1.
struct vector {
  char *base;
  int64_t size;
  int32_t version;
  int8_t rank, attribute;
  int16_t type;
  int64_t lower, extent, stride;
};

struct decoder {
  const unsigned char *plan;
  const int64_t *word;
};

struct datum {
  char *address;
  int64_t size, count, stride;
};

INLINE bool decode(struct decoder *in, struct datum *d) {
  int base = in->plan[0], kind = in->plan[1], form = in->plan[2];
  in->plan += 3;
  d->size = (kind == 10 ? 16 : kind) << (base == base_complex);
  d->count = 1;
  if (form == in_word) {
    d->address = (char *)in->word++;
  } else if (form == in_plan) {
    uint32_t size;
    memcpy(&size, in->plan, sizeof size);
    d->address = (char *)in->plan + sizeof size;
    d->size = size;
    in->plan += sizeof size + size;
  } else if (form == by_descriptor) {
    const struct vector *v = (const struct vector *)*in->word++;
    if (v->rank != 1) return false;
    *d = (struct datum){v->base, v->size, v->extent, v->stride};
    return d->address && d->count >= 0;
  } else {
    d->address = (char *)*in->word++;
    if (base == base_character) d->size *= *in->word++;
    if (form == adjacent) d->count = *in->word++;
  }
  d->stride = d->size;
  return d->address && d->count >= 0;
}

INLINE bool decode_integer(struct decoder *in, int64_t *value) {
  struct datum d;
  int32_t narrow;
  if (in->plan[0] != base_integer || !decode(in, &d)) return false;
  if (d.size == sizeof narrow) *value = *(int32_t *)memcpy(&narrow, d.address, sizeof narrow);
  else if (d.size == sizeof *value) memcpy(value, d.address, sizeof *value);
  else return false;
  return true;
}

INLINE bool decode_item(struct decoder *in, int op, struct datum *d) {
  if (op == op_item) return decode(in, d);
  int64_t last, lower;
  if (op != op_counted || !decode_integer(in, &last) || !decode_integer(in, &lower) || !decode(in, d)) return false;
  if (last > lower + d->count - 1) return false;
  d->count = last < lower ? 0 : last - lower + 1;
  return true;
}

INLINE void exchange(char *buffer, char *variable, int64_t size, bool writing) {
  memcpy(writing ? buffer : variable, writing ? variable : buffer, size);
}

// Moves the items to or from the bytes from at to end, and returns where they stop, or null.
INLINE char *move_items(struct decoder *in, char *at, char *end, bool writing) {
  enum { few = 16 };
  for (int op; (op = *in->plan++) != op_end;) {
    struct datum d;
    if (!decode_item(in, op, &d) || d.count * d.size > end - at) return NULL;
    if (d.count > few && d.stride == d.size) d.size *= d.count, d.count = 1;
    for (; d.count > 0; d.count--, d.address += d.stride, at += d.size)
      if (d.size == 8) exchange(at, d.address, 8, writing);
      else if (d.size == 4) exchange(at, d.address, 4, writing);
      else exchange(at, d.address, d.size, writing);
  }
  return at;
}

INLINE bool write_record(struct decoder *in, struct stream *s, int64_t marker) {
  if (s->capacity - s->pos < 2 * marker) return false;
  char *first = s->data + s->pos + marker, *last = move_items(in, first, s->data + s->capacity - marker, true);
  if (!last) return false;
  if (marker) {
    int32_t length = last - first;
    memcpy(first - marker, &length, sizeof length);
    memcpy(last, &length, sizeof length);
  }
  atomic_signal_fence(memory_order_release); // A fatal signal saves only whole records.
  s->length = s->pos = last + marker - s->data;
  return true;
}

INLINE bool read_record(struct decoder *in, struct stream *s, int64_t marker) {
  int64_t room = s->length - s->pos - 2 * marker;
  if (room <= 0) return false;
  char *first = s->data + s->pos + marker;
  if (marker) {
    int32_t length;
    memcpy(&length, first - marker, sizeof length);
    if (length < 0 || length > room) return false;
    room = length;
  }
  char *last = move_items(in, first, first + room, false);
  if (!last) return false;
  s->pos = (marker ? first + room + marker : last) - s->data;
  return true;
}

bool ferry_through_window(const unsigned char *plan, const int64_t *words) {
  struct window *all = windows;
  if (!all || plan[0] > stmt_write || plan[1] & flag_list_directed) return false;
  bool writing = plan[0] == stmt_write;
  struct decoder in = {plan + 4, words + 1}; // The unit is the first specifier, and word 0 is the runtime's.
  int64_t unit;
  struct datum message;
  if (!decode_integer(&in, &unit) || unit != (int32_t)unit) return false;
  if (in.plan[0] == op_specifier && in.plan[1] == spec_iomsg) in.plan += 2, decode(&in, &message);
  if (in.plan[0] == op_specifier) return false;

  struct window *w = &all[unit & (window_count - 1)];
  int64_t open = unit * window_key_unit | window_open | (writing ? window_writing : 0), seen = open;
  if (!atomic_compare_exchange_strong(&w->state, &seen, open | window_busy)) return false;
  bool done = writing ? write_record(&in, w->stream, w->marker) : read_record(&in, w->stream, w->marker);
  atomic_store_explicit(&w->state, open, memory_order_release);
  return done;
}
