package threads

import (
	"regexp"
	"strings"

	"ferry/internal/ir"
)

// traits are what a region needs from the threads that run it.
type traits struct {
	// calls says that it calls anything.
	calls bool
	// opaque says that it calls something that may ask who runs it, or share out work.
	opaque bool
	// callsGangs says that it calls a gang routine.
	callsGangs bool
	// spawns says that it calls something that may make tasks, or have a reduction.
	spawns bool
	// callsPure says that it calls a pure procedure, in which Ferry allows tasks though OpenMP does not.
	callsPure bool
	// dispatches says that it asks libomp for iterations, which takes a team that libomp knows.
	dispatches bool
	// needsSpace says that what it does may depend on the address space.
	needsSpace bool
	// usesCopies says that it names a variable of which each device has a copy.
	usesCopies bool
}

func traitsOf(body []ir.Stmt) (t traits) {
	ir.EachExpr(body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Call:
				t.calls = true
				t.callsGangs = t.callsGangs || e.Iface().Is(ir.GangRoutine)
				t.callsPure = t.callsPure || e.Iface().Is(ir.Pure) && !e.Iface().Is(ir.Library)
				t.opaque = t.opaque || isOpaque(e)
				t.spawns = t.spawns || !e.Iface().Is(ir.Pure|ir.Library) && !isInquiryOrLock(e.Iface())
			case *ir.VarRef:
				t.usesCopies = t.usesCopies || e.Var.Is(ir.OnDevice)
			default:
			}
			return true
		})
	})
	t.needsSpace = t.calls || t.usesCopies
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Loop:
			t.dispatches = t.dispatches || isDispatched(s)
		case *ir.Exclusive:
			t.dispatches = t.dispatches || s.Kind == ir.InOrder
		case *ir.Parallel, *ir.Teams, *ir.Outline:
			return false
		}
		return true
	})
	return t
}

func isModelRoutine(p *ir.Proc) bool {
	name := p.Name
	if !p.Is(ir.Library) {
		name = strings.TrimPrefix(name, "ferry_")
	}
	return strings.HasPrefix(name, "omp_") || strings.HasPrefix(name, "acc_")
}

// inquiriesAndLocks is narrower than the models' prefixes, which a program's own procedures may have too.
var inquiriesAndLocks = regexp.MustCompile(`^(ferry_)?(omp_(get_|in_|is_initial_device|(set|unset|test)_(nest_)?lock)|acc_on_device)`)

func isInquiryOrLock(p *ir.Proc) bool {
	return p.Body == nil && inquiriesAndLocks.MatchString(p.LinkName)
}

func isOpaque(call *ir.Call) bool {
	callee := call.Iface()
	return isModelRoutine(callee) || !callee.Is(ir.Pure|ir.Library) || callee.Is(ir.DeviceRoutine)
}

func isDispatched(l *ir.Loop) bool {
	return l.Levels&ir.AcrossThreads != 0 && (l.Schedule != ir.Static || l.Ordered)
}
