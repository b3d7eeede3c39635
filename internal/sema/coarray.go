package sema

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A program has one image, which never has to wait for another and is alone in each of its teams.

// The values of STAT=, as iso_fortran_env has them.
const (
	statUnlocked = 0
	statLocked   = 1
	statDeadlock = 3
)

// imageSpecifiers lists what each statement takes besides STAT= and ERRMSG=.
var imageSpecifiers = map[ast.ImageKind]string{ast.EventWait: "until_count", ast.FormTeam: "new_index", ast.Lock: "acquired_lock"}

// outcome is the STAT= and ERRMSG= of a statement, and the value of its one other specifier. Each may be nil.
type outcome struct {
	at            source.Span
	stat, message ir.Expr
	other         ast.Expr
}

func (c *checker) outcomeOf(at source.Span, specs []*ast.Specifier, other string) outcome {
	o := outcome{at: at}
	var stat, message ast.Expr
	for _, spec := range specs {
		switch {
		case spec.Keyword == "stat":
			stat = spec.Value
		case spec.Keyword == "errmsg":
			message = spec.Value
		case spec.Keyword == other && other != "":
			o.other = spec.Value
		default:
			c.log.Error(spec.Span(), "this statement has no specifier %s=", strings.ToUpper(spec.Keyword))
		}
	}
	o.stat, o.message = c.status(stat, message)
	return o
}

func (o outcome) report(stat int64) []ir.Stmt {
	if o.stat == nil {
		return nil
	}
	return []ir.Stmt{ir.Set(o.at, o.stat, ir.Int(o.stat.Type(), stat))}
}

// attempt emits a test that either does the action, or fails with a status and a reason.
func (c *checker) attempt(o outcome, possible ir.Expr, action ir.Stmt, stat int64, why string) {
	failure := o.report(stat)
	if o.stat == nil {
		failure = []ir.Stmt{ir.Fail(o.at, why)}
	} else if o.message != nil {
		failure = append(failure, ir.Set(o.at, o.message, ir.String(why)))
	}
	c.emit(&ir.If{Where: ir.At(o.at), Cond: possible, Then: append(o.report(0), action), Else: failure})
}

// succeed checks specifiers, and sets STAT= to zero.
func (c *checker) succeed(at source.Span, specs []*ast.Specifier) {
	c.emit(c.outcomeOf(at, specs, "").report(0)...)
}

// stateOf returns the one component of an event, a lock or a team, or nil after an error. object may be nil.
func (c *checker) stateOf(object ir.Expr, typeName string) ir.Expr {
	if object == nil {
		return nil
	}
	if t := object.Type(); t.Category != ir.Record || t.Record.ID != "iso_fortran_env."+typeName || object.Rank() > 0 {
		c.log.Error(object.Span(), "this must be a scalar type(%s), not %s", typeName, describe(object))
		return nil
	}
	return ir.Select(object.Span(), object, object.Type().Record.Fields[0])
}

func (c *checker) imageControl(s *ast.ImageControl) {
	o := c.outcomeOf(s.Span(), s.Specs, imageSpecifiers[s.Kind])
	switch s.Kind {
	case ast.EventPost, ast.EventWait:
		c.eventStmt(s, o)
		return
	case ast.Lock, ast.Unlock:
		c.lockStmt(s, o)
		return
	case ast.FailImage:
		c.emit(ir.Fail(s.Span(), "the only image has failed"))
	case ast.FormTeam:
		number, team := c.scalar(s.Args[0], ir.Integer, "a team's number"), c.stateOf(c.designator(s.Args[1]), "team_type")
		if c.integers("NEW_INDEX=", []ast.Expr{o.other}, new(ir.Expr)) && number != nil && team != nil {
			c.emit(ir.Set(s.Span(), team, c.convert(ir.Int64, number)))
		}
	case ast.SyncTeam:
		c.stateOf(c.expr(s.Args[0]), "team_type")
	case ast.SyncImages:
		if isStar(s.Args[0]) {
			break
		}
		if images := c.expr(s.Args[0]); images != nil && (images.Type().Category != ir.Integer || images.Rank() > 1) {
			c.log.Error(s.Args[0].Span(), "the images must be an integer or a rank-1 array of integers")
		}
	case ast.SyncAll, ast.SyncMemory:
	}
	c.emit(o.report(0)...)
}

func (c *checker) eventStmt(s *ast.ImageControl, o outcome) {
	count, wanted := c.stateOf(c.designator(s.Args[0]), "event_type"), ir.Expr(ir.I64(1))
	if !c.integers("UNTIL_COUNT=", []ast.Expr{o.other}, &wanted) || count == nil {
		return
	}
	if s.Kind == ast.EventPost {
		c.emit(append(o.report(0), ir.Set(o.at, count, ir.Plus(count, wanted)))...)
		return
	}
	c.withValue(c.convert(ir.Int64, wanted), func(wanted ir.Expr) {
		wanted = ir.Binary(ir.Max, wanted, ir.I64(1))
		c.attempt(o, ir.Binary(ir.GreaterEqual, count, wanted), ir.Set(o.at, count, ir.Minus(count, wanted)),
			statDeadlock, "no other image can post the event that this waits for")
	})
}

func (c *checker) lockStmt(s *ast.ImageControl, o outcome) {
	holder := c.stateOf(c.designator(s.Args[0]), "lock_type")
	if holder == nil {
		return
	}
	free := ir.Binary(ir.Equal, holder, ir.I64(0))
	if s.Kind == ast.Unlock {
		c.attempt(o, ir.Negate(free), ir.Set(o.at, holder, ir.I64(0)), statUnlocked, "this lock is not locked")
		return
	}
	if acquired, _ := c.scalarVariable(o.other, ir.Logical, "ACQUIRED_LOCK="); acquired != nil {
		c.emit(ir.Set(o.at, acquired, c.convert(acquired.Type(), free)))
	}
	c.attempt(o, free, ir.Set(o.at, holder, ir.I64(1)), statLocked, "this image already holds this lock")
}

func (c *checker) changeTeam(s *ast.ChangeTeam) {
	if len(s.Associations) > 0 {
		c.log.Unsupported(s.Associations[0].Span(), "a coarray association in CHANGE TEAM")
		return
	}
	at, outer := s.Span(), ir.Temp("team", ir.Int64)
	team := c.stateOf(c.expr(s.Team), "team_type")
	c.succeed(at, s.Specs)
	if body := c.block(s.Body); team != nil {
		c.emit(&ir.Block{Where: ir.At(at), Body: append([]ir.Stmt{
			&ir.Declare{Where: ir.At(at), Var: outer},
			ir.Set(at, ir.Ref(at, outer), ir.Runtime(at, "ferry_team_number", ir.Int64)),
			ir.RuntimeStmt(at, "ferry_change_team", team),
			&ir.Defer{Where: ir.At(at), Body: []ir.Stmt{ir.RuntimeStmt(at, "ferry_change_team", ir.Ref(at, outer))}},
		}, body...)})
	}
	c.succeed(at, s.EndSpecs)
}

// coindexed checks x[images], which is x itself.
func (c *checker) coindexed(e *ast.Coindex) ir.Expr {
	base := c.partOf(e.X)
	if base == nil {
		return nil
	}
	whole := base
	if index, ok := base.(*ir.Index); ok {
		whole = index.Base
	}
	if !c.hasCorank(e, whole, countIf(e.Args, func(a *ast.Arg) bool { return a.Keyword == nil })) ||
		slices.ContainsFunc(e.Args, func(a *ast.Arg) bool { return !c.imageSelectorItem(a) }) {
		return nil
	}
	return base
}

func (c *checker) hasCorank(e ast.Expr, object ir.Expr, corank int) bool {
	switch v := ir.Named(object); {
	case v == nil || len(v.Codims) == 0:
		d := c.log.Error(e.Span(), "'%s' is not a coarray", ir.Spelling(object))
		if object.Rank() > 0 {
			d.Help("subscripts go in parentheses, as in %s(i)", ir.Spelling(object))
		}
	case corank != len(v.Codims):
		c.log.Error(e.Span(), "'%s' has corank %d, but is given %s", v.Name, len(v.Codims), plural(corank, "cosubscript"))
	default:
		return true
	}
	return false
}

func (c *checker) imageSelectorItem(arg *ast.Arg) bool {
	switch {
	case arg.Keyword == nil:
		return c.scalar(arg.Value, ir.Integer, "a cosubscript") != nil
	case arg.Keyword.Text == "team_number":
		return c.scalar(arg.Value, ir.Integer, "TEAM_NUMBER=") != nil
	case arg.Keyword.Text == "team":
		return c.stateOf(c.expr(arg.Value), "team_type") != nil
	case arg.Keyword.Text == "stat":
		stat, _ := c.status(arg.Value, nil)
		c.prelude = append(c.prelude, outcome{at: arg.Span(), stat: stat}.report(0)...)
		return stat != nil
	}
	c.log.Error(arg.Span(), "an image selector has no specifier %s=", strings.ToUpper(arg.Keyword.Text))
	return false
}

// recordCobounds returns what notes the cobounds of an object of ALLOCATE, if it is a coarray.
// A descriptor has no room for them, so the support library keeps them by the address of the data.
func (c *checker) recordCobounds(object ir.Expr, e ast.Expr) (stmts []ir.Stmt) {
	coarray, ok := e.(*ast.Coindex)
	if !ok && len(ir.Named(object).Codims) > 0 {
		c.log.Error(e.Span(), "'%s' is a coarray, so it needs cobounds, as in [*]", ir.Spelling(object))
	}
	if !ok || !c.hasCorank(e, object, len(coarray.Args)) {
		return nil
	}
	for d, arg := range coarray.Args {
		bounds := []ast.Expr{nil, arg.Value}
		if r, isRange := arg.Value.(*ast.Range); isRange {
			bounds = []ast.Expr{r.Lo, r.Hi}
		}
		if isStar(bounds[1]) {
			bounds[1] = nil
		}
		var lower, upper ir.Expr = ir.I64(1), ir.I64(1)
		if c.integers("a cobound", bounds, &lower, &upper) {
			stmts = append(stmts, ir.RuntimeStmt(e.Span(), "ferry_set_cobounds",
				ir.Ask(ir.AddressOf, object), ir.I64(int64(d+1)), c.convert(ir.Int64, lower), c.convert(ir.Int64, upper)))
		}
	}
	return stmts
}
