package offload

import (
	"maps"
	"slices"
	"strings"

	"ferry/internal/ir"
)

// polynomial gives the coefficient of each product of atoms, which is spelled as their sorted numbers.
// The constant term's product is empty. nil stands for an expression that is not understood.
type polynomial map[string]int64

const (
	// indexAtom stands for the index of the loop under test.
	indexAtom = "\x00"
	// These bound the work, and keep coefficients from overflowing.
	maxTerms, maxAtoms, maxCoefficient = 16, 100, 1 << 30
)

func constantTerm(n int64) polynomial { return polynomial{}.plus(polynomial{"": n}, 1) }

// plus returns a + factor*b.
func (a polynomial) plus(b polynomial, factor int64) polynomial {
	if a == nil || b == nil {
		return nil
	}
	sum := maps.Clone(a)
	for product, n := range b {
		if sum[product] += factor * n; sum[product] == 0 {
			delete(sum, product)
		}
		if max(n, -n, sum[product], -sum[product]) > maxCoefficient || len(sum) > maxTerms {
			return nil
		}
	}
	return sum
}

func (a polynomial) times(b polynomial) polynomial {
	if a == nil || b == nil {
		return nil
	}
	result := polynomial{}
	for x, m := range a {
		for y, n := range b {
			atoms := []byte(x + y)
			slices.Sort(atoms)
			result = result.plus(polynomial{string(atoms): m}, n)
		}
	}
	return result
}

func (a polynomial) constant() (int64, bool) {
	return a[""], a != nil && (len(a) == 0 || len(a) == 1 && a[""] != 0)
}

// exceeds reports whether a > b whatever the atoms are.
func (a polynomial) exceeds(b polynomial) bool {
	n, known := a.plus(b, -1).constant()
	return known && n > 0
}

// split writes a as slope*atom + rest. Both are nil if a is not linear in the atom.
func (a polynomial) split(atom string) (slope, rest polynomial) {
	if a == nil {
		return nil, nil
	}
	slope, rest = polynomial{}, polynomial{}
	for product, n := range a {
		switch before, after, found := strings.Cut(product, atom); {
		case !found:
			rest[product] = n
		case strings.Contains(after, atom):
			return nil, nil
		default:
			slope[before+after] = n
		}
	}
	return slope, rest
}

// reach is what one subscript covers in iteration i of the loop under test: from slope*i + low to slope*i + high.
type reach struct{ slope, low, high polynomial }

func (r reach) isKnown() bool { return r.slope != nil && r.low != nil && r.high != nil }

// subscriptTest compares subscripts as polynomials in the index, and in what the loop does not change.
type subscriptTest struct {
	*loopTest
	atoms       []ir.Expr
	around      map[ir.Stmt][]*ir.Do // the inner loops around each statement, outermost first
	first, last polynomial           // the least and the greatest value of the index
	step        int64                // 1 if it is not a constant
	reaches     map[subscriptUse]reach
}

type subscriptUse struct {
	sub ir.Subscript
	in  ir.Stmt
}

func (t *loopTest) newSubscriptTest(do *ir.Do) *subscriptTest {
	s := &subscriptTest{loopTest: t, atoms: []ir.Expr{do.Var}, around: map[ir.Stmt][]*ir.Do{}, reaches: map[subscriptUse]reach{}, step: 1}
	var walk func(list []ir.Stmt, around []*ir.Do)
	walk = func(list []ir.Stmt, around []*ir.Do) {
		for _, stmt := range list {
			s.around[stmt] = around
			inner := around
			if do, ok := stmt.(*ir.Do); ok {
				inner = append(slices.Clip(around), do)
			}
			ir.Parts(stmt, ir.Visitor{List: func(l *[]ir.Stmt) { walk(*l, inner) }})
		}
	}
	walk(do.Body, nil)
	s.first, s.last = s.bounds(do.From, do.To, do.Step, do)
	if step, known := ir.IntValue(do.Step); known && max(step, -step) < maxCoefficient {
		s.step = max(step, -step)
	}
	return s
}

// bounds returns the ends of a range in rising order. They are nil if its direction is not known.
func (t *subscriptTest) bounds(from, to, step ir.Expr, in ir.Stmt) (low, high polynomial) {
	direction, known := ir.IntValue(orElse(step, ir.I64(1)))
	if !known || from == nil || to == nil {
		return nil, nil
	}
	if direction < 0 {
		from, to = to, from
	}
	return t.polynomial(from, in, 0), t.polynomial(to, in, 0)
}

func (t *subscriptTest) atom(e ir.Expr) string {
	i := slices.IndexFunc(t.atoms, func(other ir.Expr) bool { return ir.SameExpr(e, other) })
	if i < 0 {
		i, t.atoms = len(t.atoms), append(t.atoms, e)
	}
	return string(rune(i))
}

// polynomial returns the value that e has in a statement. depth counts the definitions that have been followed.
func (t *subscriptTest) polynomial(e ir.Expr, in ir.Stmt, depth int) polynomial {
	if n, known := ir.IntValue(e); known {
		return constantTerm(n)
	}
	if e.Rank() > 0 || e.Type().Category != ir.Integer || len(t.atoms) > maxAtoms {
		return nil
	}
	if op, ok := e.(*ir.Operation); ok {
		operand := func(i int) polynomial { return t.polynomial(op.Args[i], in, depth) }
		switch {
		case op.Op == ir.Paren, op.Op == ir.Convert && op.Args[0].Type().Category == ir.Integer && op.Of.Kind >= op.Args[0].Type().Kind:
			return operand(0)
		case op.Op == ir.Neg:
			return polynomial{}.plus(operand(0), -1)
		case op.Op == ir.Add:
			return operand(0).plus(operand(1), 1)
		case op.Op == ir.Sub:
			return operand(0).plus(operand(1), -1)
		case op.Op == ir.Mul:
			return operand(0).times(operand(1))
		}
	}
	v := wholeVar(e)
	if v == t.indices[0] || !t.varies(e) || slices.ContainsFunc(t.around[in], func(do *ir.Do) bool { return v != nil && wholeVar(do.Var) == v }) {
		return polynomial{t.atom(e): 1}
	}
	const maxDepth = 4
	if definition := t.definition(v, in); definition != nil && depth < maxDepth {
		return t.polynomial(definition.From, definition, depth+1)
	}
	return nil
}

// definition returns the one assignment that gives v the value that it has in a statement, or nil.
func (t *subscriptTest) definition(v *ir.Var, in ir.Stmt) (found *ir.Assign) {
	u := t.used.of[v]
	if u == nil || !isScalar(v) || v.Is(ir.Target) {
		return nil
	}
	for _, a := range u.accesses {
		if assign, ok := a.in.(*ir.Assign); a.how&writes != 0 {
			if !ok || found != nil || a.how&defines == 0 || assign.To != a.designator {
				return nil
			}
			found = assign
		}
	}
	loops := t.around[found]
	if found == nil || len(loops) > len(t.around[in]) || !slices.Equal(loops, t.around[in][:len(loops)]) {
		return nil
	}
	body := bodyOf(t.loop)
	if len(loops) > 0 {
		body = loops[len(loops)-1].Body
	}
	if fates(body, v)[v].Exposed {
		return nil
	}
	return found
}

// reachOf widens a subscript over the inner loops around its statement.
func (t *subscriptTest) reachOf(sub ir.Subscript, in ir.Stmt) reach {
	if r, known := t.reaches[subscriptUse{sub, in}]; known {
		return r
	}
	low, high := t.bounds(orElse(sub.Index, sub.From), orElse(sub.Index, sub.To), sub.Step, in)
	for _, do := range slices.Backward(t.around[in]) {
		first, last := t.bounds(do.From, do.To, do.Step, do)
		atom := t.atom(do.Var)
		low, high = extreme(low, atom, first, last), extreme(high, atom, last, first)
	}
	var r reach
	r.slope, r.low = low.split(indexAtom)
	if slope, rest := high.split(indexAtom); maps.Equal(slope, r.slope) {
		r.high = rest
	}
	t.reaches[subscriptUse{sub, in}] = r
	return r
}

// extreme puts for an atom the value ifRising if a rises with it, and otherwise ifFalling.
func extreme(a polynomial, atom string, ifRising, ifFalling polynomial) polynomial {
	slope, rest := a.split(atom)
	switch n, known := slope.constant(); {
	case !known:
		return nil
	case n > 0:
		return rest.plus(ifRising, n)
	case n < 0:
		return rest.plus(ifFalling, n)
	}
	return a
}

// apart reports whether two subscripts of one dimension never meet, unless in the same iteration.
func (t *subscriptTest) apart(a, b reach) bool {
	if !a.isKnown() || !b.isKnown() {
		return false
	}
	return t.inStripes(a, b) || t.interleaved(a, b) || t.below(a, b) || t.below(b, a)
}

// inStripes reports whether each iteration keeps within a stripe no wider than the slope, as in a((i-1)*n + j).
// An access that happens at all has low <= high, which gives the slope's sign.
func (t *subscriptTest) inStripes(a, b reach) bool {
	if !maps.Equal(a.slope, b.slope) {
		return false
	}
	for _, sign := range [...]int64{1, -1} {
		pitch := polynomial{}.plus(a.slope, sign*t.step)
		if a.low.plus(pitch, 1).exceeds(b.high) && b.low.plus(pitch, 1).exceeds(a.high) {
			return true
		}
	}
	return false
}

// interleaved is the test of the greatest common divisor, which tells a(2*i) from a(2*i + 1).
func (t *subscriptTest) interleaved(a, b reach) bool {
	m, mKnown := a.slope.constant()
	n, nKnown := b.slope.constant()
	distance, known := a.low.plus(b.low, -1).constant()
	if !mKnown || !nKnown || !known || !maps.Equal(a.low, a.high) || !maps.Equal(b.low, b.high) {
		return false
	}
	if m == n {
		m, n = m*t.step, 0
	}
	for n != 0 {
		m, n = n, m%n
	}
	return m != 0 && distance%m != 0
}

// below reports whether all that a covers in the whole loop comes before all that b does.
func (t *subscriptTest) below(a, b reach) bool {
	index := polynomial{indexAtom: 1}
	end := extreme(a.slope.times(index).plus(a.high, 1), indexAtom, t.last, t.first)
	return extreme(b.slope.times(index).plus(b.low, 1), indexAtom, t.first, t.last).exceeds(end)
}

// separate reports whether some dimension keeps apart the elements that two accesses reach in different iterations.
func (t *subscriptTest) separate(a, b []ir.Subscript, inA, inB ir.Stmt) bool {
	for d := range a {
		if t.apart(t.reachOf(a[d], inA), t.reachOf(b[d], inB)) {
			return true
		}
	}
	return false
}
