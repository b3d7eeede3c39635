package offload

import (
	"strings"

	"ferry/internal/ir"
)

// isPointerRoutine reports whether s calls acc_attach or acc_detach in any form. These act on their
// argument's own descriptor, which no Fortran interface can ask for (OpenACC 3.3 3.2.29).
func isPointerRoutine(s ir.Stmt) bool {
	call, ok := s.(*ir.CallStmt)
	if !ok || len(call.Call.Args) == 0 {
		return false
	}
	name := call.Call.Iface().LinkName
	return strings.HasPrefix(name, "ferry_acc_attach") || strings.HasPrefix(name, "ferry_acc_detach")
}

func (p *pass) passDescriptor(s *ir.CallStmt) ir.Stmt {
	cell := s.Call.Args[0]
	if !ir.IsCell(cell) {
		p.log.Error(cell.Span(), "only a whole pointer or allocatable can be attached or detached")
		return s
	}
	call := ir.RuntimeStmt(s.At, s.Call.Iface().LinkName, ir.Ask(ir.CellOf, cell), ir.Ask(ir.CellBytesOf, cell))
	return block(s.At, append(evaluate(s.Call.Args[1:]...), call)...)
}
