package toolchain

import (
	"bytes"
	"slices"
	"sync"

	"ferry/internal/llvm"
)

// Code says what LLVM is to make.
type Code struct {
	Action string // as clang spells it, such as -c or -S
	Level  string // clang's -O option
	PIC    bool
	Target Target
	Flags  []string // more for clang
}

// ClangArgs returns the options that LLVM text and C have in common.
func (c Code) ClangArgs() []string {
	relocation := "-fPIE"
	if c.PIC {
		relocation = "-fPIC"
	}
	return slices.Concat([]string{c.Action, c.Level, relocation, "-Qunused-arguments"}, c.Target.ClangArgs(), c.Flags)
}

// worker is a process that waits for LLVM text.
type worker interface {
	Finish(text []byte) (code, warnings []byte, err error)
	Abandon()
}

// Pool turns LLVM text into code, in at most one process for each core. It uses servers where it can, and otherwise clang.
type Pool struct {
	llvm          *LLVM
	clang, server []string
	show          func(command []string)
	busy          chan struct{} // holds a token for each worker at work

	mu   sync.Mutex
	idle []worker
}

// NewPool starts no process yet. It passes each command that it runs to show. Close must follow.
func (l *LLVM) NewPool(home Home, code Code, cores int, show func([]string)) *Pool {
	// A table of significant addresses serves only a linker's --icf=safe, and a server cannot make one.
	clang := append(code.ClangArgs(), "-fno-addrsig")
	if code.Level == "-O0" {
		clang = append(clang, "-Xclang", "-disable-llvm-passes")
	}
	return &Pool{llvm: l, clang: clang, server: l.serverCommand(home, code), show: show, busy: make(chan struct{}, cores)}
}

// Prepare has a worker load while the caller makes the text, which for a typical file takes less time.
func (p *Pool) Prepare() {
	if len(p.busy) < cap(p.busy) {
		if w, err := p.take(); err == nil { // else Compile meets the same error
			p.keep(w)
		}
	}
}

// Compile waits for a core, and returns the object or assembly with any warnings.
func (p *Pool) Compile(text []byte) (code, warnings []byte, err error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	take := p.take
	if more := p.optionsFor(text); len(more) > 0 {
		take = func() (worker, error) { return p.startClang(more...) }
	}
	w, err := take()
	if err != nil {
		return nil, nil, err
	}
	if s, isServer := w.(*server); isServer {
		if code, _, err := s.Finish(text); err == nil {
			p.keep(s)
			return code, nil, nil
		}
		s.Abandon()
		if w, err = p.startClang(); err != nil {
			return nil, nil, err
		}
	}
	return w.Finish(text)
}

// optionsFor returns what clang must be told about this text alone.
func (p *Pool) optionsFor(text []byte) (options []string) {
	if slices.Contains(p.clang, LTOArgs[0]) && spoilsLTO(text) {
		options = append(options, "-fno-lto")
	}
	if bytes.Contains(text, []byte(llvm.Enormous)) {
		options = append(options, forLLVM(thrift)...)
	}
	if bytes.Contains(text, []byte(llvm.Unwieldy)) {
		options = append(options, "-O0")
	}
	return options
}

// Close ends the workers, and returns when they are gone.
func (p *Pool) Close() {
	for _, w := range p.idle {
		w.Abandon()
	}
}

func (p *Pool) keep(w worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

func (p *Pool) take() (worker, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) > 0 {
		w := p.idle[0]
		p.idle = p.idle[1:]
		return w, nil
	}
	if p.server != nil {
		p.show(p.server)
		if s, err := startServer(p.server); err == nil {
			return s, nil
		}
	}
	return p.startClang()
}

func (p *Pool) startClang(more ...string) (worker, error) {
	backend, err := p.llvm.StartBackend(slices.Concat(p.clang, more))
	if err != nil {
		return nil, err
	}
	p.show(backend.Command())
	return backend, nil
}
