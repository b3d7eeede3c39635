package fio

import (
	"encoding/binary"
	"unicode/utf8"

	"ferry/runtime/edit"
)

// Characters of kind 1 pass between variables and files as bytes. Those of
// kind 4 are UTF-8 in a file with that encoding, and otherwise Latin-1.

// appendWide encodes a string of kind 4.
func appendWide(dst, value []byte, asUTF8 bool) []byte {
	for ; len(value) > 0; value = value[4:] {
		switch c := binary.LittleEndian.Uint32(value); {
		case asUTF8:
			dst = utf8.AppendRune(dst, rune(c))
		case c > 0xff:
			dst = append(dst, '?')
		default:
			dst = append(dst, byte(c))
		}
	}
	return dst
}

// storeWide assigns text to a string of kind 4, and returns what did not fit.
func storeWide(value, text []byte, asUTF8 bool) []byte {
	for ; len(value) > 0; value = value[4:] {
		c, size := ' ', 0
		if len(text) > 0 {
			if c, size = utf8.DecodeRune(text); size == 1 || !asUTF8 {
				c, size = rune(text[0]), 1
			}
		}
		binary.LittleEndian.PutUint32(value, uint32(c))
		text = text[size:]
	}
	return text
}

// prefixSize returns the bytes that n characters of UTF-8 occupy, counting one for each beyond the text.
func prefixSize(text []byte, n int) int {
	size := 0
	for ; n > 0 && size < len(text); n-- {
		_, width := utf8.DecodeRune(text[size:])
		size += width
	}
	return size + n
}

func (f *file) appendText(dst, value []byte, kind int) []byte {
	if kind == 4 {
		return appendWide(dst, value, f.utf8)
	}
	return append(dst, value...)
}

func (f *file) storeText(value, text []byte, kind int) {
	if kind == 4 {
		storeWide(value, text, f.utf8)
	} else {
		edit.Fill(value[copy(value, text):], ' ')
	}
}
