package lower

import "ferry/internal/ir"

// productTerm is what one pair of elements adds to a matrix or dot product, and the operator that adds it.
func productTerm(a, b ir.Expr) (term ir.Expr, add ir.Op) {
	if a.Type().Category == ir.Logical {
		return ir.Binary(ir.And, a, b), ir.Or
	}
	return ir.Times(a, b), ir.Add
}

func (l *lowerer) dotProduct(e *ir.Intrinsic) ir.Expr {
	terms, operands := l.operands(e.Of, e.Args, func(i int) *view { return l.array(e.Args[i]) })
	terms.at = func(at []ir.Expr) ir.Expr {
		a := operands[0].at(at)
		if a.Type().Category == ir.Complex {
			z := l.stable(a)
			a = ir.Apply(l.at, ir.MakeComplex, a.Type(), ir.PartOf(z, false), ir.Apply(l.at, ir.Neg, a.Type().Part(), ir.PartOf(z, true)))
		}
		term, _ := productTerm(a, operands[1].at(at))
		return term
	}
	return l.sumOfTerms(e, terms)
}

func (l *lowerer) sumOfTerms(e *ir.Intrinsic, terms *view) ir.Expr {
	_, add := productTerm(ir.Identity(ir.Add, e.Of), ir.Identity(ir.Add, e.Of))
	return l.foldWith(add, &sweep{call: e, array: terms, extents: terms.extents, position: func(at []ir.Expr) []ir.Expr { return at }})
}

func (l *lowerer) matmul(e *ir.Intrinsic) *view {
	a, b := l.reusable(l.array(e.Args[0])), l.reusable(l.array(e.Args[1]))
	rows, inner, columns := a.extents[:len(a.extents)-1], b.extents[:1], b.extents[1:]
	l.checkShapes(a.extents[len(rows):], inner)
	result, steps := l.resultOf(e, nil, joined(rows, columns)...), product(joined(a.extents, columns))
	first, ok := e.Args[0].(*ir.Intrinsic)
	byRows := len(rows) == 0 || ok && first.Name == "transpose"
	large := ir.Expr(ir.Truth(false))
	if l.Optimize && e.Rank() == 2 && e.Of.IsNumeric() && (e.Of.Kind == 4 || e.Of.Kind == 8) {
		large = l.suitsBlocks(e.Of, a.extents, columns[0], byRows)
	}
	l.when(large, func() {
		l.fill(result, ir.Identity(ir.Add, e.Of))
		l.callStmt(ir.CallOf(l.at, ir.RefProc(l.at, l.blockedProduct(e.Of)), l.inMemory(a), l.inMemory(b), result))
	}, func() {
		l.bySize(a.extents[0], steps, !byRows, func() { l.plainProduct(e, result, a, b, true) }, func() { l.plainProduct(e, result, a, b, byRows) })
	})
	return l.over(result)
}

// suitsBlocks tests whether blockedProduct beats plain loops, given the extents of the first operand and the columns of the second.
func (l *lowerer) suitsBlocks(t ir.Type, a []ir.Expr, columns ir.Expr, transposed bool) ir.Expr {
	fillsTiles := both(compare(ir.Greater, a[0], ir.I64(l.tileRows(t)/4)), compare(ir.Greater, columns, ir.I64(tileColumns/2)))
	least := int64(leastBlockedProduct)
	if t.Category == ir.Complex {
		least = leastBlockedComplex
	}
	large, thin := compare(ir.GreaterEqual, ir.Times(product(a), columns), ir.I64(least)), l.isThin(a[0], a[1])
	switch rows, known := ir.IntValue(a[0]); {
	case known && rows <= mostThinRows && !isLong(a[1]):
		return ir.Truth(false) // Each column is a few steps in registers.
	case transposed:
		return ir.Pick(thin, ir.Truth(false), both(large, fillsTiles))
	case known:
		return both(large, either(fillsTiles, thin))
	}
	return either(both(large, fillsTiles), thin)
}

func (l *lowerer) inMemory(v *view) ir.Expr {
	if v.storage != nil {
		return v.storage
	}
	return l.materialize(v)
}

// plainProduct runs down the columns of its first operand, or along its rows.
func (l *lowerer) plainProduct(e *ir.Intrinsic, result ir.Expr, a, b *view, byRows bool) {
	rows, inner, columns := a.extents[:len(a.extents)-1], b.extents[:1], b.extents[1:]
	if ir.IsConstant(a.extents[len(rows)]) {
		inner = a.extents[len(rows):]
	}
	term := func(i, k, j []ir.Expr) (ir.Expr, ir.Op) { return productTerm(a.at(joined(i, k)), b.at(joined(k, j))) }
	if byRows {
		l.eachIndependently(joined(rows, columns), func(at []ir.Expr) {
			l.set(ir.ElementAt(result, at), l.sumOfTerms(e, &view{typ: e.Of, extents: inner, at: func(k []ir.Expr) ir.Expr {
				product, _ := term(at[:len(rows)], k, at[len(rows):])
				return product
			}}))
		})
		return
	}
	l.each(columns, func(j []ir.Expr) {
		l.each(rows, func(i []ir.Expr) { l.set(ir.ElementAt(result, joined(i, j)), ir.Identity(ir.Add, e.Of)) })
		if e.Of.Category == ir.Logical && l.runsOnOneCore() {
			l.joinColumns(result, a, b, j)
			return
		}
		l.each(inner, func(k []ir.Expr) {
			l.each(rows, func(i []ir.Expr) {
				sum := ir.ElementAt(result, joined(i, j))
				product, add := term(i, k, j)
				l.set(sum, ir.Binary(add, sum, l.scalar(product)))
			})
		})
	})
}

// joinColumns adds to column j of a logical product those of a that b chooses, until it is all true.
func (l *lowerer) joinColumns(result ir.Expr, a, b *view, j []ir.Expr) {
	rows, missing := a.extents[:len(a.extents)-1], l.variable("missing", one)
	l.each(b.extents[:1], func(k []ir.Expr) {
		l.when(both(compare(ir.NotEqual, missing, zero), l.scalar(b.at(joined(k, j)))), func() {
			l.set(missing, zero)
			l.each(rows, func(i []ir.Expr) {
				sum := ir.ElementAt(result, joined(i, j))
				l.set(sum, ir.Binary(ir.Or, sum, ir.As(sum.Type(), l.scalar(a.at(joined(i, k))))))
				l.set(missing, ir.Binary(ir.Or, missing, ir.Pick(ir.As(ir.Bool, sum), zero, one)))
			})
		}, nil)
	})
}

func joined(a, b []ir.Expr) []ir.Expr { return append(a[:len(a):len(a)], b...) }
