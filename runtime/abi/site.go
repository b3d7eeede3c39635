package abi

import "fmt"

// Site is a place in the source, emitted by the compiler as a constant.
type Site struct {
	File      *byte // NUL-terminated
	Line, Col int32
}

// FileName returns the path of the source file as the compiler was given it.
func (s *Site) FileName() string { return CString(s.File) }

// String returns "file:line:col", or "ferry" for a nil site.
func (s *Site) String() string {
	if s == nil {
		return "ferry"
	}
	return fmt.Sprintf("%s:%d:%d", s.FileName(), s.Line, s.Col)
}
