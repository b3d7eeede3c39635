package datamap

import "ferry/internal/ir"

// Run transforms p.
func Run(p *ir.Proc) {}
