// Package abi describes the records that generated code and the runtime share.
//
// It is pure Go, so the compiler imports the same constants that the runtime
// reads. Each struct has the layout of its C counterpart on a 64-bit,
// little-endian machine.
package abi

import "unsafe"

// CString views NUL-terminated text without copying it. A nil p is empty.
func CString(p *byte) string {
	if p == nil {
		return ""
	}
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return unsafe.String(p, n)
}
