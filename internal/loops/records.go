package loops

import (
	"slices"

	"ferry/internal/ir"
)

// mostFields is the size of the largest record that is taken apart.
const mostFields = 12

// isSmallRecord accepts a type of a few scalar values, such as a point in space.
func isSmallRecord(t ir.Type) bool {
	return t.Category == ir.Record && !t.Class && len(t.Record.Fields) <= mostFields && !slices.ContainsFunc(t.Record.Fields, func(f *ir.Var) bool {
		return f.Rank() > 0 || f.IsIndirect() || !f.Type.IsValue() || f.Type.Category == ir.Procedure
	})
}

func isSmallConstant(e ir.Expr) bool {
	value, ok := e.(*ir.RecordValue)
	return ok && isSmallRecord(value.Of) && !slices.Contains(value.Fields, nil)
}

// fieldOf is a component of a designator or of a constant.
func fieldOf(record ir.Expr, field *ir.Var) ir.Expr {
	if value, ok := record.(*ir.RecordValue); ok {
		if i := slices.Index(value.Of.Record.Fields, field); i >= 0 {
			return value.Fields[i]
		}
	}
	return ir.Select(record.Span(), record, field)
}

// fieldsAsScalars returns body with a variable of its own for each component of the small records that a loop uses only as scratch
// space. It changes body, which must be a copy, and reports false if that has spoilt it or if it still declares a record.
func fieldsAsScalars(body []ir.Stmt, isDead func(*ir.Var) bool) (rewritten []ir.Stmt, ok bool) {
	ir.Replace(body, fieldByField)
	whole, parts, own := mentionsIn(body), map[*ir.Var]int{}, variationOf(nil, body)
	eachExpr(body, func(e ir.Expr) bool {
		if v := smallRecordOf(e); v != nil {
			parts[v]++
		}
		for _, first := range sequencesIn(e) {
			parts[smallRecordOf(first)]--
		}
		return true
	})
	type field struct{ record, field *ir.Var }
	scalars := map[field]*ir.Var{}
	var made []*ir.Var
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		v := smallRecordOf(e)
		if v == nil || parts[v] != whole[v] || !own.own[v] && (own.changes[v] == 0 || !isDead(v)) {
			return ir.MapOperands(e, rewrite)
		}
		f := field{v, e.(*ir.Component).Field}
		if scalars[f] == nil {
			scalars[f] = ir.Temp(f.field.Name, e.Type())
			made = append(made, scalars[f])
			rewritten = append(rewritten, &ir.Declare{Where: ir.At(v.At), Var: scalars[f]})
		}
		return ir.Ref(e.Span(), scalars[f])
	}
	ir.EachExpr(body, func(e *ir.Expr) { *e = rewrite(*e) })
	ok = true
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		d, declares := s.(*ir.Declare)
		if !declares || d.Var.Type.Category != ir.Record {
			return s
		}
		ok = ok && parts[d.Var] == whole[d.Var]
		return &ir.Block{Where: d.Where}
	})
	return append(rewritten, body...), ok && (len(made) == 0 || !slices.ContainsFunc(exposedIn(body), func(v *ir.Var) bool { return slices.Contains(made, v) }))
}

// smallRecordOf returns the scalar variable of which e is a component, if that is a small record.
func smallRecordOf(e ir.Expr) *ir.Var {
	if part, ok := e.(*ir.Component); ok {
		if ref, ok := part.Base.(*ir.VarRef); ok && ref.Rank() == 0 && isSmallRecord(ref.Of) && slices.Contains(ref.Of.Record.Fields, part.Field) {
			return ref.Var
		}
	}
	return nil
}

// fieldByField spells out the copying of a small record, unless a subscript could change on the way.
func fieldByField(s ir.Stmt) ir.Stmt {
	set, ok := s.(*ir.Assign)
	if !ok || set.To.Rank() > 0 || !isSmallRecord(set.To.Type()) || !isDeclaredAlike(set.From.Type(), set.To.Type()) {
		return s
	}
	for _, side := range []ir.Expr{set.To, set.From} {
		if !isSmallConstant(side) && (!ir.IsDesignator(side) || hasIrregularSubscript(side)) {
			return s
		}
	}
	block := &ir.Block{Where: set.Where}
	for _, f := range set.To.Type().Record.Fields {
		block.Body = append(block.Body, ir.Set(set.At, fieldOf(set.To, f), fieldOf(set.From, f)))
	}
	return block
}

// hasIrregularSubscript reports whether a subscript of e has a call, or anything that a component of a record could be.
func hasIrregularSubscript(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		element, ok := e.(*ir.Index)
		if ok && slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool {
			return ir.Contains(sub.Index, func(x ir.Expr) bool {
				return isCall(x) || ir.Parent(x) != nil || ir.Root(x) != nil && !isPlain(ir.Root(x))
			})
		}) {
			return true
		}
	}
	return false
}
