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
  int64_t pos, start, physical, known;
};

// What window.c needs of packages abi and fio. io.go checks that the two sides agree.
enum { stmt_read, stmt_write, stmt_resume, stmt_inquire = 5, stmt_rewind, stmt_backspace, stmt_flush = 9 };
enum { flag_list_directed = 8, flag_verbatim = 32, flag_nonadvancing = 64, flag_edited = 128 };
enum { op_end = 0, op_specifier = 2, op_item = 3, op_counted = 4 };
enum { spec_unit, spec_fmt, spec_iomsg = 3, spec_opened = 24, spec_pos = 27, spec_rec = 31, spec_size = 36 };
enum { in_word, in_plan, at_address, adjacent, by_descriptor };
enum { base_integer = 1, base_complex = 4, base_character = 5 };
enum { window_count = 64, window_busy = 1, window_key_unit = 2048, for_any = window_key_unit - 1 - window_busy };
enum { for_reading_records = 2, for_writing_records = 4, for_reading_lines = 8, for_writing_lines = 16 };
enum { for_reading_bytes = 32, for_writing_bytes = 64, for_reading_part = 128, for_flush = 256, for_rewind = 512 };

// Called as Go starts, and so before any statement has ended.
void ferry_watch_streams(uintptr_t chain);
void ferry_watch_windows(uintptr_t windows);

// Carries out a statement without entering Go if that is simple, and reports whether it did.
__attribute__((visibility("hidden"))) bool ferry_through_window(const unsigned char *plan, const int64_t *words);
__attribute__((visibility("hidden"))) bool ferry_byte_through_window(int32_t unit, char *byte, bool writing);
__attribute__((visibility("hidden"))) bool ferry_flush_through_window(int32_t unit);

#endif
