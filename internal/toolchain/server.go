package toolchain

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// serverName is the program in Home that server/server.c describes.
const serverName = "ferry-llvm"

// server is a process that makes the same objects as clang, but starts sooner and makes any number of them.
type server struct {
	cmd     *exec.Cmd
	modules io.Writer
	objects io.Reader
}

// serverCommand returns how to start a server, or nil if the options or this LLVM need clang itself.
func (l *LLVM) serverCommand(home Home, code Code) []string {
	level := slices.Index([]string{"-O0", "-O1", "-O2", "-O3"}, code.Level)
	if level < 0 || code.Action != "-c" || len(code.Flags) > 0 || !code.Target.isPlain() {
		return nil
	}
	program, library := findFile([]string{string(home)}, serverName), l.sharedLibrary()
	if program == "" || library == "" {
		return nil
	}
	return append([]string{program, library, strconv.Itoa(level), cmp.Or(code.Target.Arch, "x86-64")}, tuning...)
}

// sharedLibrary returns the libLLVM of this clang, or "" if it has none.
func (l *LLVM) sharedLibrary() string {
	prefix, version := filepath.Dir(l.binDir()), strconv.Itoa(l.Version)
	dirs := []string{filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64")}
	if prefix == "/usr/lib/llvm-"+version { // Debian keeps the library with the system's
		dirs = append(dirs, systemLibDirs()...)
	}
	return findFile(dirs, "libLLVM.so."+version+".1")
}

func startServer(words []string) (*server, error) {
	cmd := command(words[0], words[1:]...)
	modules, noInput := cmd.StdinPipe()
	objects, noOutput := cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput); err != nil {
		return nil, err
	}
	return &server{cmd, modules, objects}, cmd.Start()
}

// Finish returns the object for some text. Unless it fails, it may be called again.
func (s *server) Finish(text []byte) (object, warnings []byte, err error) {
	size := binary.LittleEndian.AppendUint64(nil, uint64(len(text)))
	for _, piece := range [][]byte{size, text} {
		if _, err := s.modules.Write(piece); err != nil {
			return nil, nil, err
		}
	}
	if _, err := io.ReadFull(s.objects, size); err != nil {
		return nil, nil, err
	}
	object = make([]byte, binary.LittleEndian.Uint64(size))
	_, err = io.ReadFull(s.objects, object)
	return object, nil, err
}

// Abandon ends the process.
func (s *server) Abandon() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}
