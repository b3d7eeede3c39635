package sema

import (
	"slices"
	"strconv"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// emit adds statements to the list being built.
func (c *checker) emit(stmts ...ir.Stmt) { c.out = append(c.out, stmts...) }

// collect returns what build emits.
func (c *checker) collect(build func()) []ir.Stmt {
	outer := c.out
	c.out = nil
	build()
	list := c.out
	c.out = outer
	return list
}

// block checks a list of statements, which no branch may enter.
func (c *checker) block(list []ast.Stmt) []ir.Stmt {
	return c.collect(func() { c.inRegion(func() { c.stmts(list) }) })
}

func (c *checker) stmts(list []ast.Stmt) {
	for _, s := range list {
		c.stmt(s)
	}
}

func (c *checker) executablePart(u *unit) {
	c.surveyLabels(u.node.Spec)
	c.surveyLabels(u.node.Body)
	c.noteLabel(u.node.End.Label)
	for _, s := range u.node.Spec {
		if e, ok := s.(*ast.Entry); ok {
			c.entryStmt(e)
		}
	}
	if hasAlternateReturns(u.proc) {
		c.emit(ordinaryReturn(u.proc.At, u.proc.Result))
	}
	body := u.node.Body
	for len(body) > 0 && c.leadingDeclaration(body[0]) {
		body = body[1:]
	}
	c.stmts(body)
	c.placeLabel(u.node.End.Label)
	u.proc.End = u.node.End.Span()
	if u.flow.leave != nil {
		c.emit(u.flow.leave)
	}
	c.checkBranches()
	c.warnOfUnusedFormats()
}

// leadingDeclaration checks s and returns true if it is a statement that may come before the first executable one.
func (c *checker) leadingDeclaration(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.Assign:
		return c.defineStatementFunction(s)
	case *ast.Format, *ast.Data, *ast.Entry, *ast.Namelist:
		c.stmt(s)
		return true
	default:
		return false
	}
}

// stmt checks one statement and emits its IR. A counted DO emits one *ir.Do, with a Label last in
// its Body if it has a CYCLE and a Label after it if it has an EXIT. DO CONCURRENT emits one *ir.Loop,
// inside an *ir.Reduce or an *ir.Block if its locality needs one.
func (c *checker) stmt(s ast.Stmt) {
	if _, isFormat := s.(*ast.Format); !isFormat {
		c.placeLabel(s.Info().Label)
	}
	c.withPrelude(s.Span(), func() { c.dispatch(s) })
}

// withPrelude puts what check emits in a Block after the statements that its expressions need, if there are any.
func (c *checker) withPrelude(at source.Span, check func()) {
	outer, start := c.prelude, len(c.out)
	c.prelude = nil
	check()
	if len(c.prelude) > 0 {
		end := len(c.out)
		for end > start && isLabel(c.out[end-1]) {
			end--
		}
		c.out = slices.Replace(c.out, start, end, ir.Stmt(&ir.Block{Where: ir.At(at), Body: slices.Concat(c.prelude, c.out[start:end])}))
	}
	c.prelude = outer
}

func isLabel(s ir.Stmt) bool {
	_, ok := s.(*ir.Label)
	return ok
}

func (c *checker) dispatch(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Assign:
		c.assignment(s)
	case *ast.PointerAssign:
		c.pointerAssignment(s)
	case *ast.Call:
		c.callStmt(s)
	case *ast.Allocate:
		c.allocate(s)
	case *ast.Deallocate:
		c.deallocate(s)
	case *ast.Nullify:
		c.nullify(s)
	case *ast.IO:
		c.ioStmt(s)
	case *ast.Stop:
		c.stop(s)
	case *ast.Directive:
		c.executableDirective(s)
	case *ast.ImageControl:
		c.imageControl(s)
	case *ast.Entry:
		c.entryStmt(s)
	case *ast.Data:
		for _, set := range s.Sets {
			c.dataSet(set)
		}
	case *ast.Continue, *ast.Format, *ast.Namelist:
	case *ast.Pause:
		c.pause(s)
	default:
		if !c.construct(s) && !c.branch(s) {
			c.log.Error(s.Span(), "a declaration cannot follow executable statements")
		}
	}
}

// construct checks s and returns true if it is a construct.
func (c *checker) construct(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.If:
		c.inConstruct(&s.Construct, func() { c.ifArms(s.Arms) })
	case *ast.Do:
		c.doLoop(s)
	case *ast.DoConcurrent:
		c.doConcurrent(s)
	case *ast.Where:
		c.inConstruct(&s.Construct, func() { c.where(s.Arms, nil) })
	case *ast.Forall:
		c.inConstruct(&s.Construct, func() { c.forall(s) })
	case *ast.SelectCase:
		c.inConstruct(&s.Construct, func() { c.selectCase(s) })
	case *ast.SelectType:
		c.inConstruct(&s.Construct, func() { c.selectType(s) })
	case *ast.SelectRank:
		c.inConstruct(&s.Construct, func() { c.selectRank(s) })
	case *ast.Associate:
		c.inConstruct(&s.Construct, func() { c.associate(s) })
	case *ast.Block:
		c.inConstruct(&s.Construct, func() { c.blockConstruct(s) })
	case *ast.Critical:
		c.inConstruct(&s.Construct, func() { c.succeed(s.Span(), s.Specs); c.emit(c.block(s.Body)...) })
	case *ast.ChangeTeam:
		c.inConstruct(&s.Construct, func() { c.changeTeam(s) })
	default:
		return false
	}
	return true
}

func (c *checker) ifArms(arms []*ast.Arm) {
	arm := arms[0]
	if arm.Cond == nil {
		c.emit(c.ifBlock(arm.Body)...)
		return
	}
	s := &ir.If{Where: ir.At(arm.Span()), Cond: c.scalar(arm.Cond, ir.Logical, "the condition")}
	s.Then = c.ifBlock(arm.Body)
	if len(arms) > 1 {
		s.Else = c.collect(func() { c.withPrelude(arms[1].Span(), func() { c.ifArms(arms[1:]) }) })
	}
	if s.Cond != nil {
		c.emit(s)
	}
}

func (c *checker) ifBlock(list []ast.Stmt) []ir.Stmt {
	return c.collect(func() {
		c.inRegion(func() {
			c.unit.flow.region.open = true
			c.stmts(list)
		})
	})
}

func (c *checker) blockConstruct(s *ast.Block) {
	c.unit.blocks++
	c.nested(func() {
		c.scope.path += "." + strconv.Itoa(c.unit.blocks)
		c.scope.block = s.Span()
		c.gather(s.Spec)
		body := c.collect(func() {
			c.finishSpecification()
			c.inRegion(func() { c.stmts(s.Body) })
		})
		c.emit(&ir.Block{Where: ir.At(s.Span()), End: s.End.Span(), Body: append(declarations(c.scope.variables()), body...)})
		c.warnOfUnused()
	})
}
