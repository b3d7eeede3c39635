// Package offload replaces OpenACC and OpenMP directives by the shared parallel and data operations.
package offload

import (
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// Options are the command line's choices about offloading.
type Options struct {
	StdPar   bool // -stdpar: DO CONCURRENT runs on the device
	DeepCopy bool // -facc-deep-copy: OpenACC clauses follow allocatable components
}

// Run replaces every directive of unit, which is at the array level and free of errors.
func Run(unit *ir.Unit, _ Options, log *diag.Log) {
	for _, proc := range unit.Procs {
		for d := range ir.All[*ir.Directive](proc.Body) {
			log.Unsupported(d.At, "%s", d.Def)
		}
	}
}
