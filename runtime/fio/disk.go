package fio

import (
	"errors"
	"io"
	"syscall"
	"unsafe"
)

// sharing says who besides a stream can reach its file.
type sharing uint8

const (
	sharedName       sharing = iota // others may change the file, so a write or a REWIND forgets what was read
	sharedDescriptor                // others also see where the descriptor stands, so it follows the stream
	private                         // a scratch file
)

// place moves a shared descriptor. Any other stays, since one system call can transfer at an offset.
func (s *stream) place(offset int64) error {
	if offset == s.physical || s.sharing != sharedDescriptor {
		return nil
	}
	if s.seekable {
		if _, err := syscall.Seek(int(s.fd), offset, io.SeekStart); err != nil {
			return err
		}
	}
	s.physical = offset
	return nil
}

// call reads or writes once. Returns are slow after a system call, so this makes it from as few calls deep as it can.
func (s *stream) call(p []byte, offset int64, reading bool) (int, error) {
	trap := pick[uintptr](reading, syscall.SYS_READ, syscall.SYS_WRITE)
	if offset != s.physical {
		trap = pick[uintptr](reading, syscall.SYS_PREAD64, syscall.SYS_PWRITE64)
	}
	for {
		n, _, errno := syscall.Syscall6(trap, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), uintptr(offset), 0, 0)
		switch {
		case errno == syscall.EINTR:
			continue
		case errno != 0:
			return 0, errno
		case n == 0:
			return 0, nil
		case offset == s.physical:
			s.physical += int64(n)
		}
		s.known = max(s.known, offset+int64(n))
		return int(n), nil
	}
}

func (s *stream) writeThrough(p []byte, offset int64) error {
	for len(p) > 0 {
		n, err := s.call(p, offset, false)
		if err != nil && !errors.Is(err, syscall.EAGAIN) {
			return systemFailure(err, "Cannot write")
		} else if err != nil {
			awaitRoom(s.fd)
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

func (s *stream) readThrough(p []byte, offset int64) (int, error) {
	if err := first(s.trim(), s.place(offset)); err != nil {
		return 0, err
	}
	if s.waiting != nil {
		s.waiting()
	}
	n, err := s.call(p, offset, true)
	if err != nil {
		return 0, systemFailure(err, "Cannot read")
	}
	return n, nil
}

// save writes out what is pending, and keeps it in the buffer. After a failure those bytes are dropped.
func (s *stream) save() error {
	if !s.writing {
		return nil
	}
	s.writing = false
	err := first(s.writeThrough(s.buf, s.start), s.trimIfVisible())
	if err != nil {
		s.empty()
	}
	return err
}

// flush makes the file what the program takes it to be.
func (s *stream) flush() error {
	if !s.writing {
		return s.trim()
	}
	err := s.save()
	s.empty()
	return first(err, s.trim())
}

// synchronize flushes, and forgets what was read ahead, which others may have changed.
func (s *stream) synchronize() error {
	if !s.writing && s.seekable {
		s.empty()
	}
	s.jumps = 0
	return s.flush()
}

// truncate ends the file at the current position. That waits for pending output, which often covers the old bytes.
func (s *stream) truncate() error {
	if s.atEnd() || !s.regular {
		return nil
	}
	if s.pos == 0 {
		// A gap before the buffer exists only once that is written.
		if err := s.save(); err != nil {
			return err
		}
	}
	s.buf, s.known, s.overhang = s.buf[:s.pos], s.tell(), true
	if s.writing {
		return nil
	}
	return s.trimIfVisible()
}

// trimIfVisible leaves a scratch file its old blocks, which are much quicker to overwrite than to get again.
func (s *stream) trimIfVisible() error {
	if s.sharing == private {
		return nil
	}
	return s.trim()
}

// trim removes what truncate left on the disk.
func (s *stream) trim() error {
	if !s.overhang {
		return nil
	}
	s.overhang = false
	size, err := s.diskSize()
	if err != nil || size <= s.size() {
		return err
	}
	return syscall.Ftruncate(int(s.fd), s.size())
}

func (s *stream) diskSize() (int64, error) {
	var info syscall.Stat_t
	err := syscall.Fstat(int(s.fd), &info)
	return info.Size, err
}

// rememberedSize is currentSize if that needs no system call, and otherwise -1.
func (s *stream) rememberedSize() int64 {
	return pick(s.sharing == private || s.overhang, s.size(), -1)
}

// currentSize is size with what others have written.
func (s *stream) currentSize() (int64, error) {
	if size := s.rememberedSize(); size >= 0 {
		return size, nil
	}
	size, err := s.diskSize()
	return max(size, pick(s.writing, s.size(), 0)), err
}
