// Statements that edit nothing and fit in a buffer which Go has lent (see fio's window.go).
// Anything unusual, and every error, is left to Go: the stream changes only once all has gone well.
#include <stdatomic.h>
#include <stdio_ext.h>
#include <string.h>

#include "stream.h"

#define INLINE static inline __attribute__((always_inline))

enum { window_busy = 1, window_writing = 2, for_records = 4, for_lines = 8, for_bytes = 16, window_key_unit = 32 };

struct window {
  _Atomic int64_t state;
  struct stream *stream;
  int64_t marker, recl;
  bool swap;
  int64_t padding[3];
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
  int64_t size, count, stride, kind;
};

INLINE bool decode(struct decoder *in, struct datum *d) {
  int base = in->plan[0], kind = in->plan[1], form = in->plan[2];
  in->plan += 3;
  d->size = (kind == 10 ? 16 : kind) << (base == base_complex);
  d->count = 1, d->kind = kind;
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
    *d = (struct datum){v->base, v->size, v->extent, v->stride, kind};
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

// Exchanges numbers of a kind with their bytes reversed, and reports whether that kind is simple.
INLINE bool exchange_swapped(char *buffer, char *variable, int64_t size, int64_t kind, bool writing) {
  char *to = writing ? buffer : variable, *from = writing ? variable : buffer;
  uint64_t wide;
  uint32_t narrow;
  for (int64_t i = 0; kind == 8 && i < size; i += 8)
    memcpy(&wide, from + i, 8), wide = __builtin_bswap64(wide), memcpy(to + i, &wide, 8);
  for (int64_t i = 0; kind == 4 && i < size; i += 4)
    memcpy(&narrow, from + i, 4), narrow = __builtin_bswap32(narrow), memcpy(to + i, &narrow, 4);
  return kind == 4 || kind == 8;
}

// Moves the items to or from the bytes from at to end, and returns where they stop, or null.
INLINE char *move_items(struct decoder *in, char *at, char *end, bool swap, bool writing) {
  enum { few = 16 };
  for (int op; (op = *in->plan++) != op_end;) {
    struct datum d;
    if (!decode_item(in, op, &d) || d.count * d.size > end - at) return NULL;
    if (d.count > few && d.stride == d.size) d.size *= d.count, d.count = 1;
    if (swap && d.kind > 1)
      for (; d.count > 0; d.count--, d.address += d.stride, at += d.size)
        if (!exchange_swapped(at, d.address, d.size, d.kind, writing)) return NULL;
    for (; d.count > 0; d.count--, d.address += d.stride, at += d.size)
      if (d.size == 8) exchange(at, d.address, 8, writing);
      else if (d.size == 4) exchange(at, d.address, 4, writing);
      else exchange(at, d.address, d.size, writing);
  }
  return at;
}

INLINE int32_t ordered(const struct window *w, int32_t marker) { return w->swap ? (int32_t)__builtin_bswap32(marker) : marker; }

INLINE bool write_record(struct decoder *in, const struct window *w, int64_t pos) {
  struct stream *s = w->stream;
  int64_t marker = w->marker, room = s->capacity - pos - 2 * marker;
  if (room < w->recl) return false;
  char *first = s->data + pos + marker, *last = move_items(in, first, first + (w->recl ? w->recl : room), w->swap, true);
  if (!last) return false;
  if (marker) {
    int32_t length = ordered(w, last - first);
    memcpy(first - marker, &length, sizeof length);
    memcpy(last, &length, sizeof length);
  }
  if (w->recl) memset(last, 0, first + w->recl - last), last = first + w->recl;
  atomic_signal_fence(memory_order_release); // A fatal signal saves only whole records.
  s->pos = last + marker - s->data;
  if (s->length < s->pos) s->length = s->pos;
  return true;
}

INLINE bool read_record(struct decoder *in, const struct window *w, int64_t pos) {
  struct stream *s = w->stream;
  int64_t marker = w->marker, room = s->length - pos - 2 * marker;
  if (room <= 0 || room < w->recl) return false;
  char *first = s->data + pos + marker;
  if (marker) {
    int32_t length;
    memcpy(&length, first - marker, sizeof length);
    length = ordered(w, length);
    if (length < 0 || length > room) return false;
    room = length;
  }
  if (w->recl) room = w->recl;
  char *last = move_items(in, first, first + room, w->swap, false);
  if (!last) return false;
  s->pos = (marker || w->recl ? first + room + marker : last) - s->data;
  return true;
}

// Returns the place in the buffer for a statement that has REC=, POS= or neither, or -1.
INLINE int64_t locate(const struct window *w, int key, int64_t number) {
  const struct stream *s = w->stream;
  if (!key) return w->recl ? -1 : s->pos;
  int64_t offset;
  if (w->marker || key != (w->recl ? spec_rec : spec_pos) || number < 1) return -1;
  if (__builtin_mul_overflow(number - 1, w->recl ? w->recl : 1, &offset)) return -1;
  return offset - s->start <= s->length ? offset - s->start : -1;
}

INLINE bool write_line(struct decoder *in, struct stream *s, bool advancing) {
  if (s->pos == s->capacity || __fpending(stdout)) return false; // What C has printed must go first.
  char *last = move_items(in, s->data + s->pos, s->data + s->capacity - 1, false, true);
  if (!last) return false;
  *last = '\n';
  atomic_signal_fence(memory_order_release);
  s->length = s->pos = last + advancing - s->data, s->in_line = !advancing;
  return true;
}

INLINE bool read_line(struct decoder *in, struct stream *s) {
  char *first = s->data + s->pos, *last = memchr(first, '\n', s->length - s->pos);
  struct datum d;
  if (!last || (last > first && last[-1] == '\r')) return false;
  if (*in->plan++ == op_item) {
    if (!decode(in, &d)) return false;
    int64_t size = d.size < last - first ? d.size : last - first;
    memcpy(d.address, first, size);
    memset(d.address + size, ' ', d.size - size);
  }
  s->pos = last + 1 - s->data;
  return true;
}

// Returns a unit's window, which is then the caller's until it gives it back, if that is open for a use.
INLINE struct window *take(int64_t unit, int use, bool writing) {
  struct window *all = windows, *w = &all[unit & (window_count - 1)];
  int64_t open = unit * window_key_unit | use | (writing ? window_writing : 0);
  if (!all || atomic_load_explicit(&w->state, memory_order_relaxed) != open) return NULL;
  return atomic_compare_exchange_strong(&w->state, &open, open | window_busy) ? w : NULL;
}

INLINE bool give_back(struct window *w, bool done) {
  atomic_store_explicit(&w->state, atomic_load_explicit(&w->state, memory_order_relaxed) & ~window_busy, memory_order_release);
  return done;
}

bool ferry_through_window(const unsigned char *plan, const int64_t *words) {
  bool writing = plan[0] == stmt_write, lines = plan[1] & flag_verbatim;
  if (plan[0] > stmt_write || (!lines && plan[1] & flag_list_directed)) return false;
  struct decoder in = {plan + 4, words + 1}; // The unit is the first specifier, and word 0 is the runtime's.
  int64_t unit, number = 0;
  if (!decode_integer(&in, &unit) || unit != (int32_t)unit) return false;
  int placing = 0;
  while (in.plan[0] == op_specifier) {
    int key = in.plan[1];
    struct datum ignored;
    in.plan += 2;
    if (key == spec_iomsg || (lines && key == spec_fmt)) decode(&in, &ignored);
    else if (!lines && !placing && (key == spec_rec || key == spec_pos) && decode_integer(&in, &number)) placing = key;
    else return false;
  }
  struct window *w = take(unit, lines ? for_lines : for_records, writing);
  if (!w) return false;
  if (lines) return give_back(w, writing ? write_line(&in, w->stream, !(plan[1] & flag_nonadvancing)) : read_line(&in, w->stream));
  int64_t pos = locate(w, placing, number);
  return give_back(w, pos >= 0 && (writing ? write_record(&in, w, pos) : read_record(&in, w, pos)));
}

bool ferry_byte_through_window(int32_t unit, char *byte, bool writing) {
  struct window *w = take(unit, for_bytes, writing);
  if (!w) return false;
  struct stream *s = w->stream;
  if (s->pos == (writing ? s->capacity : s->length)) return give_back(w, false);
  exchange(s->data + s->pos++, byte, 1, writing);
  if (s->length < s->pos) s->length = s->pos;
  return give_back(w, true);
}
