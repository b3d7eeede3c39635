// Decodes the simple data of an I/O statement's plan (see abi's io.go).
#ifndef FERRY_PLAN_H
#define FERRY_PLAN_H

#include <string.h>

#include "stream.h"

#define INLINE static inline __attribute__((always_inline))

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

#endif
