package outline

import "ferry/internal/ir"

// Run transforms p.
func Run(p *ir.Proc, optimize bool) {}
