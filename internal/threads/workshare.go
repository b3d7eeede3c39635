package threads

import (
	"cmp"

	"ferry/internal/ir"
)

// helpers are the other threads of a team, who wait at a board while the first runs a workshare construct.
type helpers struct {
	*crew
	board ir.Expr
}

// lead has the first thread run the body, and the whole team each Teams in it.
func (p place) lead(c *code, s *ir.Exclusive) {
	among, shares := p.knownThreads(c), false
	for range ir.All[*ir.Teams](s.Body) {
		shares = true
	}
	isFirst := ir.Negate(nonzero(among.number))
	if p.checked || !shares || among.isAlone() {
		for teams := range ir.All[*ir.Teams](s.Body) {
			teams.Spread = false
		}
		c.when(isFirst, func(c *code) { c.nest(p.rewritten(s.Body)) })
		return
	}
	board := p.boardOf(c, among)
	p.helpers = &helpers{among, board}
	choose(c, isFirst, func(c *code) {
		c.nest(p.rewritten(s.Body))
		c.when(among.hasOthers(), func(c *code) {
			c.add(ir.RuntimeStmt(c.at, "ferry_workshare_post", board, among.size, ir.NullAddress(), ir.NullAddress()))
		})
	}, func(c *code) { c.add(ir.RuntimeStmt(c.at, "ferry_workshare_help", board, among.size, among.number)) })
}

// boardOf returns the address of a board. Threads that were started elsewhere borrow it from the first.
func (p place) boardOf(c *code, among *crew) ir.Expr {
	owner := cmp.Or(among.starter, c)
	words := owner.declare(ir.Temp("board", ir.Int64, ir.I64(2*cacheLine)))
	owner.set(ir.Element(words, ir.I64(cacheLine)), ir.I64(0))
	owner.set(ir.Element(words, ir.I64(cacheLine+1)), ir.I64(0))
	board := c.variable("board", ir.Ask(ir.AddressOf, ir.Element(words, ir.I64(cacheLine))))
	if among.starter == nil {
		c.when(among.hasOthers(), func(c *code) {
			c.set(board, p.entry(c.at, "copyprivate_light", ir.Pointer, ir.Pick(nonzero(among.number), ir.NullAddress(), board)))
		})
	}
	return board
}
