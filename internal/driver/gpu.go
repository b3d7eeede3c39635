package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/source"
	"ferry/internal/toolchain"
)

// gpuForm is a form of a source's GPU code that --emit can ask for.
type gpuForm uint8

const (
	noGPUForm gpuForm = iota
	gpuPTX
	gpuLibrary // as the Makefile gathers it for Ferry's own procedures
)

// defaultArch is what --emit=ptx is for unless --offload-arch says.
const defaultArch gpulink.Arch = 80

func (c *config) addArchs(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		arch, known := gpulink.ParseArch(name)
		if !known {
			return expected("one of " + gpulink.ArchNames())
		}
		c.compile.GPUArchs = append(c.compile.GPUArchs, arch)
	}
	return nil
}

// emitGPU returns the form of one source's GPU code that --emit asks for.
func (b *build) emitGPU(object *gpulink.Object) ([]byte, error) {
	if b.gpuForm == gpuLibrary {
		object.Library = true
		return object.Encode(), nil
	}
	program, err := b.withGPULibrary([]*gpulink.Object{object})
	if err != nil {
		return nil, err
	}
	ptx, err := b.makePTX(program, program.Archs(nil), true)
	return slices.Concat(ptx...), err
}

func (b *build) withGPULibrary(objects []*gpulink.Object) (*gpulink.Program, error) {
	text, err := b.home.GPULibrary()
	if err != nil {
		return nil, err
	}
	library, err := gpulink.Decode(text)
	return gpulink.NewProgram(append(objects, library...)), err
}

func (b *build) makePTX(program *gpulink.Program, archs []gpulink.Arch, partial bool) (ptx [][]byte, err error) {
	module, err := program.Module(partial)
	if err != nil {
		return nil, err
	}
	libdevice := ""
	if module.UsesMath {
		if libdevice, err = toolchain.FindLibdevice(b.cudaPath); err != nil {
			return nil, err
		}
	}
	ptx = make([][]byte, len(archs))
	for i, arch := range archs {
		options := append(toolchain.PTXOptions(arch.String(), arch.PTXVersion(), libdevice), b.llvm.PTXThrift(module.Text)...)
		if ptx[i], err = b.runBackend(options, module.Text); err != nil {
			return nil, err
		}
	}
	return ptx, nil
}

func (b *build) runBackend(options []string, text []byte) ([]byte, error) {
	backend, err := b.llvm.StartBackend(options)
	if err != nil {
		return nil, err
	}
	b.showCommand(backend.Command())
	code, _, err := backend.Finish(text)
	return code, err
}

// addGPUCode links a file again with the GPU code of its objects, if they have any. The first
// link has gathered their sections, and so has settled which members of each library take part.
func (b *build) addGPUCode(output, dir string, command func(more ...string) []string) error {
	if b.compile.CheckOffload {
		return nil
	}
	section, err := toolchain.Section(output, gpuname.Section)
	if err != nil || section == nil {
		return err
	}
	objects, err := gpulink.Decode(section)
	if err != nil {
		return err
	}
	program, err := b.withGPULibrary(objects)
	if err != nil {
		return err
	}
	log := diag.NewLog(source.NewSet(), b.diag)
	program.Check(log, func(symbol string) string { return b.inputName(toolchain.Definer(command(), symbol), dir) })
	if log.Print(b.reporter); log.HasErrors() {
		return errReported
	}
	script := notAnOption(filepath.Join(dir, "gpu.ld"))
	more := []string{"-T", script}
	err = os.WriteFile(script, fmt.Appendf(nil, "SECTIONS { /DISCARD/ : { *(%s) } } INSERT AFTER .text\n", gpuname.Section), 0o600)
	if program.HasConstructs() {
		image := notAnOption(filepath.Join(dir, "gpu.o"))
		more, err = append(more, image), errors.Join(err, b.writeImage(program, image))
	}
	if err != nil {
		return err
	}
	return b.linkAgain(command(more...))
}

func (b *build) writeImage(program *gpulink.Program, path string) error {
	archs := program.Archs(b.compile.GPUArchs)
	ptx, err := b.makePTX(program, archs, false)
	if err != nil {
		return err
	}
	return b.writeObject(program.Image(archs, ptx), path)
}

// inputName returns the source of an object that this run made in dir, and any other path as it is.
func (b *build) inputName(path, dir string) string {
	for i, in := range b.inputs {
		if in.language != nil && objectFor(dir, i, in) == path {
			return in.text
		}
	}
	return path
}
