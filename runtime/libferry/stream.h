#ifndef FERRY_STREAM_H
#define FERRY_STREAM_H

#include <stdbool.h>
#include <stdint.h>

// The head of fio's stream.
struct stream {
  struct stream *next;
  char *data;
  int64_t length, capacity;
  int32_t fd;
  bool writing, overhang, in_line;
  int64_t pos, start, physical;
};

// What window.c needs of packages abi and fio. io.go checks that the two sides agree.
enum { stmt_read = 0, stmt_write = 1, flag_list_directed = 8, flag_verbatim = 32, flag_nonadvancing = 64 };
enum { op_end = 0, op_specifier = 2, op_item = 3, op_counted = 4, spec_fmt = 1, spec_iomsg = 3, spec_pos = 27, spec_rec = 31 };
enum { in_word, in_plan, at_address, adjacent, by_descriptor };
enum { base_integer = 1, base_complex = 4, base_character = 5 };
enum { window_count = 64 };

// Called as Go starts, and so before any statement has ended.
void ferry_watch_streams(uintptr_t chain);
void ferry_watch_windows(uintptr_t windows);

// Carries out a statement without entering Go if that is simple, and reports whether it did.
__attribute__((visibility("hidden"))) bool ferry_through_window(const unsigned char *plan, const int64_t *words);
__attribute__((visibility("hidden"))) bool ferry_byte_through_window(int32_t unit, char *byte, bool writing);

#endif
