package fio

import (
	"bytes"
	"sync"
	"syscall"
)

const (
	bufferSize = 128 << 10
	// pageSize is how much is read after a jump. Reads then grow, so that
	// neither random nor sequential access pays for the other.
	pageSize   = 4 << 10
	readGrowth = 4
	// A small file is read whole once a few jumps have left the buffer.
	smallFile        = bufferSize
	smallScratchFile = 4 * bufferSize
	fewJumps         = 8
)

// stream is a file descriptor with a buffer.
type stream struct {
	// The library's C uses the fields down to known (see stream.h).
	next     *file  // in the chain of open files
	buf      []byte // the file's bytes from offset start
	fd       int32
	writing  bool // all of buf has yet to be written
	overhang bool // the disk may hold bytes that truncate has cut off
	inLine   bool // a window leaves a line unfinished
	pos      int  // in buf
	start    int64
	physical int64 // where the descriptor stands
	known    int64 // the size of the file, apart from buf

	readSize int // of the latest read, or 0 after a jump
	jumps    int
	sharing  sharing
	seekable bool
	regular  bool
	waiting  func() // called before a read that may block
}

// spareBuffers are those of closed files.
var spareBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// reserve makes room in the buffer for n more bytes.
func (s *stream) reserve(n int) {
	if cap(s.buf) == 0 {
		s.buf = spareBuffers.Get().(*[bufferSize]byte)[:0]
	}
	if need := len(s.buf) + n; need > cap(s.buf) {
		size := readGrowth * cap(s.buf)
		if rest := s.known - s.start + pageSize; int64(need) <= rest && rest < int64(size) {
			size = int(rest)
		}
		s.buf = append(make([]byte, 0, max(need, size)), s.buf...)
		preferHugePages(s.buf[:cap(s.buf)])
	}
}

func (s *stream) releaseBuffer() {
	if cap(s.buf) == bufferSize {
		spareBuffers.Put((*[bufferSize]byte)(s.buf[:bufferSize]))
	}
	s.buf, s.pos = nil, 0
}

func (s *stream) tell() int64 { return s.start + int64(s.pos) }

func (s *stream) atEnd() bool { return s.pos == len(s.buf) && s.tell() >= s.known }

func (s *stream) size() int64 {
	if len(s.buf) == 0 {
		return s.known
	}
	return max(s.known, s.start+int64(len(s.buf)))
}

func (s *stream) empty() { s.start, s.buf, s.pos = s.tell(), s.buf[:0], 0 }

func (s *stream) seek(offset int64) error {
	if at := offset - s.start; uint64(at) <= uint64(len(s.buf)) {
		s.pos = int(at)
		return nil
	}
	return s.jump(offset)
}

// jump moves to an offset outside the buffer.
func (s *stream) jump(offset int64) error {
	if !s.seekable {
		return systemFailure(syscall.ESPIPE, "Cannot position the file")
	}
	err := s.save()
	if offset > s.size() {
		err = first(err, s.trim()) // The gap must hold zeros.
	}
	// Skipping a little is still reading in sequence.
	if gap := offset - s.start - int64(len(s.buf)); gap < 0 || gap > readGrowth*pageSize {
		s.readSize = 0
		s.jumps++
	}
	s.start, s.buf, s.pos = offset, s.buf[:0], 0
	return err
}

// restart goes to the start of the file, expecting to read as far as before.
func (s *stream) restart() error {
	reached := s.tell()
	if s.sharing != private {
		if err := s.synchronize(); err != nil {
			return err
		}
	}
	err := s.seek(0)
	s.readSize, s.jumps = int(min(reached, bufferSize))/readGrowth, 0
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
	copySmall(to, from)
	return true
}

// copySmall spares scalars a call of memmove.
func copySmall(to, from []byte) {
	switch len(to) {
	case 4:
		*(*[4]byte)(to) = [4]byte(from)
	case 8:
		*(*[8]byte)(to) = [8]byte(from)
	default:
		copy(to, from)
	}
}

// inPlace returns at most so many bytes of the buffer, from the position on, that may be read or written in place.
func (s *stream) inPlace(reading bool, most int64) []byte {
	room := s.buf[s.pos:]
	if !reading {
		room = room[:pick(s.writing, cap(room), 0)]
	}
	return room[:min(int64(len(room)), most)]
}

// consume moves past some of those bytes.
func (s *stream) consume(n int) {
	s.pos += n
	s.buf = s.buf[:max(s.pos, len(s.buf))]
}

// extend adds p to the pending output if that ends the file and has room, and reports whether it did.
func (s *stream) extend(p []byte) bool {
	end := s.pos + len(p)
	if !s.writing || end > cap(s.buf) || !s.atEnd() {
		return false
	}
	copy(s.buf[s.pos:end], p)
	s.buf, s.pos = s.buf[:end], end
	return true
}

func (s *stream) write(p []byte) error {
	if s.exchange(p, false) {
		return nil
	}
	return s.writeAfresh(p)
}

// writeAfresh writes what the pending output, if there is any, has no room for.
func (s *stream) writeAfresh(p []byte) error {
	if s.sharing == private && !s.writing && len(p) > 0 && s.pos+len(p) <= len(s.buf) {
		s.writing = true
		return s.write(p)
	}
	if err := s.save(); err != nil {
		return err
	}
	s.empty()
	s.jumps = 0
	if err := s.place(s.start); err != nil {
		return err
	}
	if len(p) >= bufferSize {
		s.start += int64(len(p))
		return s.writeThrough(p, s.start-int64(len(p)))
	}
	s.reserve(len(p))
	s.buf, s.pos, s.writing = append(s.buf, p...), len(p), true
	return nil
}

// fill reads more, keeping the bytes from pos on, and reports whether there was any.
func (s *stream) fill() (bool, error) {
	if s.sharing == private && s.start+int64(len(s.buf)) >= s.known {
		return false, nil
	}
	if err := s.save(); err != nil {
		return false, err
	}
	if len(s.buf) == 0 && s.readSize == 0 && s.start < s.known && s.regular {
		return s.fillAround()
	}
	if s.pos > 0 {
		s.start, s.buf, s.pos = s.tell(), s.buf[:copy(s.buf, s.buf[s.pos:])], 0
	}
	kept := len(s.buf)
	s.reserve(1)
	s.readSize = min(max(readGrowth*s.readSize, pageSize), max(kept, bufferSize))
	n, err := s.readThrough(s.buf[kept:min(kept+s.readSize, cap(s.buf))], s.start+int64(kept))
	s.buf = s.buf[:kept+n]
	return n > 0, err
}

func (s *stream) wantsWholeFile() bool {
	return s.jumps > fewJumps && s.known <= pick[int64](s.sharing == private, smallScratchFile, smallFile)
}

// fillAround is fill after a jump. It also reads what lies before the position, since the next jump may go there.
func (s *stream) fillAround() (bool, error) {
	before, size := int(s.start%pageSize), pageSize
	if s.wantsWholeFile() {
		before, size, s.jumps = int(s.start), int(s.known), 0
	}
	s.reserve(size)
	s.readSize = pageSize
	n, err := s.readThrough(s.buf[:size], s.start-int64(before))
	if n <= before {
		return false, err
	}
	s.start, s.buf, s.pos = s.start-int64(before), s.buf[:n], before
	return true, nil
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
		if s.writing || !s.isWorthOwnRead(len(p)) {
			more, err = s.fill()
		} else {
			s.empty()
			n, err = s.readThrough(p, s.start)
			p, s.start, s.readSize, more = p[n:], s.start+int64(n), max(s.readSize, pageSize), n > 0
		}
		if err != nil {
			return err
		}
		if !more {
			return errEnd
		}
	}
}

// isWorthOwnRead reports whether n bytes are better read into place than through the buffer.
func (s *stream) isWorthOwnRead(n int) bool {
	return n >= bufferSize/2 || n >= pageSize && s.readSize == 0 && !s.wantsWholeFile()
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
