package sema

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// maxCandidateNotes bounds the specific procedures that one message explains.
const maxCandidateNotes = 6

// maxSpecifics bounds a generic interface, whose index has a bit for each procedure in each entry.
const maxSpecifics = 4000

func (c *checker) resolveSpecifics(sym *symbol) {
	if names := sym.decl.specifics; len(names) > maxSpecifics {
		c.log.Error(names[maxSpecifics].Span(), "'%s' has more than %d specific procedures", sym.name, maxSpecifics)
		sym.broken = true
		return
	}
	var named []*ir.Proc
	for _, name := range sym.decl.specifics {
		p, v := c.genericMember(name)
		if p == nil {
			sym.broken = true
			continue
		}
		if named = append(named, p); v != nil {
			sym.Indirect = append(sym.Indirect, v)
		}
	}
	sym.Specifics = joinSpecifics(sym.Specifics, named)
}

// genericMember is specificNamed, but the name may also be a dummy procedure or a pointer, which it then returns too.
func (c *checker) genericMember(name *ast.Name) (*ir.Proc, *ir.Var) {
	if sym := c.lookup(name); sym != nil && !sym.broken && sym.Var != nil {
		if t := sym.Var.Type; t.Category == ir.Procedure && !t.Iface.Is(ir.Implicit) {
			return t.Iface, sym.Var
		}
	}
	return c.specificNamed(name), nil
}

// callee returns what to call for the specific procedure p of the generic sym.
func (sym *symbol) callee(at source.Span, p *ir.Proc) ir.Expr {
	for _, v := range sym.Indirect {
		if v.Type.Iface == p {
			return ir.Ref(at, v)
		}
	}
	return ir.RefProc(at, p)
}

// checkGeneric reports specific procedures that do not suit their generic, or that no call could tell apart.
func (c *checker) checkGeneric(sym *symbol) {
	own := map[*ir.Proc]*ast.Name{}
	for _, name := range sym.decl.specifics {
		p, _ := c.genericMember(name)
		own[p] = name
	}
	for _, p := range sym.Specifics {
		if own[p] != nil {
			c.complete(p) // before there can be an index
		}
	}
	for i, p := range sym.Specifics {
		name := own[p]
		if name == nil || !c.complete(p) {
			continue
		}
		if why := specificProblem(sym.name, p, sym.Specifics[0]); why != "" {
			c.log.Error(name.Span(), "'%s' cannot be part of %s: %s", p.Name, sym.name, why)
			continue
		}
		c.settleDummyProcedures(p)
		if j := c.firstAmbiguous(specificsOf(sym.Specifics), i); j >= 0 {
			c.log.Error(name.Span(), "a call of %s could not tell '%s' from '%s'", sym.name, p.Name, sym.Specifics[j].Name)
		}
	}
}

func specificProblem(generic string, p, first *ir.Proc) string {
	switch {
	case strings.HasPrefix(generic, "operator(") && (!isFunction(p) || len(p.Params) < 1 || len(p.Params) > 2):
		return "an operator needs a function of one or two arguments"
	case generic == assignmentName && (isFunction(p) || len(p.Params) != 2):
		return "an assignment needs a subroutine of two arguments"
	case redefinesIntrinsic(generic, p):
		return "the language already gives that a meaning for these types"
	case isFunction(p) != isFunction(first):
		return "a generic cannot mix functions and subroutines"
	}
	return ""
}

func redefinesIntrinsic(generic string, p *ir.Proc) bool {
	if len(p.Params) == 0 {
		return false
	}
	a, b := p.Params[0], p.Params[len(p.Params)-1]
	if generic == assignmentName {
		return a.Type.Category != ir.Record && a.Type.Category != ir.Unlimited && isConvertible(a.Type, b.Type) && (b.Rank() == 0 || a.Rank() == b.Rank())
	}
	for op, row := range operators {
		if row.takes.admits(a.Type, b.Type) && generic == ast.OperatorName(ast.Op(op), "") {
			return a.Rank() == b.Rank() || a.Rank() == 0 || b.Rank() == 0
		}
	}
	return false
}

// checkGenericBinding is checkGeneric for one GENERIC statement of a type.
func (c *checker) checkGenericBinding(r *ir.RecordType, node *ast.Generic) {
	g := genericBinding(r, node.Spec.Name)
	for _, name := range node.Names {
		slot := slotOf(r, name.Text)
		if !c.complete(r.Bindings[slot].Proc) {
			continue
		}
		if why := specificProblem(g.Name, r.Bindings[slot].Proc, r.Bindings[g.Slots[0]].Proc); why != "" {
			c.log.Error(name.Span(), "'%s' cannot be part of %s: %s", name.Text, g.Name, why)
			continue
		}
		if j := c.firstAmbiguous(boundSpecifics(r, g, node.Spec.Kind == ast.GenericName), slices.Index(g.Slots, slot)); j >= 0 {
			c.log.Error(name.Span(), "a call of %s could not tell '%s' from '%s'", g.Name, name.Text, r.Bindings[g.Slots[j]].Name)
		}
	}
}

// firstAmbiguous returns the first procedure before number i that no call could tell from it, or -1.
func (c *checker) firstAmbiguous(s specifics, i int) int {
	dummies := listedDummies(s.at(i))
	for j := range c.rivals(s, i) {
		if q, pass := s.at(j); c.complete(q) && areAmbiguous(dummies, listedDummies(q, pass)) {
			return j
		}
	}
	return -1
}

// listedDummies leaves out the one that gets the object.
func listedDummies(p *ir.Proc, pass int) []*ir.Var {
	if pass == 0 {
		return p.Params
	}
	return slices.Concat(p.Params[:pass-1], p.Params[pass:])
}

// areAmbiguous reports whether the same list of arguments suits both p and q, position by position.
func areAmbiguous(p, q []*ir.Var) bool {
	if len(p) > len(q) {
		p, q = q, p
	}
	for i, b := range q {
		if i >= len(p) {
			if !b.Is(ir.Optional) {
				return false
			}
		} else if a := p[i]; areDistinguishable(a, b) {
			return false
		}
	}
	return true
}

// areDistinguishable applies F2018 15.4.3.4.5 to two dummies.
func areDistinguishable(a, b *ir.Var) bool {
	if a.Type.Category == ir.Procedure || b.Type.Category == ir.Procedure {
		return true
	}
	return !accepts(a.Type, b.Type) && !accepts(b.Type, a.Type) || a.Is(ir.Allocatable) && b.Is(ir.IsPointer) ||
		a.Is(ir.IsPointer) && b.Is(ir.Allocatable) || a.Rank() != b.Rank() && a.Form != ir.AssumedRank && b.Form != ir.AssumedRank
}

// whyUnsuited says why a call cannot mean the specific procedure p, or returns nil. Unless elementally is set, ranks must agree.
func (c *checker) whyUnsuited(site *callSite, p *ir.Proc, object ir.Expr, pass int, elementally bool) *mismatch {
	if !c.complete(p) {
		site.doubtful = true
		return mismatchAt(site.at, "its declaration has an error")
	}
	if isFunction(p) != site.function {
		return mismatchAt(site.at, "functions are used in expressions, and subroutines with CALL")
	}
	matched, problem := match(p, site, object, pass)
	for i, a := range matched {
		if a == nil {
			continue
		}
		if a.value.Type().Category == ir.Procedure {
			c.settleDummyProcedures(p)
		}
		if dummy := p.Params[i]; !c.selects(dummy, a.value, elementally && p.Is(ir.Elemental)) {
			return mismatchAt(a.at, "its argument '%s' is %v", dummy.Name, described{dummy})
		}
	}
	return problem
}

// described prints the type and rank of a dummy.
type described struct{ v *ir.Var }

func (d described) String() string {
	text := describe(ir.Ref(d.v.At, d.v))
	switch {
	case d.v.Is(ir.Allocatable):
		return text + ", allocatable"
	case d.v.Is(ir.IsPointer):
		return text + ", a pointer"
	}
	return text
}

// selects reports whether value agrees with dummy in all that tells specific procedures apart.
func (c *checker) selects(dummy *ir.Var, value ir.Expr, anyRank bool) bool {
	switch {
	case isUntypedNull(value):
		return dummy.IsIndirect() || dummy.Is(ir.Optional)
	case dummy.Is(ir.Unchecked):
		return true
	case dummy.Type.Category == ir.Procedure:
		return value.Type().Category == ir.Procedure && c.interfaceMismatch(dummy.Type.Iface, value.Type().Iface, 0) == ""
	case dummy.Is(ir.Allocatable) && isPointer(value), dummy.Is(ir.IsPointer) && dummy.Intent() != ir.IntentIn && hasAttr(value, ir.Allocatable):
		return false
	case dummy.Form == ir.AssumedRank, dummy.Form == ir.AssumedSize && dummy.Type.Category == ir.Unlimited && !dummy.Type.Class:
	case ir.IsAssumedRank(value) || dummy.Rank() != value.Rank() && !anyRank:
		return false
	}
	return accepts(dummy.Type, value.Type())
}

// choose returns the first of the candidates that suits, preferring one that needs no elemental reference, or -1.
func choose(candidates iter.Seq[int], suits func(i int, elementally bool) bool) int {
	for _, elementally := range [...]bool{false, true} {
		for i := range candidates {
			if suits(i, elementally) {
				return i
			}
		}
	}
	return -1
}

// chooseGeneric finds the specific procedure for a call, in sym, which may be nil, or in a host's generic of the same name.
func (c *checker) chooseGeneric(site *callSite, sym *symbol) ir.Expr {
	for ; sym != nil && (sym.Generic || sym.broken); sym = c.hidden(sym) {
		site.doubtful = site.doubtful || sym.broken
		i := choose(c.maySuit(specificsOf(sym.Specifics), site), func(i int, elementally bool) bool {
			p := sym.Specifics[i]
			return (!elementally || p.Is(ir.Elemental)) && c.whyUnsuited(site, p, nil, 0, elementally) == nil
		})
		if i >= 0 {
			return sym.callee(site.at, sym.Specifics[i])
		}
	}
	return nil
}

// hidden returns what the name of sym means in the host of its scope, or nil.
func (c *checker) hidden(sym *symbol) *symbol {
	if s := sym.scope; s.imports != nil && !s.imports[sym.name] {
		return nil
	}
	return c.lookupIn(sym.scope.parent, &ast.Name{Loc: ast.Loc(sym.at), Text: sym.name})
}

// chooseBinding finds the slot for a type-bound operator or assignment whose operand number pass has type r. g may be nil.
func (c *checker) chooseBinding(site *callSite, r *ir.RecordType, g *ir.GenericBinding, pass int) int {
	if g == nil {
		return -1
	}
	i := choose(c.maySuit(boundSpecifics(r, g, false), site), func(i int, elementally bool) bool {
		b := r.Bindings[g.Slots[i]]
		return b.Pass == pass && c.whyUnsuited(site, b.Proc, nil, 0, elementally) == nil
	})
	if i < 0 {
		return -1
	}
	return g.Slots[i]
}

// chooseBound finds the slot for a call of a generic binding of object. It returns -1 after an error.
func (c *checker) chooseBound(site *callSite, object ir.Expr, g *ir.GenericBinding) int {
	r := object.Type().Record
	i := choose(c.maySuit(boundSpecifics(r, g, true), site), func(i int, elementally bool) bool {
		b := r.Bindings[g.Slots[i]]
		return c.whyUnsuited(site, b.Proc, object, b.Pass, elementally) == nil
	})
	if i >= 0 {
		return g.Slots[i]
	}
	specifics, passes := make([]*ir.Proc, len(g.Slots)), make([]int, len(g.Slots))
	for i, slot := range g.Slots {
		specifics[i], passes[i] = r.Bindings[slot].Proc, r.Bindings[slot].Pass
	}
	site.doubtful = site.doubtful || c.flawed[r]
	c.reportNoSpecific(site, specifics, object, passes)
	return -1
}

func (c *checker) reportNoSpecific(site *callSite, specifics []*ir.Proc, object ir.Expr, passes []int) {
	if site.doubtful {
		return
	}
	d := c.log.Error(site.at, "no specific procedure of '%s' takes the arguments %s", site.name, describeArguments(site.args))
	for i, p := range specifics[:min(len(specifics), maxCandidateNotes)] {
		pass := 0
		if passes != nil {
			pass = passes[i]
		}
		if why := c.whyUnsuited(site, p, object, pass, true); why != nil {
			d.Help("not '%s': %s", p.Name, fmt.Sprintf(why.format, why.args...))
		}
	}
}
