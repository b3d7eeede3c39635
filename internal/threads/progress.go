package threads

import (
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

func (p place) isChecked() bool { return p.libomp != nil && p.checked }

// reach tells the checker, if there is one, that the running thread has come to a milestone.
func (p place) reach(c *code, m abi.Milestone, value ir.Expr) {
	if p.isChecked() {
		c.add(ir.RuntimeStmt(c.at, "ferry_check_progress", i32(int64(m)), wide(value)))
	}
}

// within writes code between the start and the end of a construct.
func (p place) within(c *code, m abi.Milestone, write func()) {
	p.reach(c, m, i32(1))
	write()
	p.reach(c, m, i32(-1))
}

// chunks returns run, with a milestone at the start of each part.
func (p place) chunks(m abi.Milestone, run func(*code, interval)) func(*code, interval) {
	return func(c *code, part interval) {
		p.reach(c, m, part.start)
		run(c, part)
	}
}
