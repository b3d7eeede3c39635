package toolchain

import (
	"bytes"
	"debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"ferry/internal/llvm"
	"strings"
)

// GPULibrary returns the GPU code of Ferry's own procedures.
func (h Home) GPULibrary() ([]byte, error) {
	path, err := h.library("libferry.gpu")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// FindLibdevice returns NVIDIA's math library, from the CUDA folder given or else from the usual ones.
func FindLibdevice(cudaPath string) (string, error) {
	roots := []string{cudaPath}
	if cudaPath == "" {
		roots = []string{os.Getenv("CUDA_PATH"), os.Getenv("CUDA_HOME"), os.Getenv("CONDA_PREFIX")}
		for _, tool := range []string{"ptxas", "nvcc"} {
			if path, err := exec.LookPath(tool); err == nil {
				roots = append(roots, filepath.Dir(filepath.Dir(resolve(path))))
			}
		}
		roots = append(roots, "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda")
	}
	for _, root := range roots {
		if path := findFile([]string{filepath.Join(root, "nvvm", "libdevice")}, "libdevice.10.bc"); path != "" && root != "" {
			return path, nil
		}
	}
	return "", errors.New("device code calls math functions, which need nvvm/libdevice/libdevice.10.bc\n" +
		"      help: install the CUDA toolkit or conda-forge's cuda-nvvm-tools, and name its folder with --cuda-path=DIR")
}

// PTXOptions returns clang's options for turning LLVM text into PTX. libdevice may be empty.
func PTXOptions(arch string, version int, libdevice string) []string {
	// Only operations that are marked so may fuse.
	options := []string{"-S", "-O2", "--target=nvptx64-nvidia-cuda", "-march=" + arch, "-nogpulib", "-ffp-contract=off", "-Qunused-arguments", "-w"}
	// A small array stays in registers only if the loops over it are unrolled in full.
	options = append(options, "-mllvm", "-unroll-threshold=800")
	// Strength reduction pays for a short loop with long set-up and many registers, and ptxas does its own.
	options = append(options, "-mllvm", "-disable-lsr")
	// There is no library to convert between reals and integers of 16 bytes.
	options = append(options, "-mllvm", "-expand-fp-convert-bits=64")
	options = append(options, "-Xclang", "-target-feature", "-Xclang", "+ptx"+strconv.Itoa(version))
	if libdevice != "" {
		options = append(options, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", libdevice)
	}
	return options
}

// PTXThrift returns the options that leave out LLVM's slowest steps, if the text has an enormous function.
func (l *LLVM) PTXThrift(text []byte) []string {
	if !bytes.Contains(text, []byte(llvm.Enormous)) {
		return nil
	}
	options := append([]string{"-disable-nvptx-load-store-vectorizer", "-unroll-runtime=false"}, thrift...)
	if l.Version >= 22 {
		// From that release on, straight-line strength reduction compares each address with all those before it.
		options = append(options, "-opt-disable=slsr")
	}
	return append(forLLVM(options), "-fno-slp-vectorize")
}

// Section returns the contents of a section of a linked file, or nil if it has none or is not ELF.
func Section(path, name string) ([]byte, error) {
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() {
		return nil, nil // as after --version
	}
	file, err := elf.Open(path)
	if _, other := errors.AsType[*elf.FormatError](err); other {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if section := file.Section(name); section != nil {
		return section.Data()
	}
	return nil, nil
}

// Definer repeats a link, and returns the input that defines a symbol, or "".
func Definer(link []string, symbol string) string {
	out, _ := command(link[0], append(link[1:len(link):len(link)], "--trace-symbol="+symbol)...).Output() // without output there is no answer
	for line := range strings.Lines(string(out)) {
		for _, verb := range []string{": definition of ", ": shared definition of "} {
			if file, _, found := strings.Cut(line, verb); found {
				return file
			}
		}
	}
	return ""
}
