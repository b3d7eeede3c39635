package threads

import (
	"strings"
	"testing"

	"ferry/internal/ir"
	"ferry/internal/source"
)

var nowhere source.Span

func ref(v *ir.Var) ir.Expr             { return ir.Ref(nowhere, v) }
func list(stmts ...ir.Stmt) []ir.Stmt   { return stmts }
func spread(body ...ir.Stmt) ir.Stmt    { return &ir.Teams{Spread: true, Body: body} }
func offloaded(body ...ir.Stmt) ir.Stmt { return &ir.Outline{Body: body} }

func call(attrs ir.ProcAttr) ir.Stmt {
	return &ir.CallStmt{Call: ir.CallOf(nowhere, ir.RefProc(nowhere, &ir.Proc{Name: "f", Attrs: attrs}))}
}

// clearing returns a loop that sets a(1:to) to 0.
func clearing(a *ir.Var, to ir.Expr, levels ir.Level) *ir.Loop {
	i := ir.Temp("i", ir.Int32)
	return &ir.Loop{
		Ranges: []ir.Range{{Var: i, From: i32(1), To: to}}, Levels: levels, Independent: true,
		Body: list(ir.Set(nowhere, ir.Element(ref(a), ref(i)), i32(0))),
	}
}

func TestRun(t *testing.T) {
	n, a := ir.Temp("n", ir.Int32), ir.Temp("a", ir.Int32, ir.I64(1<<20))
	resident := ir.Temp("resident", ir.Int32, ir.I64(1<<20))
	resident.Storage, resident.Attrs = ir.Saved, ir.OnDevice
	loop := func(levels ir.Level) *ir.Loop { return clearing(a, ref(n), levels) }
	dynamic, orphan := loop(ir.AcrossThreads), loop(ir.AcrossThreads)
	dynamic.Schedule, orphan.Schedule = ir.Dynamic, ir.Dynamic
	inTurn := func(across ir.Level) ir.Stmt { return &ir.Exclusive{Kind: ir.InTurn, Across: across} }
	single := func(body ...ir.Stmt) ir.Stmt { return &ir.Exclusive{Kind: ir.Single, Body: body} }
	depend := ir.RuntimeStmt(nowhere, "ferry_task_depend", ir.I64(0))
	for _, test := range []struct {
		name        string
		stmt        ir.Stmt
		want, never string // words apart
	}{
		{"one team", &ir.Teams{Body: list(loop(ir.AcrossTeams), inTurn(ir.AcrossTeams))}, "independent", "fork ticket"},
		{"small kernel", spread(clearing(a, i32(512), ir.AcrossTeams)), "", "fork"},
		{"large kernel", spread(clearing(a, i32(1<<20), ir.AcrossTeams)), "fork", "if( ferry_ __kmpc"},
		{"kernel of unknown size", spread(loop(ir.AcrossTeams | ir.AcrossLanes)), "fork if( across(lanes)", "ferry_ __kmpc"},
		{"reduction", spread(loop(ir.AcrossTeams), inTurn(ir.AcrossTeams)), "ticket fork if( sched_yield", "__kmpc"},
		{"opaque team", spread(call(0)), "fork ferry_space __kmpc_serialized_parallel ferry_team ferry_teams ferry_outer_levels", "if("},
		{"pure call", spread(loop(ir.AcrossTeams), call(ir.Pure)), "fork ferry_space", "ferry_team"},
		{"device variable", spread(clearing(resident, ref(n), ir.AcrossTeams)), "fork ferry_space outline resident", ""},
		{"counted teams", &ir.Teams{Count: ref(n), Body: list(loop(ir.AcrossTeams))}, "fork loop loop", ""},
		{"threads in teams", &ir.Teams{Count: i32(1), Body: list(&ir.Parallel{Elastic: true, Body: list(loop(ir.AcrossThreads))})}, "fork", ""},
		{"opaque offload", offloaded(call(0)), "omp_in_parallel __kmpc_serialized_parallel", "fork"},
		{"plain offload", offloaded(loop(ir.AcrossThreads), &ir.Barrier{}), "", "omp_ __kmpc"},
		{"if clause", &ir.Parallel{If: ir.Truth(false)}, "push_num_threads fork", "if("},
		{"final barrier", &ir.Parallel{Body: list(loop(ir.AcrossThreads), &ir.Barrier{})}, "fork", "barrier"},
		{"inner barrier", &ir.Parallel{Body: list(&ir.Barrier{}, loop(ir.AcrossThreads))}, "arrivals fork ferry_quick_barrier __kmpc_barrier", ""},
		{"barrier after a call", &ir.Parallel{Body: list(call(0), &ir.Barrier{}, call(0))}, "fork __kmpc_barrier", "quick"},
		{"dependent tasks", &ir.Parallel{Body: list(single(depend))}, "taken fork atomic parent_begin parent_end ferry_task_depend", ""},
		{"dependent tasks and a call", &ir.Parallel{Body: list(single(depend, call(0)))}, "", "parent"},
		{"dependent tasks before more", &ir.Parallel{Body: list(single(depend), loop(ir.AcrossThreads))}, "", "parent"},
		{"dynamic", &ir.Parallel{Elastic: true, Body: list(dynamic)}, "claimed fork atomic", "if( __kmpc"},
		{"orphaned dynamic", orphan, "ferry_crew dispatch_init_8 dispatch_next_8 atomic", "fork"},
		{"orphaned loop", loop(ir.AcrossTeams | ir.AcrossThreads), "ferry_team omp_get_thread_num", "fork"},
		{"orphaned reduction", inTurn(ir.AcrossThreads), "ferry_crew copyprivate_light sched_yield __kmpc_barrier", "dispatch"},
		{"critical", &ir.Exclusive{Kind: ir.Critical}, "ferry_critical_enter __kmpc_critical ferry_critical_leave __kmpc_end_critical", ""},
	} {
		p := &ir.Proc{Body: list(&ir.Declare{Var: n}, &ir.Declare{Var: a}, test.stmt)}
		Run(p, false)
		if err := ir.Verify(p, ir.LoopLevel); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
		text := ir.FormatBody(p.Body)
		rest := text
		for want := range strings.FieldsSeq(test.want) {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%s: %q is missing or out of order in\n%s", test.name, want, text)
			}
		}
		for never := range strings.FieldsSeq(test.never) {
			if strings.Contains(text, never) {
				t.Errorf("%s: found %q in\n%s", test.name, never, text)
			}
		}
	}
}

func TestWorkIsForecastFromWhatExistsBeforeTheRegion(t *testing.T) {
	n, a := ir.Temp("n", ir.Int32), ir.Temp("a", ir.Int32, ir.I64(1<<20))
	private, optional := ir.Temp("private", ir.Int32), ir.Temp("optional", ir.Int32)
	optional.Attrs = ir.Optional
	test := isWorthThreads(list(&ir.Declare{Var: private}, ir.Set(nowhere, ref(private), ref(n)), clearing(a, ref(private), ir.AcrossTeams)))
	for size, want := range map[int64]int64{-1: 0, 512: 0, 100_000: 1, 1<<31 - 1: 1} {
		m := machine{values: map[*ir.Var]int64{n: size}}
		if got := m.eval(test); got != want {
			t.Errorf("%s is %d for n = %d", ir.Format(test), got, size)
		}
	}
	for _, to := range []ir.Expr{ref(optional), ir.Element(ref(a), ref(n)), ir.Binary(ir.Div, i32(9), ref(n))} {
		if test := isWorthThreads(list(clearing(a, to, ir.AcrossTeams))); !isKnown(test, true) {
			t.Errorf("%s must not be evaluated early, but the test is %s", ir.Format(to), ir.Format(test))
		}
	}
}
