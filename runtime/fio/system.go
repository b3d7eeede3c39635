package fio

import (
	"io"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// identity tells whether two names lead to one file.
type identity struct{ device, inode uint64 }

func identify(info *syscall.Stat_t) identity { return identity{info.Dev, info.Ino} }

func isKind(info *syscall.Stat_t, kind uint32) bool { return info.Mode&syscall.S_IFMT == kind }

// attach makes the file use a descriptor, from where that stands.
func (f *file) attach(fd int) error {
	f.fd, f.sharing = int32(fd), sharedDescriptor
	var info syscall.Stat_t
	if err := syscall.Fstat(fd, &info); err != nil {
		return err
	}
	if isKind(&info, syscall.S_IFDIR) {
		return syscall.EISDIR
	}
	f.identity, f.regular = identify(&info), isKind(&info, syscall.S_IFREG)
	if f.regular && !f.standard {
		f.seekable, f.known, f.sharing = true, info.Size, pick(f.scratch, private, sharedName)
	} else if offset, err := syscall.Seek(fd, 0, io.SeekCurrent); err == nil {
		f.seekable, f.start, f.physical, f.known = true, offset, offset, info.Size
	} else if _, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
		f.unbuffered = true
	}
	return nil
}

// callOnPath makes a system call of the openat family. Unlike package syscall, it allocates nothing for a short path.
func callOnPath(trap uintptr, path string, a, b uintptr) (result uintptr, errno syscall.Errno) {
	var short [128]byte
	text, folder := append(append(short[:0], path...), 0), unix.AT_FDCWD
	for errno = syscall.EINTR; errno == syscall.EINTR; {
		result, _, errno = syscall.Syscall6(trap, uintptr(folder), uintptr(unsafe.Pointer(&text[0])), a, b, 0, 0)
	}
	return result, errno
}

// preferHugePages spares a large buffer most of its page faults.
func preferHugePages(buffer []byte) {
	const hugePage = 2 << 20
	if len(buffer) > hugePage {
		_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // It is only advice.
	}
}

// awaitRoom waits for a descriptor that was inherited in non-blocking mode.
func awaitRoom(fd int32) {
	// The write that follows reports any error.
	_, _ = unix.Poll([]unix.PollFd{{Fd: fd, Events: unix.POLLOUT}}, -1)
}
