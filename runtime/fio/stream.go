package fio

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"syscall"
)

const (
	bufferSize = 128 << 10
	// firstRead is how much is read after a jump. Reads then double, so that
	// neither random nor sequential access pays for the other.
	firstRead = 4 << 10
)

// stream is a file descriptor with a buffer.
type stream struct {
	// The library's C uses the fields down to pos (see stream.h).
	next    *stream
	buf     []byte // the file's bytes from offset start
	fd      int32
	writing bool // all of buf has yet to be written, and the descriptor stands at start
	pos     int  // in buf

	start    int64
	physical int64 // where the descriptor stands
	known    int64 // the size of the file, apart from buf
	readSize int
	seekable bool
	regular  bool
	waiting  func() // called before a read that may block
}

func (s *stream) tell() int64 { return s.start + int64(s.pos) }

func (s *stream) size() int64 {
	if len(s.buf) == 0 {
		return s.known
	}
	return max(s.known, s.start+int64(len(s.buf)))
}

// retry repeats a system call that a signal interrupted.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

// place moves the descriptor.
func (s *stream) place(offset int64) error {
	if offset != s.physical && s.seekable {
		if _, err := syscall.Seek(int(s.fd), offset, io.SeekStart); err != nil {
			return err
		}
	}
	s.physical = offset
	return nil
}

func (s *stream) writeThrough(p []byte) error {
	for len(p) > 0 {
		n, err := retry(func() (int, error) { return syscall.Write(int(s.fd), p) })
		if errors.Is(err, syscall.EAGAIN) {
			awaitRoom(s.fd)
			continue
		}
		if err != nil {
			return systemFailure(err, "Cannot write")
		}
		p, s.physical = p[n:], s.physical+int64(n)
		s.known = max(s.known, s.physical)
	}
	return nil
}

func (s *stream) readThrough(p []byte, offset int64) (int, error) {
	if err := s.place(offset); err != nil {
		return 0, err
	}
	if s.waiting != nil {
		s.waiting()
	}
	n, err := retry(func() (int, error) { return syscall.Read(int(s.fd), p) })
	if err != nil {
		return 0, systemFailure(err, "Cannot read")
	}
	if s.physical += int64(n); n > 0 {
		s.known = max(s.known, s.physical)
	}
	return n, nil
}

func (s *stream) empty() { s.start, s.buf, s.pos = s.tell(), s.buf[:0], 0 }

// flush writes out what is pending. After a failure those bytes are dropped.
func (s *stream) flush() error {
	if !s.writing {
		return nil
	}
	pending := s.buf
	s.writing = false
	s.empty()
	return s.writeThrough(pending)
}

// synchronize flushes, and forgets what was read ahead, which others may have changed.
func (s *stream) synchronize() error {
	if !s.writing && s.seekable {
		s.empty()
	}
	return s.flush()
}

func (s *stream) seek(offset int64) error {
	if s.start <= offset && offset <= s.start+int64(len(s.buf)) {
		s.pos = int(offset - s.start)
		return nil
	}
	if !s.seekable {
		return systemFailure(syscall.ESPIPE, "Cannot position the file")
	}
	err := s.flush()
	s.start, s.buf, s.pos, s.readSize = offset, s.buf[:0], 0, 0
	return err
}

// exchange reads or writes p if the buffer allows that, and reports whether it did.
func (s *stream) exchange(p []byte, reading bool) bool {
	end := s.pos + len(p)
	var to, from []byte
	switch {
	case reading && end <= len(s.buf):
		to, from = p, s.buf[s.pos:end]
	case !reading && s.writing && end <= cap(s.buf):
		s.buf = s.buf[:max(end, len(s.buf))]
		to, from = s.buf[s.pos:end], p
	default:
		return false
	}
	s.pos = end
	// Scalars are too small to be worth a call of memmove.
	switch len(p) {
	case 4:
		*(*[4]byte)(to) = [4]byte(from)
	case 8:
		*(*[8]byte)(to) = [8]byte(from)
	default:
		copy(to, from)
	}
	return true
}

func (s *stream) write(p []byte) error {
	if s.exchange(p, false) {
		return nil
	}
	return s.writeAfterFlush(p)
}

func (s *stream) writeAfterFlush(p []byte) error {
	if err := s.flush(); err != nil {
		return err
	}
	s.empty()
	if err := s.place(s.start); err != nil {
		return err
	}
	if len(p) >= bufferSize {
		s.start += int64(len(p))
		return s.writeThrough(p)
	}
	if cap(s.buf) == 0 {
		s.buf = make([]byte, 0, bufferSize)
	}
	s.buf, s.pos, s.writing = append(s.buf, p...), len(p), true
	return nil
}

// truncate ends the file at the current position.
func (s *stream) truncate() error {
	if s.tell() >= s.size() || !s.regular {
		return nil
	}
	if err := s.synchronize(); err != nil {
		return err
	}
	s.known = s.tell()
	return syscall.Ftruncate(int(s.fd), s.known)
}

// fill reads more, keeping the bytes from pos on, and reports whether there was any.
func (s *stream) fill() (bool, error) {
	if err := s.flush(); err != nil {
		return false, err
	}
	if s.pos > 0 {
		s.start, s.buf, s.pos = s.tell(), s.buf[:copy(s.buf, s.buf[s.pos:])], 0
	}
	kept := len(s.buf)
	if kept == cap(s.buf) {
		s.buf = slices.Grow(s.buf, max(kept, bufferSize))
	}
	s.readSize = min(max(2*s.readSize, firstRead), cap(s.buf))
	n, err := s.readThrough(s.buf[kept:min(kept+s.readSize, cap(s.buf))], s.start+int64(kept))
	s.buf = s.buf[:kept+n]
	return n > 0, err
}

// view consumes n bytes, or fewer at the end. They are valid until the next operation.
func (s *stream) view(n int) ([]byte, error) {
	for len(s.buf)-s.pos < n {
		if more, err := s.fill(); err != nil {
			return nil, err
		} else if !more {
			n = len(s.buf) - s.pos
		}
	}
	s.pos += n
	return s.buf[s.pos-n : s.pos], nil
}

// read fills p, and returns errEnd if the file is too short.
func (s *stream) read(p []byte) error {
	for {
		n := copy(p, s.buf[s.pos:])
		if p, s.pos = p[n:], s.pos+n; len(p) == 0 {
			return nil
		}
		var more bool
		var err error
		if len(p) < bufferSize || s.writing {
			more, err = s.fill()
		} else {
			s.empty()
			n, err = s.readThrough(p, s.start)
			p, s.start, more = p[n:], s.start+int64(n), n > 0
		}
		if err != nil {
			return err
		}
		if !more {
			return errEnd
		}
	}
}

// skip moves forward, in a pipe too.
func (s *stream) skip(n int64) error {
	for ; !s.seekable && n > 0; n -= min(n, bufferSize) {
		if _, err := s.view(int(min(n, bufferSize))); err != nil {
			return err
		}
	}
	return s.seek(s.tell() + n)
}

// line consumes a line and returns it without its LF or CRLF, valid until the next operation.
func (s *stream) line() ([]byte, error) {
	for searched := 0; ; {
		if i := bytes.IndexByte(s.buf[s.pos+searched:], '\n'); i >= 0 {
			line := s.buf[s.pos : s.pos+searched+i]
			s.pos += len(line) + 1
			if n := len(line); n > 0 && line[n-1] == '\r' {
				line = line[:n-1]
			}
			return line, nil
		}
		searched = len(s.buf) - s.pos
		more, err := s.fill()
		switch {
		case err != nil:
			return nil, err
		case !more && searched == 0:
			return nil, errEnd
		case !more:
			return s.view(searched)
		}
	}
}
