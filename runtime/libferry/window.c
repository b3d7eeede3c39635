// Statements that edit nothing and need only a buffer which Go has lent (see fio's window.go).
// Anything unusual, and every error, is left to Go: the stream changes only once all has gone well.
#include <stdatomic.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "plan.h"

struct window {
  _Atomic int64_t state;
  struct stream *stream;
  int64_t marker, recl, previous, size;
  bool swap;
  int64_t padding;
};

static struct window *_Atomic windows;

void ferry_watch_windows(uintptr_t first) { windows = (struct window *)first; }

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
  for (int64_t i = 0; kind == 2 && i < size; i++) to[i] = from[i ^ 1];
  return kind <= 8;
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

INLINE bool read_record(struct decoder *in, struct window *w, int64_t pos) {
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
  if (marker) w->previous = pos;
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

INLINE bool read_line(struct decoder *in, struct window *w) {
  struct stream *s = w->stream;
  char *first = s->data + s->pos, *last = memchr(first, '\n', s->length - s->pos);
  struct datum d;
  if (!last || (last > first && last[-1] == '\r')) return false;
  if (*in->plan++ == op_item) {
    if (!decode(in, &d)) return false;
    int64_t size = d.size < last - first ? d.size : last - first;
    memcpy(d.address, first, size);
    memset(d.address + size, ' ', d.size - size);
  }
  w->previous = s->pos, s->pos = last + 1 - s->data;
  return true;
}

// Undoes the latest READ. POS= or FSEEK may have made that begin inside a line.
INLINE bool backspace(struct window *w) {
  struct stream *s = w->stream;
  if (w->previous < 0 || (!w->marker && (w->previous ? s->data[w->previous - 1] != '\n' : s->start))) return false;
  s->pos = w->previous, w->previous = -1;
  return true;
}

INLINE bool inquire(struct decoder *in, const struct window *w) {
  while (in->plan[0] == op_specifier) {
    int key = in->plan[1];
    struct datum d;
    in->plan += 2;
    if (!decode(in, &d)) return false;
    if (key == spec_iomsg) continue;
    int64_t answer = key == spec_opened ? true : key == spec_pos ? w->stream->start + w->stream->pos + 1 : key == spec_size ? w->size : -1;
    if (answer < 0) return false;
    if (d.size == sizeof(int32_t)) memcpy(d.address, &(int32_t){answer}, sizeof(int32_t));
    else if (d.size == sizeof answer) memcpy(d.address, &answer, sizeof answer);
    else return false;
  }
  return true;
}

// Returns a unit's window, which is then the caller's until it gives it back, if that is open for one of some uses.
INLINE struct window *take(int64_t unit, int uses) {
  struct window *all = windows, *w = &all[unit & (window_count - 1)];
  if (!all) return NULL;
  int64_t open = atomic_load_explicit(&w->state, memory_order_relaxed);
  if (!(open & uses) || (open & ~(int64_t)uses) != unit * window_key_unit) return NULL;
  return atomic_compare_exchange_strong(&w->state, &open, open | window_busy) ? w : NULL;
}

INLINE bool give_back(struct window *w, bool done) {
  atomic_store_explicit(&w->state, atomic_load_explicit(&w->state, memory_order_relaxed) & ~window_busy, memory_order_release);
  return done;
}

// Writes the pending output, which ends at the position, and keeps what the system does not take.
INLINE bool save(struct stream *s) {
  s->writing = false; // A fatal signal must not write it again.
  bool in_place = s->start == s->physical;
  // Unlike write(), this is no place where a thread can be cancelled while it has the window.
  int64_t saved = syscall(in_place ? SYS_write : SYS_pwrite64, (long)s->fd, s->data, s->length, s->start);
  if (saved > 0) {
    s->start += saved, s->length -= saved, s->pos = s->length;
    if (in_place) s->physical = s->start;
    if (s->known < s->start) s->known = s->start;
    if (s->length) memmove(s->data, s->data + saved, s->length);
  }
  atomic_signal_fence(memory_order_release);
  s->writing = s->length > 0;
  return !s->writing;
}

INLINE bool flush(int32_t unit) {
  struct window *w = take(unit, for_flush);
  return w && give_back(w, !w->stream->writing || save(w->stream));
}

bool ferry_flush_through_window(int32_t unit) { return flush(unit); }

INLINE bool auxiliary(int stmt, int64_t unit, struct decoder *in) {
  struct window *w;
  if (__fpending(stdout)) return false; // Any statement flushes what C has printed.
  switch (stmt) {
  case stmt_flush: return flush(unit);
  case stmt_rewind: return (w = take(unit, for_rewind)) && give_back(w, true);
  case stmt_backspace: return (w = take(unit, for_reading_records | for_reading_lines)) && give_back(w, backspace(w));
  case stmt_inquire: return (w = take(unit, for_any)) && give_back(w, inquire(in, w));
  default: return false;
  }
}

bool ferry_through_window(const unsigned char *plan, const int64_t *words) {
  bool writing = plan[0] == stmt_write, lines = plan[1] & flag_verbatim, advancing = !(plan[1] & flag_nonadvancing);
  if (plan[0] == stmt_resume || plan[2] != op_specifier || plan[3] != spec_unit || (!lines && plan[1] & flag_list_directed)) return false;
  struct decoder in = {plan + 4, words + 1}; // Word 0 is the runtime's.
  int64_t unit, number = 0;
  if (!decode_integer(&in, &unit) || unit != (int32_t)unit) return false;
  if (plan[0] > stmt_write) return auxiliary(plan[0], unit, &in);
  int placing = 0;
  while (in.plan[0] == op_specifier) {
    int key = in.plan[1];
    struct datum ignored;
    in.plan += 2;
    if (key == spec_iomsg || (lines && key == spec_fmt)) decode(&in, &ignored);
    else if (!lines && !placing && (key == spec_rec || key == spec_pos) && decode_integer(&in, &number)) placing = key;
    else return false;
  }
  struct window *w;
  if (lines && writing) return (w = take(unit, for_writing_lines)) && give_back(w, write_line(&in, w->stream, advancing));
  if (lines && advancing) return (w = take(unit, for_reading_lines)) && give_back(w, read_line(&in, w));
  if (!(w = take(unit, lines ? for_reading_part : writing ? for_writing_records : for_reading_records))) return false;
  int64_t pos = locate(w, placing, number);
  return give_back(w, pos >= 0 && (writing ? write_record(&in, w, pos) : read_record(&in, w, pos)));
}

bool ferry_byte_through_window(int32_t unit, char *byte, bool writing) {
  struct window *w = take(unit, writing ? for_writing_bytes : for_reading_bytes);
  if (!w) return false;
  struct stream *s = w->stream;
  if (s->pos == (writing ? s->capacity : s->length)) return give_back(w, false);
  exchange(s->data + s->pos++, byte, 1, writing);
  if (s->length < s->pos) s->length = s->pos;
  return give_back(w, true);
}
