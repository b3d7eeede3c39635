package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// scope is a list of statements being emitted.
type scope struct {
	list     []ir.Stmt
	cleanups []func()
	hidden   []hiddenBinding
	labels   map[*ir.Label]bool // found when a jump first asks
}

// hiddenBinding is what a variable meant before the scope bound it.
type hiddenBinding struct {
	v   *ir.Var
	was *binding
}

func (g *gen) inScope(list []ir.Stmt, emit func()) {
	s := &scope{list: list}
	g.scopes = append(g.scopes, s)
	emit()
	if g.Reachable() {
		s.cleanUp()
	}
	for _, h := range slices.Backward(s.hidden) {
		g.vars[h.v] = h.was
	}
	g.scopes = g.scopes[:len(g.scopes)-1]
}

func (g *gen) stmts(list []ir.Stmt) {
	g.inScope(list, func() {
		for _, s := range list {
			g.stmt(s)
		}
	})
}

// onExit has cleanup emitted on every way out of the current scope.
func (g *gen) onExit(cleanup func()) {
	s := g.scopes[len(g.scopes)-1]
	s.cleanups = append(s.cleanups, cleanup)
}

func (g *gen) deferred(s *ir.Defer) {
	g.onExit(func() {
		// Each way out gets its own copy of the labels.
		labels, location := g.labels, g.Location
		g.labels = map[*ir.Label]llvm.Block{}
		g.stmts(s.Body)
		g.labels, g.Location = labels, location
	})
}

func (s *scope) cleanUp() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

func (s *scope) holds(label *ir.Label) bool {
	if s.labels == nil {
		s.labels = map[*ir.Label]bool{}
		for l := range ir.All[*ir.Label](s.list) {
			s.labels[l] = true
		}
	}
	return s.labels[label]
}

func (g *gen) block(label *ir.Label) llvm.Block {
	b, ok := g.labels[label]
	if !ok {
		b = g.NewBlock()
		g.labels[label] = b
	}
	return b
}

func (g *gen) jump(to *ir.Label) {
	for _, s := range slices.Backward(g.scopes) {
		if len(s.cleanups) == 0 {
			continue
		}
		if s.holds(to) {
			break
		}
		s.cleanUp()
	}
	g.Jump(g.block(to))
}
