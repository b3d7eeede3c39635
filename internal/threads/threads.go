package threads

import "ferry/internal/ir"

// Run transforms p.
func Run(p *ir.Proc) {}
